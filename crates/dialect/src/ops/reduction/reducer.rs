//! The signatures of regions that work on single elements.

use scalar::{Class, Scalar};
use spec::Rule;

use crate::verify::{RawRegion, Report, Reported, TensorValue, Typed, elements_compatible};
use ir::diagnostic::{Kind, counted};
use ir::{Dim, Element, Shape, TensorType, dims_compatible};

/// Checks a region that combines elements of `inputs` with those of `seeds`, and gives the types that it returns.
/// Only the element types of `inputs` and `seeds` are read. They have the same length.
pub(crate) fn verify_reducer<'a>(
    report: &mut Report,
    rule: &'static Rule,
    body: &RawRegion<'a>,
    inputs: &[TensorValue],
    seeds: &[TensorValue],
) -> Result<Vec<TensorValue<'a>>, Reported> {
    Reducer { rule, body, init_rule: None, allowed: &[] }.verify(report, inputs, seeds)
}

pub(super) struct Reducer<'a, 'r> {
    pub(super) rule: &'static Rule,
    pub(super) body: &'r RawRegion<'a>,
    /// Set if the seeds are initial values, which must have rank 0 by this rule.
    pub(super) init_rule: Option<&'static Rule>,
    /// The official verifier lets the body work on tensors with any subsequence of these sizes.
    pub(super) allowed: &'r [Dim],
}

impl<'a> Reducer<'a, '_> {
    pub(super) fn verify(
        &self,
        report: &mut Report,
        inputs: &[TensorValue],
        seeds: &[TensorValue],
    ) -> Result<Vec<TensorValue<'a>>, Reported> {
        let (body, count) = (self.body, inputs.len());
        let why = "an accumulator for each input, then an element of each";
        verify_arity(report, self.rule, body, (2 * count, why), count)?;
        let mut lane = |index: usize| {
            let mut tensor = |value| ranked(report, self.rule, value);
            let returned = tensor(body.results[index])?;
            let (accumulator, element) =
                (tensor(body.arguments[index])?, tensor(body.arguments[count + index])?);
            self.verify_shapes(report, seeds[index], [accumulator, element], returned)?;
            self.verify_types(
                report,
                [inputs[index], seeds[index]],
                [accumulator, element],
                returned,
            )?;
            Ok(returned)
        };
        // Every input is checked before the first failure is passed on.
        (0..count).map(&mut lane).collect::<Vec<_>>().into_iter().collect()
    }

    fn verify_shapes(
        &self,
        report: &mut Report,
        seed: TensorValue,
        parameters: [TensorValue; 2],
        returned: TensorValue,
    ) -> Result<(), Reported> {
        let scalar = Shape::default();
        let seed_shape = if self.init_rule.is_some() { &seed.shape } else { &scalar };
        let mut allowed = self.allowed.iter();
        let tolerated = [seed_shape, &parameters[0].shape, &parameters[1].shape]
            .iter()
            .all(|shape| shape.is_compatible_with(&returned.shape))
            && parameters[1].shape.iter().all(|&size| allowed.any(|&a| dims_compatible(a, size)));
        let in_body = parameters.into_iter().chain([returned]).map(|value| (self.rule, value));
        let mut suspects = self.init_rule.map(|rule| (rule, seed)).into_iter().chain(in_body);
        let Some((rule, value)) = suspects.find(|(_, value)| value.rank() != 0) else {
            return Ok(());
        };
        let kind = if tolerated { Kind::Unrunnable } else { Kind::Invalid };
        let message = format!("expected a tensor of rank 0, found `{}`", value.ty);
        let help = format!("the region combines single elements: use `tensor<{}>`", value.element);
        let reported = report.draft(kind, rule, value.span, message).help(help).emit();
        if tolerated { Ok(()) } else { Err(reported) }
    }

    fn verify_types(
        &self,
        report: &mut Report,
        [input, seed]: [TensorValue; 2],
        [accumulator, element]: [TensorValue; 2],
        returned: TensorValue,
    ) -> Result<(), Reported> {
        if accumulator.element != returned.element {
            let help = "the region returns the next value of the accumulator, its parameter";
            return Err(report
                .element_mismatch(self.rule, accumulator, returned)
                .help(help)
                .emit());
        }
        same_element_or_floats(report, self.rule, accumulator, element)?;
        let flaws = [input, seed]
            .map(|source| (promotion_flaw(&source.element, &returned.element), source));
        if let Some((Some(kind), source)) = flaws.into_iter().rev().max_by_key(|(kind, _)| *kind) {
            let message = format!(
                "the region works on `{}`, to which `{}` cannot be promoted",
                returned.element, source.element
            );
            let reported = report
                .draft(kind, self.rule, accumulator.span, message)
                .label(source.span, format!("this has `{}` elements", source.element))
                .help(format!(
                    "use `{}` in the region, or a wider type of its kind",
                    source.element
                ))
                .emit();
            if kind == Kind::Invalid {
                return Err(reported);
            }
        }
        Ok(())
    }
}

