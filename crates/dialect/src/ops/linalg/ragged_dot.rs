use spec::{Rule, rule};

use super::dot::{DimensionRules, unbounded_result_shape};
use super::precision::{PRECISION, verify_precision_count};
use super::{DotAxes, DotGeneral, LinalgOp};
use crate::definition::elements::INTEGER;
use crate::definition::{
    AttributeKind, Definition, Enumeration, Field, Form, Holds, InVhlo, Member, NumericClass,
    Order, Record, Slot, TypeClass, Vhlo,
};
use crate::verify::{Attr, RawOp, Report, Reported, TensorValue, Verdict, distinct_axes};
use ir::{Shape, dims_compatible};

#[derive(Clone, Debug)]
pub struct RaggedDot {
    /// The group dimension of `rhs` is in none of its lists.
    pub dot: DotGeneral,
    pub ragged: Ragged,
    /// The dimension of `lhs` that is cut into groups.
    pub dimension: usize,
    /// The dimensions of `lhs` that index the lists in `group_sizes`; none if there is one list.
    pub leading: Vec<usize>,
}

/// The part that the ragged dimension has in the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ragged {
    Free { rhs_group_dimension: usize },
    Contracting,
    Batching,
}

const RAGGED_NUMBERS: Record = Record {
    name: "chlo.ragged_dot",
    order: Order::Free,
    code: None,
    vhlo: InVhlo::Absent,
    members: &[
        Member::new("lhs_batching_dimensions", Holds::Integers),
        Member::new("rhs_batching_dimensions", Holds::Integers),
        Member::new("lhs_contracting_dimensions", Holds::Integers),
        Member::new("rhs_contracting_dimensions", Holds::Integers),
        Member::new("lhs_ragged_dimensions", Holds::Integers),
        Member::new("rhs_group_dimensions", Holds::Integers),
    ],
};

const CHLO_PRECISIONS: Enumeration = Enumeration {
    name: "chlo.precision",
    code: None,
    vhlo_code: None,
    first: 0,
    cases: super::precision::PRECISIONS.cases,
};

const NUMBERS: Field =
    Field::required("ragged_dot_dimension_numbers", AttributeKind::Record(&RAGGED_NUMBERS))
        .rule(rule::ragged_dot::inputs);
const CHLO_PRECISION: Field =
    Field::optional(PRECISION.name, AttributeKind::ArrayOf(&AttributeKind::Enum(&CHLO_PRECISIONS)))
        .rule(rule::ragged_dot::inputs);

pub(super) const DEFINITION: Definition =
    Definition::new("chlo.ragged_dot", Form::Generic, Vhlo::Absent, NumericClass::Sum, verify)
        .operands(&[
            Slot::one("lhs", TypeClass::ANY_TENSOR).rule(rule::ragged_dot::inputs),
            Slot::one("rhs", TypeClass::ANY_TENSOR).rule(rule::ragged_dot::inputs),
            Slot::one("group_sizes", TypeClass::tensor(INTEGER)).rule(rule::ragged_dot::inputs),
        ])
        .results(&[Slot::one("result", TypeClass::ANY_TENSOR)])
        .attributes(&[NUMBERS, CHLO_PRECISION]);

