//! `stablehlo-conform generate`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ir::diagnostic::counted;
use rayon::prelude::*;
use scalar::Scalar;
use serde_json::json;

use crate::cli::console::Console;
use conform::generate::{Filter, Generator, Kind, Size};
use conform::{Result, suite};

/// Writes a suite of valid programs with inputs and expected results
#[derive(Args)]
pub(super) struct Options {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The same seed and filters give the same cases on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many cases
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Only these ops, such as add,reduce
    #[arg(long = "op", value_name = "OPS", value_delimiter = ',')]
    ops: Vec<String>,
    /// Only these element types, such as f32,ui8
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',', value_parser = element_type)]
    types: Vec<Scalar>,
    /// No case holds these ops or element types, or `feeds`
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    without: Vec<String>,
    /// How large the tensors are
    #[arg(long, value_enum, default_value_t)]
    size: Size,
    /// Only cases of this kind
    #[arg(long, value_enum)]
    kind: Option<Kind>,
}

fn element_type(name: &str) -> std::result::Result<Scalar, String> {
    let names = || Vec::from_iter(Scalar::ALL.iter().map(|scalar| scalar.name())).join(", ");
    Scalar::from_name(name).ok_or_else(|| format!("the element types are {}", names()))
}

pub(super) fn run(options: &Options, console: &mut Console) -> Result<()> {
    let Options { folder, seed, count, ops, types, without, size, kind } = options;
    let filter = Filter {
        ops: ops.clone(),
        types: types.clone(),
        without: without.clone(),
        kind: *kind,
        size: *size,
    };
    let generator = Generator::new(*seed, &filter)?;
    let origin = json!({
        "release": env!("CARGO_PKG_VERSION"),
        "seed": seed,
        "count": count,
        "ops": ops,
        "types": Vec::from_iter(types.iter().map(|scalar| scalar.name())),
        "without": without,
        "size": size.to_possible_value().map(|size| size.get_name().to_owned()),
        "kind": kind.map(Kind::name),
    });
    suite::write(folder, &origin, || {
        (0..*count).into_par_iter().try_for_each(|number| {
            let (name, contents) = generator.case(number.into())?;
            contents.write(&folder.join(name))
        })
    })?;
    console.print(&format!("wrote {}\n", counted(*count as usize, "case")));
    Ok(())
}
