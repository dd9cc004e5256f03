//! `stablehlo-conform generate`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use ir::diagnostic::{Finding, counted};
use ir::display::list;
use program::Program;
use rayon::prelude::*;
use scalar::Scalar;
use serde_json::json;
use spec::rule;

use crate::cli::console::Console;
use crate::cli::read_program;
use conform::generate::{Filter, Generator, Kind, ModelCases, Size};
use conform::suite::Contents;
use conform::{Result, suite};

const USUAL_COUNT: u32 = 500;

/// Writes a suite of valid programs with inputs and expected results
#[derive(Args)]
pub(super) struct Options {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The same seed and filters give the same cases on every machine
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How many cases [default: 500, or all that the model has]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// A case for each distinct op, shape and type of this program
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["kind", "size"])]
    from: Option<PathBuf>,
    /// The model's entry, if it has no `@main`
    #[arg(long, value_name = "NAME", requires = "from")]
    entry: Option<String>,
    /// Only these ops, such as add,reduce
    #[arg(long = "op", value_name = "OPS", value_delimiter = ',')]
    ops: Vec<String>,
    /// Only these element types, such as f32,ui8
    #[arg(long = "type", value_name = "TYPES", value_delimiter = ',', value_parser = element_type)]
    types: Vec<Scalar>,
    /// No case holds these ops, element types or groups: feeds, collectives, sharded, quantized, scaled, sparse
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
    let Options { seed, ops, types, without, size, kind, .. } = options;
    let filter = Filter {
        ops: ops.clone(),
        types: types.clone(),
        without: without.clone(),
        kind: *kind,
        size: *size,
    };
    let Some(path) = &options.from else {
        let (generator, count) =
            (Generator::new(*seed, &filter)?, options.count.unwrap_or(USUAL_COUNT));
        options.write(count as usize, |number| generator.case(number as u64).map(Some), console)?;
        return Ok(());
    };
    let model = read_program(path).and_then(Program::parse);
    let (entry, model) =
        match model.and_then(|model| Ok((model.entry(options.entry.as_deref())?, model))) {
            Ok(found) => found,
            Err(error) => {
                console.report(error.diagnostics());
                return Ok(());
            }
        };
    let cases = ModelCases::new(model.verified().clone(), entry, *seed, &filter)?;
    let count = options.count.map_or(cases.count(), |most| cases.count().min(most as usize));
    let missed = options.write(count, |number| cases.case(number), console)?;
    let warn = |why: &str, names: BTreeSet<&str>| {
        let message = format!("there is no case for some uses of {}: {why}", list(&names));
        (!names.is_empty()).then(|| model.diagnostic(Finding::notice(rule::suite::filter, message)))
    };
    let warnings = [
        warn(
            "they have effects, dynamic shapes or more than 1 GiB of data",
            cases.left_out().collect(),
        ),
        warn(
            "no operands were found on which the spec defines them",
            missed.into_iter().map(|it| cases.op(it)).collect(),
        ),
    ];
    console.report(&Vec::from_iter(warnings.into_iter().flatten()));
    Ok(())
}

impl Options {
    /// Returns the numbers for which `case` gave nothing.
    fn write(
        &self,
        count: usize,
        case: impl Fn(usize) -> Result<Option<(String, Contents)>> + Sync,
        console: &mut Console,
    ) -> Result<Vec<usize>> {
        let origin = json!({
            "release": env!("CARGO_PKG_VERSION"),
            "seed": self.seed,
            "count": count,
            "from": self.from.as_ref().and_then(|path| path.file_name()).map(|name| name.to_string_lossy()),
            "ops": self.ops,
            "types": Vec::from_iter(self.types.iter().map(|scalar| scalar.name())),
            "without": self.without,
            "size": self.size.to_possible_value().map(|size| size.get_name().to_owned()),
            "kind": self.kind.map(Kind::name),
        });
        let write_one = |number| match case(number)? {
            Some((name, contents)) => contents.write(&self.folder.join(name)).map(|()| None),
            None => Ok(Some(number)),
        };
        let outcomes = suite::write(&self.folder, &origin, || {
            (0..count).into_par_iter().map(write_one).collect::<Result<Vec<_>>>()
        })?;
        let missed = Vec::from_iter(outcomes.into_iter().flatten());
        if missed.len() == count {
            let message = "found no operands on which the spec defines any of these ops";
            return Err(Finding::bad_data(rule::suite::filter, message));
        }
        console.print(&format!("wrote {}\n", counted(count - missed.len(), "case")));
        Ok(missed)
    }
}
