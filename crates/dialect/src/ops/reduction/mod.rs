//! Ops that apply a region to elements, and the ops that sort.

mod map;
mod reduce;
mod reducer;
mod scan;
mod select_and_scatter;
mod sort;
mod top_k;
pub(super) mod window;

pub use reduce::{Reduce, ReduceWindow};
pub(crate) use reducer::{
    promotion_flaw, same_element_or_requantized, verify_reducer, warn_of_other_element,
};
pub use scan::Scan;
pub use sort::Sort;
pub use top_k::TopK;
pub use window::{Slide, Window};

use spec::Rule;

use crate::definition::Definition;
use crate::verify::{RawOp, Report, Reported, TensorValue};
use ir::Shape;
use ir::diagnostic::counted;

#[derive(Clone, Debug)]
pub enum ReductionOp {
    Reduce(Reduce),
    ReduceWindow(ReduceWindow),
    SelectAndScatter(Window),
    Sort(Sort),
    Map,
    TopK(TopK),
    Scan(Scan),
}

pub(crate) static DEFINITIONS: &[Definition] = &[
    reduce::REDUCE,
    reduce::REDUCE_WINDOW,
    select_and_scatter::DEFINITION,
    sort::DEFINITION,
    map::DEFINITION,
    top_k::DEFINITION,
    scan::DEFINITION,
];

/// The one shape that all of `tensors` can have. There is at least one.
fn common_shape(
    report: &mut Report,
    rule: &'static Rule,
    tensors: &[TensorValue],
) -> Result<Shape, Reported> {
    let mut shape = tensors[0].shape.clone();
    for tensor in tensors {
        if !shape.is_compatible_with(&tensor.shape) {
            let differs = |other: &&TensorValue| !other.shape.is_compatible_with(&tensor.shape);
            let model = tensors.iter().find(differs).unwrap_or(&tensors[0]);
            report.same_shape(rule, *model, *tensor);
            return Err(Report::already_reported());
        }
        shape = shape.refined_by(&tensor.shape);
    }
    Ok(shape)
}

fn verify_some_input(op: &RawOp, report: &mut Report, rule: &'static Rule) -> Result<(), Reported> {
    if op.operands().is_empty() {
        return Err(report.error(rule, op.span(), "expected at least 1 input, found none").emit());
    }
    Ok(())
}

fn verify_result_per_input(
    op: &RawOp,
    report: &mut Report,
    rule: &'static Rule,
    inputs: usize,
) -> Result<(), Reported> {
    let found = op.results().len();
    if found != inputs {
        let expected = counted(inputs, "result");
        let message = format!("expected {expected}, one for each input, found {found}");
        return Err(report.error(rule, op.span(), message).emit());
    }
    Ok(())
}
