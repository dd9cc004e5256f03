//! Holds what the spec says of each op's accuracy to the code.

use dialect::definition::Definition;
use dialect::ops::definitions;
use dialect::verify::NumericClass;
use scalar::Scalar;
use spec::PAGES;

use super::bounds::least_ulps;
use crate::model::role::{Role, approximation};

/// In `f32`, in `f64` and in a narrow type.
fn function_ulps(op: &Definition) -> Option<[f64; 3]> {
    let NumericClass::Function { ulps } = op.class else { return None };
    Some([Scalar::F32, Scalar::F64, Scalar::BF16].map(|scalar| {
        let Role::Function { ulps, .. } = approximation(ulps.into(), 0.0, scalar) else {
            unreachable!()
        };
        ulps.max(least_ulps(op.name, scalar))
    }))
}

fn accuracy(op: &Definition) -> String {
    let other = "A back end keeps [an estimated bound](../bounds.md#other-ops-that-round).";
    match (op.class, function_ulps(op)) {
        (_, Some([single, double, narrow])) => format!(
            "A back end is [within](../bounds.md#functions) {single} ULPs in `f32`, {double} in `f64`, and {narrow} in a narrower type."
        ),
        (NumericClass::RoundedOnce, _) => {
            "A back end [rounds once](../bounds.md#ops-that-round-once).".into()
        }
        (NumericClass::Sum, _)
            if ["fft", "cholesky", "triangular", "batch_norm"]
                .iter()
                .any(|it| op.name.contains(it)) =>
        {
            other.into()
        }
        (NumericClass::Sum, _) => {
            "A back end keeps [the bound of a sum](../bounds.md#sums).".into()
        }
        (NumericClass::Open, _) => "The op itself sets [no bound](../bounds.md).".into(),
        _ => "A back end is [exact](../bounds.md#exact-ops).".into(),
    }
}

#[test]
fn each_page_states_the_accuracy_of_its_op() {
    let stale = definitions().filter_map(|op| {
        let page = PAGES
            .iter()
            .find(|page| page.op().is_some() && page.op() == op.name.strip_prefix("stablehlo."))?;
        let section = format!("## Accuracy\n\n{}\n", accuracy(op));
        (!page.text.contains(&section)).then(|| format!("{} lacks {section:?}\n", page.path))
    });
    let stale: String = stale.collect();
    assert!(stale.is_empty(), "{stale}");
}

#[test]
fn the_table_has_the_bound_of_each_function() {
    let chapter = PAGES.iter().find(|page| page.path == "bounds.md").unwrap().text;
    for op in definitions() {
        let Some([single, double, narrow]) = function_ulps(op) else { continue };
        let name = op.name.split_once('.').unwrap().1.trim_start_matches("broadcast_");
        let row =
            |part: &str| chapter.lines().find(|line| line.starts_with('|') && line.contains(part));
        let row = row(&format!("`{name}`")).or(row("every other function")).unwrap();
        assert!(row.ends_with(&format!("| {single} | {double} | {narrow} |")), "{name}: {row}");
    }
}
