//! Where an op's verifier puts what it finds, and the checks that most ops share.

use smallvec::SmallVec;
use spec::Rule;

use super::{
    TensorValue, Typed, Verdict, elements_compatible, shapes_compatible, types_compatible,
};
use crate::ops::Op;
use ir::diagnostic::{Finding, Kind};
use ir::{Shape, Span, TensorType};

/// Proof that a diagnostic has been recorded.
#[derive(Clone, Copy, Debug)]
pub struct Reported(());

/// The findings about one op.
#[derive(Default)]
pub struct Report {
    pub(super) diagnostics: Vec<Finding>,
    /// Kept only at run time: the shape that each result must have, by the result's index.
    pub(super) inferred: Option<SmallVec<[(usize, Shape); 1]>>,
}

#[must_use = "a draft is not reported until `emit` is called"]
pub struct Draft<'r> {
    report: &'r mut Report,
    diagnostic: Finding,
}

impl Draft<'_> {
    pub fn label(self, span: Span, message: impl Into<String>) -> Self {
        Draft { diagnostic: self.diagnostic.label(span, message), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Draft { diagnostic: self.diagnostic.help(help), ..self }
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        Draft { diagnostic: self.diagnostic.maybe_help(help), ..self }
    }

    /// For a shared check whose fault the official verifier lets through in this op.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.diagnostic.kind = kind;
        self
    }

    pub fn emit(self) -> Reported {
        self.report.diagnostics.push(self.diagnostic);
        Reported(())
    }
}

impl Report {
    /// The official verifier rejects this too.
    pub fn error(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.draft(Kind::Invalid, rule, span, message)
    }

    /// Only the spec forbids this, and the op still has a meaning, which a run computes.
    pub fn warning(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.draft(Kind::Warning, rule, span, message)
    }

    /// Only the spec forbids this, and the op has no meaning: a warning when verifying, an error when running.
    /// No engine sees the op, so its verifier may go on, or return `Err` with what `emit` gives.
    pub fn unrunnable(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.draft(Kind::Unrunnable, rule, span, message)
    }

    pub fn draft(
        &mut self,
        kind: Kind,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Draft<'_> {
        self.add(Finding::new(kind, rule, message).at(span))
    }

    pub fn add(&mut self, diagnostic: Finding) -> Draft<'_> {
        Draft { report: self, diagnostic }
    }

    /// For a fault that is reported at another op, which this one depends on.
    pub fn already_reported() -> Reported {
        Reported(())
    }

    /// Fails if the op has an error so far. For when later rules would be nonsense.
    pub fn checkpoint(&self) -> Result<(), Reported> {
        if self.diagnostics.iter().any(|diagnostic| diagnostic.kind.is_error()) {
            Err(Reported(()))
        } else {
            Ok(())
        }
    }

    pub fn finish(&self, op: impl Into<Op>) -> Verdict {
        self.checkpoint().map(|()| op.into())
    }

    /// Says what shape a result has. Every op with dynamic results must, if only through `result_shape`:
    /// this is how an engine learns their sizes.
    pub fn infer(&mut self, result: usize, shape: &Shape) {
        if let Some(inferred) = &mut self.inferred {
            inferred.push((result, shape.clone()));
        }
    }

    /// Infers `expected` for the result at `index`, and drafts an error if the declared type does not allow it.
    /// The caller adds a label that says where the expectation came from.
    pub fn result_shape(
        &mut self,
        rule: &'static Rule,
        index: usize,
        result: TensorValue,
        expected: &Shape,
    ) -> Option<Draft<'_>> {
        self.result_type(
            rule,
            index,
            result,
            &TensorType::new(expected.clone(), result.element.clone()),
        )
    }

    /// As `result_shape`, for an expectation with bounds. Element types are not compared.
    pub fn result_type(
        &mut self,
        rule: &'static Rule,
        index: usize,
        result: TensorValue,
        expected: &TensorType,
    ) -> Option<Draft<'_>> {
        self.infer(index, &expected.shape);
        if shapes_compatible(&result, expected) {
            return None;
        }
        let message = if result.shape.is_compatible_with(&expected.shape) {
            format!("a size is past its bound: expected `{expected}`, found `{}`", result.ty)
        } else {
            format!("expected a result of shape {}, found {}", expected.shape, result.shape)
        };
        Some(
            self.error(rule, result.span, message)
                .help(format!("the result type would be `{expected}`")),
        )
    }

    /// Reports unless `found` has exactly the element type of `model`.
    pub fn same_element_type(
        &mut self,
        rule: &'static Rule,
        model: TensorValue,
        found: TensorValue,
    ) -> bool {
        let same = model.element == found.element;
        if !same {
            self.element_mismatch(rule, model, found).emit();
        }
        same
    }

    /// As `same_element_type`, but quantized types need only be compatible.
    pub fn compatible_element_type(
        &mut self,
        rule: &'static Rule,
        model: TensorValue,
        found: TensorValue,
    ) -> bool {
        let compatible = elements_compatible(&model.element, &found.element);
        if !compatible {
            self.element_mismatch(rule, model, found).emit();
        }
        compatible
    }

    pub fn element_mismatch(
        &mut self,
        rule: &'static Rule,
        model: TensorValue,
        found: TensorValue,
    ) -> Draft<'_> {
        let message =
            format!("expected elements of type `{}`, found `{}`", model.element, found.element);
        self.error(rule, found.span, message)
            .label(model.span, format!("this has `{}` elements", model.element))
    }

    /// Reports unless the sizes of `found` can be those of `model`. Bounds are not compared.
    pub fn same_shape(
        &mut self,
        rule: &'static Rule,
        model: TensorValue,
        found: TensorValue,
    ) -> bool {
        let compatible = model.shape.is_compatible_with(&found.shape);
        if !compatible {
            self.error(
                rule,
                found.span,
                format!("expected shape {}, found {}", model.shape, found.shape),
            )
            .label(model.span, format!("this has shape {}", model.shape))
            .emit();
        }
        compatible
    }

    /// Reports unless the two types are compatible. `origin` says why `model` is the model.
    pub fn compatible_type(
        &mut self,
        rule: &'static Rule,
        model: Typed,
        found: Typed,
        origin: &str,
    ) -> bool {
        let compatible = types_compatible(model.ty, found.ty);
        if !compatible {
            self.type_mismatch(rule, model, found, origin).emit();
        }
        compatible
    }

    pub fn type_mismatch(
        &mut self,
        rule: &'static Rule,
        model: Typed,
        found: Typed,
        origin: &str,
    ) -> Draft<'_> {
        self.error(rule, found.span, format!("expected `{}`, found `{}`", model.ty, found.ty))
            .label(model.span, origin)
    }
}
