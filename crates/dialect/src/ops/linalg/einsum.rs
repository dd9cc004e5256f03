//! `einsum` and `unary_einsum`.

use spec::{Rule, rule};

use super::LinalgOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, TensorValue, Verdict};
use ir::Shape;
use ir::diagnostic::counted;

/// A sum of products over numbered indices. The first indices are the result's dimensions; the rest are summed.
#[derive(Clone, Debug)]
pub struct Einsum {
    /// For each operand, the index that runs along each dimension. A dimension of size 1 is repeated.
    pub operands: Vec<Vec<usize>>,
    /// The size of each index.
    pub sizes: Shape,
    pub result_rank: usize,
}

const CONFIG: Field = Field::required("einsum_config", AttributeKind::String);
const RESULTS: &[Slot] = &[Slot::one("result", TypeClass::TENSOR)];

pub(super) const EINSUM: Definition = Definition::new(
    "stablehlo.einsum",
    Form::Keywords(&[("config", CONFIG)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Sum,
    |op, report| {
        verify(op, report, [rule::einsum::config, rule::einsum::sizes, rule::einsum::result_shape])
    },
)
.operands(&[Slot::one("lhs", TypeClass::TENSOR), Slot::one("rhs", TypeClass::TENSOR)])
.results(RESULTS)
.attributes(&[CONFIG]);

pub(super) const UNARY_EINSUM: Definition = Definition::new(
    "stablehlo.unary_einsum",
    Form::Keywords(&[("config", CONFIG)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Sum,
    |op, report| {
        verify(
            op,
            report,
            [
                rule::unary_einsum::config,
                rule::unary_einsum::sizes,
                rule::unary_einsum::result_shape,
            ],
        )
    },
)
.operands(&[Slot::one("operand", TypeClass::TENSOR)])
.results(RESULTS)
.attributes(&[CONFIG]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    /// A dimension under `...`. The last is -1.
    Unnamed(isize),
    Letter(char),
}

fn verify(
    op: &RawOp,
    report: &mut Report,
    [config, sizes, result_shape]: [&'static Rule; 3],
) -> Verdict {
    let (operands, result, attribute) =
        (op.tensor_operands(), op.tensor_result(0), op.attribute(CONFIG.name));
    let (terms, mut labels) = parse(attribute.text().unwrap_or("?"), &operands)
        .map_err(|message| report.unrunnable(config, attribute.span, message).emit())?;
    let result_rank = labels.len();
    let mut einsum =
        Einsum { operands: Vec::new(), sizes: labels.iter().map(|_| None).collect(), result_rank };
    let mut repeats = Vec::new();
    for (term, operand) in terms.iter().zip(&operands) {
        let mut indices = Vec::new();
        for (axis, (&label, &size)) in term.iter().zip(operand.shape.iter()).enumerate() {
            let index = labels.iter().position(|&known| known == label).unwrap_or_else(|| {
                labels.push(label);
                einsum.sizes.push(None);
                labels.len() - 1
            });
            indices.push(index);
            match (einsum.sizes[index], size) {
                (_, Some(1)) if matches!(label, Label::Unnamed(_)) => repeats.push(index),
                (Some(expected), Some(found)) if expected != found => {
                    let message =
                        format!("expected dimension {axis} to have size {expected}, found {found}");
                    let origin = "this pairs it with an earlier dimension of that size";
                    return Err(report
                        .unrunnable(sizes, operand.span, message)
                        .label(attribute.span, origin)
                        .emit());
                }
                (known, _) => einsum.sizes[index] = known.or(size),
            }
        }
        einsum.operands.push(indices);
    }
    if operands.iter().all(|operand| operand.shape.is_static()) {
        repeats.into_iter().for_each(|index| _ = einsum.sizes[index].get_or_insert(1));
    }

    let expected: Shape = einsum.sizes[..result_rank].iter().copied().collect();
    report.infer(0, &expected);
    if !expected.is_compatible_with(&result.shape) {
        let message = format!("expected a result of shape {expected}, found {}", result.shape);
        report
            .unrunnable(result_shape, result.span, message)
            .label(attribute.span, "by this formula")
            .emit();
    }
    report.finish(LinalgOp::Einsum(Box::new(einsum)))
}

/// The labels of each operand, and of the result.
fn parse(config: &str, operands: &[TensorValue]) -> Result<(Vec<Vec<Label>>, Vec<Label>), String> {
    let config = config.replace(' ', "");
    let (inputs, output) = config.split_once("->").map_or((&*config, None), |(a, b)| (a, Some(b)));
    let found = inputs.split(',').count();
    if found != operands.len() {
        return Err(format!(
            "expected {}, one for each operand, found {found}",
            counted(operands.len(), "term")
        ));
    }
    let mut terms = Vec::new();
    for (text, operand) in inputs.split(',').zip(operands) {
        let (rank, letters) = (operand.rank(), text.matches(char::is_alphabetic).count());
        let labels = term(text, rank.saturating_sub(letters))?;
        if labels.len() != rank {
            return Err(format!(
                "a term has {} for an operand of rank {rank}",
                counted(letters, "letter")
            ));
        }
        terms.push(labels);
    }

    let mut all = terms.concat();
    all.sort_unstable();
    let unnamed =
        if let Some(&Label::Unnamed(first)) = all.first() { first.unsigned_abs() } else { 0 };
    let Some(output) = output else {
        let runs = all.chunk_by(|a, b| a == b);
        let kept = runs.filter(|run| run.len() == 1 || matches!(run[0], Label::Unnamed(_)));
        return Ok((terms, kept.map(|run| run[0]).collect()));
    };
    let result = term(output, unnamed)?;
    for (position, label) in result.iter().enumerate() {
        match label {
            Label::Letter(letter) if !all.contains(label) => {
                return Err(format!("the result's letter `{letter}` is in no operand"));
            }
            Label::Letter(letter) if result[..position].contains(label) => {
                return Err(format!("the result has the letter `{letter}` twice"));
            }
            _ => {}
        }
    }
    Ok((terms, result))
}

/// `...` stands for `unnamed` dimensions.
fn term(text: &str, unnamed: usize) -> Result<Vec<Label>, String> {
    let (before, count, after) =
        text.split_once("...").map_or((text, 0, ""), |(a, b)| (a, unnamed, b));
    let letter = |letter: char| match letter {
        'a'..='z' | 'A'..='Z' => Ok(Label::Letter(letter)),
        _ => Err(format!(
            "expected a letter or one `...` in a term, found `{}`",
            letter.escape_default()
        )),
    };
    let middle = (-(count as isize)..0).map(|place| Ok(Label::Unnamed(place)));
    before.chars().map(letter).chain(middle).chain(after.chars().map(letter)).collect()
}