/// How bad it is that `from` has to become `to`.
pub(crate) fn promotion_flaw(from: &Element, to: &Element) -> Option<Kind> {
    let (from, to) = match (from, to) {
        (Element::Scalar(from), Element::Scalar(to)) => (*from, *to),
        (Element::Quantized(from), Element::Quantized(to)) if from.expressed == to.expressed => {
            (from.storage, to.storage)
        }
        _ => return Some(Kind::Invalid),
    };
    let widens = from.bits() <= to.bits();
    match (from.class(), to.class()) {
        (Class::Float, Class::Float) if !widens => Some(Kind::Warning),
        (Class::Boolean, Class::Signed | Class::Unsigned) => Some(Kind::Warning),
        (a, b) if widens && (a == b || from.is_integer() && to.is_integer()) => None,
        _ => Some(Kind::Invalid),
    }
}

/// Different element types are an error, except that two floats are a warning.
pub(super) fn same_element_or_floats(
    report: &mut Report,
    rule: &'static Rule,
    model: TensorValue,
    found: TensorValue,
) -> Result<(), Reported> {
    let is_float = |value: TensorValue| value.element.as_scalar().is_some_and(Scalar::is_float);
    if model.element != found.element && !(is_float(model) && is_float(found)) {
        return Err(report.element_mismatch(rule, model, found).emit());
    }
    warn_of_other_element(report, rule, model, found);
    Ok(())
}

/// Different element types are an error, except that other quantization parameters are a warning.
pub(crate) fn same_element_or_requantized(
    report: &mut Report,
    rule: &'static Rule,
    model: TensorValue,
    found: TensorValue,
) {
    if elements_compatible(&model.element, &found.element) {
        warn_of_other_element(report, rule, model, found);
    } else {
        report.element_mismatch(rule, model, found).emit();
    }
}

pub(crate) fn warn_of_other_element(
    report: &mut Report,
    rule: &'static Rule,
    model: TensorValue,
    found: TensorValue,
) {
    if model.element != found.element {
        report.element_mismatch(rule, model, found).kind(Kind::Warning).emit();
    }
}

/// The number of parameters comes with the reason for it.
pub(super) fn verify_arity(
    report: &mut Report,
    rule: &'static Rule,
    region: &RawRegion,
    (parameters, why): (usize, &str),
    results: usize,
) -> Result<(), Reported> {
    let mut verdict = Ok(());
    if region.arguments.len() != parameters {
        let (expected, found) = (counted(parameters, "parameter"), region.arguments.len());
        let message = format!("expected the region to take {expected}, found {found}");
        verdict =
            Err(report.error(rule, region.span, message).help(format!("it takes {why}")).emit());
    }
    if region.results.len() != results {
        let (expected, found) = (counted(results, "value"), region.results.len());
        let message = format!("expected the region to return {expected}, found {found}");
        verdict = Err(report.error(rule, region.terminator_span, message).emit());
    }
    verdict
}

pub(super) fn ranked<'a>(
    report: &mut Report,
    rule: &'static Rule,
    value: Typed<'a>,
) -> Result<TensorValue<'a>, Reported> {
    value.as_tensor().ok_or_else(|| {
        report
            .error(rule, value.span, format!("expected a ranked tensor, found `{}`", value.ty))
            .emit()
    })
}

pub(super) fn rank_zero<'a>(
    report: &mut Report,
    rule: &'static Rule,
    value: Typed<'a>,
) -> Result<TensorValue<'a>, Reported> {
    value.as_tensor().filter(|tensor| tensor.rank() == 0).ok_or_else(|| {
        let message = format!("expected a tensor of rank 0, found `{}`", value.ty);
        report.error(rule, value.span, message).help("the region works on single elements").emit()
    })
}

/// `parameter` holds one element of `input`.
pub(super) fn verify_element_parameter(
    report: &mut Report,
    rule: &'static Rule,
    input: TensorValue,
    parameter: Typed,
) {
    if let Ok(parameter) = rank_zero(report, rule, parameter)
        && parameter.element != input.element
    {
        report.element_mismatch(rule, input, parameter).emit();
    }
}

/// The region, which returns one value, returns a truth value.
pub(super) fn verify_predicate_result(
    report: &mut Report,
    rule: &'static Rule,
    region: &RawRegion,
) {
    let returned = region.results[0];
    let is_truth = |ty: &TensorType| ty.rank() == 0 && ty.element == Scalar::I1.into();
    if !returned.ty.as_tensor().is_some_and(is_truth) {
        let message =
            format!("expected the region to return `tensor<i1>`, found `{}`", returned.ty);
        report.error(rule, returned.span, message).emit();
    }
}