fn verify(op: &RawOp, report: &mut Report) -> Verdict {
    let [lhs, rhs, sizes] = [0, 1, 2].map(|index| op.tensor_operand(index));
    let numbers = op.attribute(NUMBERS.name);
    verify_precision_count(op, report, rule::ragged_dot::inputs);
    let any = [rule::ragged_dot::dimensions; 2];
    let rules =
        DimensionRules { counts: any, distinct: any, lhs_range: any, rhs_range: any, sizes: any };
    let mut dot = rules.verify(report, numbers, lhs, rhs)?;
    let dimension = only_axis(
        report,
        rule::ragged_dot::ragged_dimension,
        numbers,
        "lhs_ragged_dimensions",
        lhs,
    )?;
    let leading = verify_group_sizes(report, &dot.lhs, dimension, lhs, sizes)?;
    let groups = sizes.shape[sizes.rank() - 1];

    let (rule, field) = (rule::ragged_dot::group_dimension, "rhs_group_dimensions");
    let listed = numbers.field(field).integers();
    let ragged = if dot.lhs.free.contains(&dimension) {
        let group = only_axis(report, rule, numbers, field, rhs)?;
        if !dot.rhs.free.contains(&group) {
            let message =
                format!("group dimension {group} of `rhs` is also batching or contracting");
            return Err(report.error(rule, listed.span, message).emit());
        }
        if !dims_compatible(groups, rhs.shape[group]) {
            let [expected, found] = [groups, rhs.shape[group]].map(|size| size.unwrap_or(0));
            let message = format!(
                "expected group dimension {group} of `rhs` to have size {expected}, found {found}"
            );
            report
                .error(rule, rhs.span, message)
                .label(sizes.span, "this gives the number of groups")
                .emit();
        }
        dot.rhs.free.retain(|&axis| axis != group);
        Ragged::Free { rhs_group_dimension: group }
    } else if !listed.values.is_empty() {
        let message =
            format!("expected no `{field}`, since the ragged dimension is batching or contracting");
        return Err(report.error(rule, listed.span, message).emit());
    } else if dot.lhs.contracting.contains(&dimension) {
        Ragged::Contracting
    } else {
        Ragged::Batching
    };

    // The official verifier takes the batch sizes from `lhs` alone.
    let product = dot.result_shape(
        &lhs.shape,
        &Shape::from_iter(
            (0..rhs.rank())
                .map(|axis| rhs.shape[axis].filter(|_| !dot.rhs.batching.contains(&axis))),
        ),
    );
    let front = (ragged == Ragged::Contracting).then_some(groups);
    let expected = front.into_iter().chain(product.iter().copied()).collect();
    if let Some(error) = unbounded_result_shape(
        report,
        rule::ragged_dot::result_shape,
        op.tensor_result(0),
        &expected,
    ) {
        error.emit();
    }
    report.finish(LinalgOp::RaggedDot(Box::new(RaggedDot { dot, ragged, dimension, leading })))
}

fn only_axis(
    report: &mut Report,
    rule: &'static Rule,
    numbers: Attr,
    field: &str,
    operand: TensorValue,
) -> Result<usize, Reported> {
    let list = numbers.field(field).integers();
    let message = match distinct_axes(list.values, operand.rank()).as_deref() {
        Ok(&[axis]) => return Ok(axis),
        Ok(axes) => format!("expected exactly one dimension in `{field}`, found {}", axes.len()),
        Err(flaw) => format!("in `{field}`, {flaw}"),
    };
    Err(report.error(rule, list.span, message).emit())
}

/// Gives the dimensions of `lhs` that index the lists of sizes.
fn verify_group_sizes(
    report: &mut Report,
    axes: &DotAxes,
    ragged: usize,
    lhs: TensorValue,
    sizes: TensorValue,
) -> Result<Vec<usize>, Reported> {
    if sizes.rank() == 1 {
        return Ok(Vec::new());
    }
    let own_kind = if axes.free.contains(&ragged) { &axes.free } else { &axes.contracting };
    let leading: Vec<usize> =
        axes.batching.iter().chain(own_kind).copied().take_while(|&axis| axis != ragged).collect();
    let expected = lhs.shape.select(&leading);
    if sizes.shape.split_last().is_some_and(|(_, found)| *found == *expected) {
        return Ok(leading);
    }
    let message = format!(
        "expected one list of group sizes, or lists in the shape {expected}, found shape {}",
        sizes.shape
    );
    Err(report
        .error(rule::ragged_dot::group_sizes, sizes.span, message)
        .label(lhs.span, format!("dimensions {leading:?} of this lead up to the ragged one"))
        .emit())
}
