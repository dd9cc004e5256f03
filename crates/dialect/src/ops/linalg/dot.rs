//! `dot_general` and `dot`.

use spec::{Rule, rule};

use super::precision::{PRECISION, precisions, verify_precision_count};
use super::quantization::QuantizationRules;
use super::scaled_dot::{self, BLOCK_SCALING, SPARSITY, ScaledDot, dense_type};
use super::{DotAlgorithm, LinalgOp, algorithm};
use crate::definition::{
    AttributeKind, Definition, Field, Form, Holds, InVhlo, Member, NumericClass, Order, Record,
    Slot, Syntax, TypeClass, Vhlo,
};
use crate::ops::reduction::warn_of_other_element;
use crate::verify::{
    Attr, AxisFlaw, Draft, RawOp, Report, Reported, TensorValue, Verdict, distinct_axes,
};
use ir::{Shape, TensorType, dims_compatible};

#[derive(Clone, Debug)]
pub struct DotGeneral {
    pub lhs: DotAxes,
    pub rhs: DotAxes,
    pub algorithm: Option<DotAlgorithm>,
}

/// The dimensions of one operand, by their part in the product.
#[derive(Clone, Debug)]
pub struct DotAxes {
    pub batching: Vec<usize>,
    pub contracting: Vec<usize>,
    /// All others, in ascending order.
    pub free: Vec<usize>,
}

impl DotAxes {
    pub fn new(rank: usize, batching: Vec<usize>, contracting: Vec<usize>) -> DotAxes {
        let is_free = |axis: &usize| !batching.contains(axis) && !contracting.contains(axis);
        DotAxes { free: (0..rank).filter(is_free).collect(), batching, contracting }
    }
}

impl DotGeneral {
    pub fn result_shape(&self, lhs: &Shape, rhs: &Shape) -> Shape {
        let batch = lhs.select(&self.lhs.batching).refined_by(&rhs.select(&self.rhs.batching));
        let parts = [batch, lhs.select(&self.lhs.free), rhs.select(&self.rhs.free)];
        parts.iter().flat_map(|part| part.iter().copied()).collect()
    }
}

const LHS: Slot = Slot::one("lhs", TypeClass::TENSOR);
const RHS: Slot = Slot::one("rhs", TypeClass::ANY_TENSOR);
const EXT_OPERANDS: Slot =
    Slot::many("ext_operands", TypeClass::TENSOR).rule(rule::dot_general::ext_operands);
const RESULTS: &[Slot] = &[Slot::one("result", TypeClass::ANY_TENSOR)];
const DOT_NUMBERS: Record = Record {
    name: "stablehlo.dot",
    order: Order::Free,
    code: Some(5),
    vhlo: InVhlo::Spread,
    members: &[
        Member::new("lhs_batching_dimensions", Holds::Integers),
        Member::new("rhs_batching_dimensions", Holds::Integers),
        Member::new("lhs_contracting_dimensions", Holds::Integers),
        Member::new("rhs_contracting_dimensions", Holds::Integers),
    ],
};

const DOT_ALGORITHM: Record = Record {
    name: "stablehlo.dot_algorithm",
    order: Order::Fixed,
    code: Some(15),
    vhlo: InVhlo::Spread,
    members: &[
        Member::new("lhs_precision_type", Holds::Type),
        Member::new("rhs_precision_type", Holds::Type),
        Member::new("accumulation_type", Holds::Type),
        Member::new("lhs_component_count", Holds::Integer),
        Member::new("rhs_component_count", Holds::Integer),
        Member::new("num_primitive_operations", Holds::Integer),
        Member::new("allow_imprecise_accumulation", Holds::Boolean),
    ],
};

const NUMBERS: Field =
    Field::required("dot_dimension_numbers", AttributeKind::Record(&DOT_NUMBERS))
        .rule(rule::dot_general::I3);
const ALGORITHM: Field = Field::optional("algorithm", AttributeKind::Record(&DOT_ALGORITHM))
    .since(2)
    .rule(rule::dot_general::I8);

