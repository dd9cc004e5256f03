//! Every example of the spec verifies, and gives on both engines what its page prints.

use std::fs;

use arrays::{Container, save_npy};
use interpreter::Tensor;
use spec::{PAGES, Page};

use crate::support::{INTERP, assert_none, run_in};

fn literals(page: &Page, kind: &str) -> Vec<Tensor> {
    let literal = |text: &str| {
        let attribute =
            dialect::text::parse_attribute(&format!("dense<{text}"), &mut ir::Module::default());
        Tensor::from_elements(
            attribute
                .unwrap_or_else(|fault| panic!("{}: {fault:?}", page.path))
                .as_elements()
                .unwrap(),
        )
        .unwrap()
    };
    page.fences(kind)
        .first()
        .map_or(Vec::new(), |fence| fence.split("dense<").skip(1).map(literal).collect())
}

/// Pages print floats to about seven digits.
fn is_close(found: &Tensor, printed: &Tensor) -> bool {
    let close = |a: f64, b: f64| {
        a == b || (a.is_nan() && b.is_nan()) || (b.is_finite() && (a - b).abs() <= 1e-6 * b.abs())
    };
    found.numbers().zip(printed.numbers()).all(|(a, b)| match a.as_integer() {
        Some(_) => a == b,
        None => close(a.parts().0, b.parts().0) && close(a.parts().1, b.parts().1),
    })
}

fn check(page: &Page, engine: &str) -> Result<(), String> {
    let Some(program) = page.fences("program").first().copied() else { return Ok(()) };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("example.mlir"), program).unwrap();
    let mut command = format!("example.mlir --format short --output-dir out --engine {engine}");
    for (index, entry) in literals(page, "infeed").iter().enumerate() {
        save_npy(entry, &folder.path().join(format!("{index}.npy"))).unwrap();
        command += &format!(" --infeed {index}.npy");
    }
    let output = run_in(folder.path(), INTERP, &command.split(' ').collect::<Vec<_>>());
    if output.exit != 0 || !output.stderr.is_empty() {
        return Err(output.stderr);
    }
    for kind in ["result", "outfeed"] {
        let (printed, file) = (literals(page, kind), |index: usize| {
            folder.path().join(format!("out/{kind}_{index}.npy"))
        });
        let agrees = |(index, printed): (usize, &Tensor)| {
            let found = Container::open(&file(index))
                .and_then(|container| container.arrays[0].1.read(&printed.ty()));
            found.is_ok_and(|found| is_close(&found, printed))
        };
        if !printed.iter().enumerate().all(agrees) || file(printed.len()).exists() {
            return Err(format!("the {kind} differs from the page:\n{}", output.stdout));
        }
    }
    Ok(())
}

fn check_all(engine: &str) {
    assert_none(PAGES.iter().filter_map(|page| {
        check(page, engine).err().map(|fault| format!("{}: {fault}", page.path))
    }));
}

#[test]
fn examples_hold_on_the_reference_engine() {
    check_all("reference");
}

#[test]
fn examples_hold_on_the_fast_engine() {
    check_all("fast");
}
