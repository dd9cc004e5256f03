//! The three ops of batch normalization.

use scalar::Scalar;
use spec::{Rule, rule};

use super::LinalgOp;
use crate::definition::elements::{FLOAT, PER_TENSOR};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::verify::{RawOp, Report, TensorValue, Verdict, distinct_axes, elements_compatible};
use ir::diagnostic::{Kind, counted};
use ir::{TensorType, dims_compatible};

#[derive(Clone, Copy, Debug)]
pub struct BatchNorm {
    pub kind: BatchNormKind,
    pub epsilon: f64,
    pub feature_index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchNormKind {
    Inference,
    Training,
    Grad,
}

const fn tensor(name: &'static str) -> Slot {
    Slot::one(name, TypeClass::tensor(FLOAT | PER_TENSOR))
}

const fn vector(name: &'static str) -> Slot {
    Slot::one(name, TypeClass::tensor(FLOAT | PER_TENSOR).rank(1))
}

const EPSILON: Field = Field::required("epsilon", AttributeKind::Float(Scalar::F32));
const FEATURE_INDEX: Field = Field::required("feature_index", AttributeKind::I64);

pub(super) const INFERENCE: Definition = Definition::new(
    "stablehlo.batch_norm_inference",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_inference,
)
.operands(&[
    tensor("operand"),
    vector("scale"),
    vector("offset"),
    vector("mean"),
    vector("variance"),
])
.results(&[tensor("result")])
.attributes(&[EPSILON, FEATURE_INDEX]);

pub(super) const TRAINING: Definition = Definition::new(
    "stablehlo.batch_norm_training",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_training,
)
.operands(&[tensor("operand"), vector("scale"), vector("offset")])
.results(&[tensor("output"), vector("batch_mean"), vector("batch_var")])
.attributes(&[EPSILON, FEATURE_INDEX]);

pub(super) const GRAD: Definition = Definition::new(
    "stablehlo.batch_norm_grad",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_grad,
)
.operands(&[
    tensor("operand"),
    vector("scale"),
    vector("mean"),
    vector("variance"),
    tensor("grad_output"),
])
.results(&[tensor("grad_operand"), vector("grad_scale"), vector("grad_offset")])
.attributes(&[EPSILON, FEATURE_INDEX]);

struct Rules<'r> {
    feature_index: &'static Rule,
    element_types: &'static Rule,
    /// For each operand after the first that has one element for each feature.
    vectors: &'r [&'static Rule],
    /// For each result.
    results: &'r [&'static Rule],
}

fn verify_inference(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = Rules {
        feature_index: rule::batch_norm_inference::C1,
        element_types: rule::batch_norm_inference::C2,
        vectors: &[
            rule::batch_norm_inference::C3,
            rule::batch_norm_inference::C4,
            rule::batch_norm_inference::C5,
            rule::batch_norm_inference::C6,
        ],
        results: &[rule::batch_norm_inference::C7],
    };
    rules.verify(op, report, BatchNormKind::Inference)
}

fn verify_training(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = Rules {
        feature_index: rule::batch_norm_training::C1,
        element_types: rule::batch_norm_training::C2,
        vectors: &[rule::batch_norm_training::C3, rule::batch_norm_training::C4],
        results: &[
            rule::batch_norm_training::C7,
            rule::batch_norm_training::C5,
            rule::batch_norm_training::C6,
        ],
    };
    rules.verify(op, report, BatchNormKind::Training)
}

fn verify_grad(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = Rules {
        feature_index: rule::batch_norm_grad::C1,
        element_types: rule::batch_norm_grad::C2,
        vectors: &[rule::batch_norm_grad::C5, rule::batch_norm_grad::C4, rule::batch_norm_grad::C4],
        results: &[rule::batch_norm_grad::C3, rule::batch_norm_grad::C4, rule::batch_norm_grad::C4],
    };
    report.same_shape(rule::batch_norm_grad::C3, op.tensor_operand(0), op.tensor_operand(4));
    rules.verify(op, report, BatchNormKind::Grad)
}

impl Rules<'_> {
    fn verify(&self, op: &RawOp, report: &mut Report, kind: BatchNormKind) -> Verdict {
        let (operands, results) = (op.tensor_operands(), op.tensor_results());
        let operand = operands[0];
        let mut all = operands.iter().chain(&results);
        if let Some(&other) =
            all.find(|other| !elements_compatible(&operand.element, &other.element))
        {
            report.element_mismatch(self.element_types, operand, other).emit();
        }
        let attribute = op.attribute(FEATURE_INDEX.name);
        let axes =
            distinct_axes(&[attribute.integer().unwrap_or(0)], operand.rank()).map_err(|flaw| {
                let origin = format!("this has rank {}", operand.rank());
                report
                    .error(self.feature_index, attribute.span, flaw.to_string())
                    .label(operand.span, origin)
                    .emit()
            })?;
        let feature_index = axes[0];
        self.verify_vectors(report, operand, feature_index, &operands[1..=self.vectors.len()]);

        let per_feature = TensorType::new(operand.shape.select(&axes), operand.element.clone())
            .with_bounds(&[operand.bound(feature_index)]);
        for (index, (&rule, &result)) in self.results.iter().zip(&results).enumerate() {
            let (expected, origin) = match index {
                0 => (operand.ty, "the result has the shape of this"),
                _ => (&per_feature, "the result has one element for each feature of this"),
            };
            if let Some(error) = report.result_type(rule, index, result, expected) {
                error.label(operand.span, origin).emit();
            }
        }
        let epsilon = op.attribute(EPSILON.name).float().unwrap_or(0.0);
        report.finish(LinalgOp::BatchNorm(BatchNorm { kind, epsilon, feature_index }))
    }

    fn verify_vectors(
        &self,
        report: &mut Report,
        operand: TensorValue,
        axis: usize,
        vectors: &[TensorValue],
    ) {
        let features = operand.shape[axis];
        // The official verifier compares only `scale` with `operand`, and the vectors with each other.
        let mut sizes = vectors.iter().filter_map(|vector| vector.shape[0]);
        let agree = sizes.next().is_none_or(|first| sizes.all(|size| size == first));
        let is_error = !agree || !dims_compatible(features, vectors[0].shape[0]);
        let kind = if is_error { Kind::Invalid } else { Kind::Unrunnable };
        let of_vectors = || vectors.iter().find_map(|vector| Some((vector.shape[0]?, vector.span)));
        let Some((expected, origin)) =
            features.map(|count| (count, operand.span)).or_else(of_vectors)
        else {
            return;
        };
        for (&rule, vector) in self.vectors.iter().zip(vectors) {
            if let Some(found) = vector.shape[0].filter(|&found| found != expected) {
                let message = format!(
                    "expected size {expected}, one element for each feature, found {found}"
                );
                let label = format!("this has {}", counted(expected as usize, "feature"));
                report.draft(kind, rule, vector.span, message).label(origin, label).emit();
            }
        }
    }
}