pub(super) const DOT_GENERAL: Definition =
    Definition::new("stablehlo.dot_general", Form::Own(Syntax::dot_general_form, " %x, %y, batching_dims = [...] x [...], contracting_dims = [...] x [...] : (types) -> type"), Vhlo::Versions(3), NumericClass::Sum, verify_dot_general)
        .operands(&[LHS, RHS, EXT_OPERANDS])
        .results(RESULTS)
        .attributes(&[NUMBERS, PRECISION, ALGORITHM, BLOCK_SCALING, SPARSITY]);

pub(super) const DOT: Definition = Definition::new(
    "stablehlo.dot",
    Form::Own(Syntax::dot_form, " %x, %y, precision = [...] : (types) -> type"),
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_dot,
)
.operands(&[LHS, RHS])
.results(RESULTS)
.attributes(&[PRECISION]);

/// Each pair is for the batching dimensions, then the contracting ones, except where it says otherwise.
pub(super) struct DimensionRules {
    pub(super) counts: [&'static Rule; 2],
    /// For `lhs`, then `rhs`.
    pub(super) distinct: [&'static Rule; 2],
    pub(super) lhs_range: [&'static Rule; 2],
    pub(super) rhs_range: [&'static Rule; 2],
    pub(super) sizes: [&'static Rule; 2],
}

const ROLES: [&str; 2] = ["batching", "contracting"];
const LHS_FIELDS: [&str; 2] = ["lhs_batching_dimensions", "lhs_contracting_dimensions"];
const RHS_FIELDS: [&str; 2] = ["rhs_batching_dimensions", "rhs_contracting_dimensions"];

fn verify_dot_general(op: &RawOp, report: &mut Report) -> Verdict {
    let (lhs, rhs, result) = (op.tensor_operand(0), op.tensor_operand(1), op.tensor_result(0));
    let rules = DimensionRules {
        counts: [rule::dot_general::C1, rule::dot_general::C2],
        distinct: [rule::dot_general::C3, rule::dot_general::C4],
        lhs_range: [rule::dot_general::C5, rule::dot_general::C6],
        rhs_range: [rule::dot_general::C7, rule::dot_general::C8],
        sizes: [rule::dot_general::C9, rule::dot_general::C10],
    };
    let numbers = op.attribute(NUMBERS.name);
    let configs = scaled_dot::verify(op, report);
    let dot = configs.as_ref().map_err(|&reported| reported).and_then(|(_, sparsity)| {
        let dense = [(lhs, sparsity[0]), (rhs, sparsity[1])]
            .map(|(operand, sparsity)| Some(dense_type(operand, sparsity?)));
        let [lhs, rhs] = [(lhs, &dense[0]), (rhs, &dense[1])].map(|(stored, dense)| TensorValue {
            ty: dense.as_ref().unwrap_or(stored.ty),
            ..stored
        });
        rules.verify(report, numbers, lhs, rhs)
    });
    verify_precision_count(op, report, rule::dot_general::C11);
    if let Ok(dot) = &dot {
        verify_batch_bounds(report, dot, lhs, rhs);
        verify_result_shape(report, rule::dot_general::C12, dot, [lhs, rhs, result]);
    }
    verify_element_types(report, numbers, [lhs, rhs, result]);

    let attribute = op.attribute(ALGORITHM.name);
    if attribute.value.is_some()
        && precisions(op).iter().any(|entry| entry.as_enum() != Some("DEFAULT"))
    {
        report
            .error(
                rule::dot_general::C21,
                op.attribute(PRECISION.name).span,
                "expected only `DEFAULT` precisions",
            )
            .label(attribute.span, "this already says how precise the product is")
            .emit();
    }
    let algorithm = attribute.value.map(|_| algorithm::verify(report, attribute)).transpose()?;
    let dot = DotGeneral { algorithm, ..dot? };
    report.finish(match configs? {
        ([None, None], [None, None]) => LinalgOp::DotGeneral(Box::new(dot)),
        (scaling, sparsity) => LinalgOp::ScaledDot(Box::new(ScaledDot { dot, scaling, sparsity })),
    })
}

fn verify_dot(op: &RawOp, report: &mut Report) -> Verdict {
    let (lhs, rhs, result) = (op.tensor_operand(0), op.tensor_operand(1), op.tensor_result(0));
    for operand in [lhs, rhs].iter().filter(|operand| !matches!(operand.rank(), 1 | 2)) {
        let message = format!("expected a vector or a matrix, found rank {}", operand.rank());
        report
            .error(rule::dot::rank, operand.span, message)
            .help("`dot_general` takes any rank")
            .emit();
    }
    let ranks = report.checkpoint();
    verify_precision_count(op, report, rule::dot::precision_count);
    ranks?;
    let last = lhs.rank() - 1;
    verify_paired_sizes(
        report,
        rule::dot::contracted_size,
        "contracting",
        (lhs, &[last]),
        (rhs, &[0]),
    )?;
    let axes = |operand: TensorValue, contracted| {
        DotAxes::new(operand.rank(), Vec::new(), vec![contracted])
    };
    let dot = DotGeneral { lhs: axes(lhs, last), rhs: axes(rhs, 0), algorithm: None };
    verify_result_shape(report, rule::dot::result_shape, &dot, [lhs, rhs, result]);
    report.finish(LinalgOp::DotGeneral(Box::new(dot)))
}

impl DimensionRules {
    pub(super) fn verify(
        &self,
        report: &mut Report,
        numbers: Attr,
        lhs: TensorValue,
        rhs: TensorValue,
    ) -> Result<DotGeneral, Reported> {
        let counts = [0, 1].map(|role| {
            let [left, right] =
                [LHS_FIELDS, RHS_FIELDS].map(|fields| numbers.field(fields[role]).integers());
            if left.values.len() == right.values.len() {
                return Ok(());
            }
            let message = format!(
                "expected as many {} dimensions for `rhs` as for `lhs`, so {}, found {}",
                ROLES[role],
                left.values.len(),
                right.values.len()
            );
            Err(report.error(self.counts[role], right.span, message).emit())
        });
        let left = operand_axes(report, numbers, lhs, LHS_FIELDS, self.lhs_range, self.distinct[0]);
        let right =
            operand_axes(report, numbers, rhs, RHS_FIELDS, self.rhs_range, self.distinct[1]);
        let (left, right) = (left?, right?);
        let pairs = [(&left.batching, &right.batching), (&left.contracting, &right.contracting)];
        let [batching, contracting] = [0, 1].map(|role| {
            counts[role]?;
            verify_paired_sizes(
                report,
                self.sizes[role],
                ROLES[role],
                (lhs, pairs[role].0),
                (rhs, pairs[role].1),
            )
        });
        batching.and(contracting).map(|()| DotGeneral { lhs: left, rhs: right, algorithm: None })
    }
}

fn operand_axes(
    report: &mut Report,
    numbers: Attr,
    operand: TensorValue,
    fields: [&str; 2],
    range: [&'static Rule; 2],
    distinct: &'static Rule,
) -> Result<DotAxes, Reported> {
    let lists = fields.map(|name| numbers.field(name).integers());
    let [batching, contracting] = [0, 1].map(|role| {
        distinct_axes(lists[role].values, operand.rank()).map_err(|flaw| {
            let rule =
                if matches!(flaw, AxisFlaw::Repeated { .. }) { distinct } else { range[role] };
            report
                .error(rule, lists[role].span, format!("in `{}`, {flaw}", fields[role]))
                .label(operand.span, format!("this has rank {}", operand.rank()))
                .emit()
        })
    });
    let (batching, contracting) = (batching?, contracting?);
    if let Some(axis) = contracting.iter().find(|axis| batching.contains(axis)) {
        let message = format!("dimension {axis} is in both `{}` and `{}`", fields[0], fields[1]);
        return Err(report.error(distinct, lists[1].span, message).emit());
    }
    Ok(DotAxes::new(operand.rank(), batching, contracting))
}

fn verify_paired_sizes(
    report: &mut Report,
    rule: &'static Rule,
    role: &str,
    (lhs, left): (TensorValue, &[usize]),
    (rhs, right): (TensorValue, &[usize]),
) -> Result<(), Reported> {
    let mut pairs = left.iter().zip(right);
    let Some((&left, &right)) =
        pairs.find(|&(&l, &r)| !dims_compatible(lhs.shape[l], rhs.shape[r]))
    else {
        return Ok(());
    };
    let (expected, found) = (lhs.shape[left].unwrap_or(0), rhs.shape[right].unwrap_or(0));
    let message = format!(
        "expected {role} dimension {right} of `rhs` to have size {expected}, found {found}"
    );
    let origin = format!("it is paired with dimension {left} of this, which has size {expected}");
    Err(report.error(rule, rhs.span, message).label(lhs.span, origin).emit())
}

fn verify_batch_bounds(report: &mut Report, dot: &DotGeneral, lhs: TensorValue, rhs: TensorValue) {
    for (&left, &right) in dot.lhs.batching.iter().zip(&dot.rhs.batching) {
        if let Some(size) = lhs.shape[left].or(rhs.shape[right])
            && let Some(bound) = lhs.bound(left).or(rhs.bound(right))
            && size > bound
        {
            let message = format!(
                "a batching dimension of size {size} is paired with one bounded by {bound}"
            );
            report
                .error(rule::dot_general::C9, rhs.span, message)
                .label(lhs.span, "this is `lhs`")
                .emit();
        }
    }
}

/// Bounds play no part, as in the official verifier.
pub(super) fn unbounded_result_shape<'r>(
    report: &'r mut Report,
    rule: &'static Rule,
    result: TensorValue,
    expected: &Shape,
) -> Option<Draft<'r>> {
    let ty = TensorType::new(result.shape.clone(), result.element.clone());
    report.result_shape(rule, 0, TensorValue { ty: &ty, ..result }, expected)
}

fn verify_result_shape(
    report: &mut Report,
    rule: &'static Rule,
    dot: &DotGeneral,
    [lhs, rhs, result]: [TensorValue; 3],
) {
    if let Some(error) =
        unbounded_result_shape(report, rule, result, &dot.result_shape(&lhs.shape, &rhs.shape))
    {
        let batch = match &dot.lhs.batching[..] {
            [] => String::new(),
            axes => format!("the batch {}, then ", lhs.shape.select(axes)),
        };
        error
            .label(
                lhs.span,
                format!("this gives {batch}the sizes {}", lhs.shape.select(&dot.lhs.free)),
            )
            .label(rhs.span, format!("this gives the sizes {}", rhs.shape.select(&dot.rhs.free)))
            .emit();
    }
}

fn verify_element_types(report: &mut Report, numbers: Attr, tensors: [TensorValue; 3]) {
    let [lhs, rhs, _] = tensors;
    if let (Some(left), Some(right)) = (lhs.element.as_scalar(), rhs.element.as_scalar())
        && ![left, right].iter().all(|scalar| scalar.is_float() && scalar.bits() == 8)
    {
        warn_of_other_element(report, rule::dot_general::C13, lhs, rhs);
    }
    let rules = QuantizationRules {
        which_are_quantized: rule::dot_general::C14,
        storage: rule::dot_general::C17,
        expressed: rule::dot_general::C18,
        granularity: rule::dot_general::C19,
        hybrid: rule::dot_general::C20,
    };
    rules.verify(report, tensors);
    let Some(weights) = rhs.element.as_quantized() else { return };
    if let Some(point) = weights.zero_points.iter().find(|&&point| point != 0) {
        let message = format!("expected every zero point of `rhs` to be 0, found {point}");
        report.error(rule::dot_general::C15, rhs.span, message).emit();
    }
    let contracting = numbers.field(RHS_FIELDS[1]).integers();
    if let Some(axis) = weights.dimension.filter(|axis| contracting.values.contains(axis)) {
        report
            .error(
                rule::dot_general::C16,
                rhs.span,
                format!("`rhs` is quantized along dimension {axis}, which is contracted"),
            )
            .label(contracting.span, "contracted here")
            .help("quantize `rhs` along another dimension, or per tensor")
            .emit();
    }
}
