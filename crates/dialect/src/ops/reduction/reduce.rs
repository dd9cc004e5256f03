//! `reduce` and `reduce_window`.

use spec::{Rule, rule};

use super::reducer::{Reducer, same_element_or_requantized, warn_of_other_element};
use super::window::{Factors, PADDING, STRIDES, SlideRules, Window, WindowReader, explain_places};
use super::{ReductionOp, verify_result_per_input, verify_some_input};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, TypeClass, Unset, Vhlo,
};
use crate::verify::{AxisFlaw, RawOp, Report, Reported, TensorValue, Verdict, distinct_axes};
use ir::{Dim, Shape, TensorType};

#[derive(Clone, Debug)]
pub struct Reduce {
    /// In ascending order.
    pub dimensions: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct ReduceWindow {
    pub window: Window,
}

const OPERANDS: &[Slot] =
    &[Slot::many("inputs", TypeClass::TENSOR), Slot::many("init_values", TypeClass::TENSOR)];
const RESULTS: &[Slot] = &[Slot::many("results", TypeClass::TENSOR)];
const DIMENSIONS: Field = Field::required("dimensions", AttributeKind::I64_ARRAY);
const SIZES: Field = Field::required("window_dimensions", AttributeKind::I64_ARRAY);
const BASE_DILATIONS: Field =
    Field::optional("base_dilations", AttributeKind::I64_ARRAY).unset(Unset::Integer(1));
const WINDOW_DILATIONS: Field =
    Field::optional("window_dilations", AttributeKind::I64_ARRAY).unset(Unset::Integer(1));

pub(super) const REDUCE: Definition = Definition::new(
    "stablehlo.reduce",
    Form::Own(
        Syntax::reduce_form,
        "(%x init: %zero) applies stablehlo.add across dimensions = [...] : (types) -> type",
    ),
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_reduce,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[DIMENSIONS])
.regions(&["body"])
.terminated_by("stablehlo.return");

pub(super) const REDUCE_WINDOW: Definition = Definition::new(
    "stablehlo.reduce_window",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_reduce_window,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[SIZES, STRIDES, BASE_DILATIONS, WINDOW_DILATIONS, PADDING])
.regions(&["body"])
.terminated_by("stablehlo.return");

/// The rules that both ops have, under their own labels.
struct Rules {
    counts: &'static Rule,
    input_shapes: &'static Rule,
    init_rank: &'static Rule,
    init_type: &'static Rule,
    body: &'static Rule,
    result_type: &'static Rule,
}

fn verify_reduce(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = Rules {
        counts: rule::reduce::C3,
        input_shapes: rule::reduce::C1,
        init_rank: rule::reduce::I2,
        init_type: rule::reduce::C2,
        body: rule::reduce::C6,
        result_type: rule::reduce::C8,
    };
    let inputs = rules.inputs(op, report)?;
    let (input, axes) = (inputs[0], op.integers(DIMENSIONS.name));
    let dimensions = distinct_axes(axes.values, input.rank()).map_err(|flaw| {
        let repeated = matches!(flaw, AxisFlaw::Repeated { .. });
        let rule = if repeated { rule::reduce::C5 } else { rule::reduce::C4 };
        let rank = format!("this has rank {}", input.rank());
        report.error(rule, axes.span, flaw.to_string()).label(input.span, rank).emit()
    });
    let kept: Vec<usize> =
        (0..input.rank()).filter(|&axis| !axes.values.contains(&(axis as i64))).collect();
    let shape = input.shape.select(&kept);
    rules.body(op, report, &shape);
    let mut dimensions = dimensions?;
    dimensions.sort_unstable();

    let bounds: Shape = kept.iter().map(|&axis| input.bound(axis)).collect();
    for (index, result) in op.tensor_results().into_iter().enumerate() {
        let expected = TensorType::new(shape.clone(), result.element.clone()).with_bounds(&bounds);
        if let Some(error) = report.result_type(rule::reduce::C7, index, result, &expected) {
            error
                .label(axes.span, format!("these dimensions of {} are removed", input.shape))
                .emit();
        }
    }
    report.finish(ReductionOp::Reduce(Reduce { dimensions }))
}

fn verify_reduce_window(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = Rules {
        counts: rule::reduce_window::C1,
        input_shapes: rule::reduce_window::C2,
        init_rank: rule::reduce_window::I2,
        init_type: rule::reduce_window::C3,
        body: rule::reduce_window::C13,
        result_type: rule::reduce_window::C16,
    };
    let factors = |field, count, positive| Factors { field, count, positive };
    let sizes = factors(SIZES, rule::reduce_window::C4, rule::reduce_window::C5);
    let slides = SlideRules {
        strides: factors(STRIDES, rule::reduce_window::C6, rule::reduce_window::C7),
        dilations: Some([
            factors(BASE_DILATIONS, rule::reduce_window::C8, rule::reduce_window::C9),
            factors(WINDOW_DILATIONS, rule::reduce_window::C10, rule::reduce_window::C11),
        ]),
        padding: rule::reduce_window::C12,
    };
    let inputs = rules.inputs(op, report)?;
    let window = WindowReader::over_all_of(op, inputs[0]).window(report, &sizes, &slides);
    let allowed: Shape = op.integers(SIZES.name).values.iter().copied().map(Some).collect();
    rules.body(op, report, &allowed);
    let window = window?;

    for (index, (input, result)) in inputs.iter().zip(op.tensor_results()).enumerate() {
        let expected = TensorType::new(window.places(&input.shape), result.element.clone())
            .with_bounds(&window.places(input.bounds().unwrap_or(&[])));
        if let Some(error) = report.result_type(rule::reduce_window::C15, index, result, &expected)
        {
            error.label(input.span, explain_places(&window, &input.shape, &result.shape)).emit();
        }
    }
    report.finish(ReductionOp::ReduceWindow(ReduceWindow { window }))
}

impl Rules {
    fn inputs<'a>(
        &self,
        op: &RawOp<'a>,
        report: &mut Report,
    ) -> Result<Vec<TensorValue<'a>>, Reported> {
        verify_some_input(op, report, self.counts)?;
        let mut inputs = op.tensor_operands();
        inputs.truncate(inputs.len() / 2);
        verify_result_per_input(op, report, self.counts, inputs.len())?;
        for &input in &inputs[1..] {
            report.same_shape(self.input_shapes, inputs[0], input);
        }
        report.checkpoint().map(|()| inputs)
    }

    fn body(&self, op: &RawOp, report: &mut Report, allowed: &[Dim]) {
        let (operands, body) = (op.tensor_operands(), op.region(0));
        let (inputs, init_values) = operands.split_at(operands.len() / 2);
        let reducer =
            Reducer { rule: self.body, body: &body, init_rule: Some(self.init_rank), allowed };
        let Ok(returned) = reducer.verify(report, inputs, init_values) else { return };
        for (index, result) in op.tensor_results().into_iter().enumerate() {
            warn_of_other_element(report, self.init_type, inputs[index], init_values[index]);
            same_element_or_requantized(report, self.result_type, returned[index], result);
        }
    }
}
