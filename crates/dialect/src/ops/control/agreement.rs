//! Holds one list of values to the types of another.

use spec::Rule;

use crate::verify::{RawOp, Report, Typed, types_compatible};
use ir::diagnostic::counted;
use ir::{Span, Type};

/// How closely a type must follow its model.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Agreement {
    Exact,
    /// Sizes may be dynamic on either side.
    Compatible,
}

/// Values whose types others must have.
pub(crate) struct Models<'a> {
    pub(crate) values: &'a [Typed<'a>],
    /// Where the list as a whole stands.
    pub(crate) span: Span,
    /// What one of the values is, such as "operand".
    pub(crate) noun: &'a str,
    pub(crate) agreement: Agreement,
}

impl<'a> Models<'a> {
    pub(crate) fn operands(op: &RawOp<'a>, agreement: Agreement) -> Models<'a> {
        Models { values: op.operands(), span: op.span(), noun: "operand", agreement }
    }

    /// Reports unless `found`, a list of `noun`s at `span`, matches. Says whether it was free of errors.
    pub(crate) fn require(
        &self,
        rule: &'static Rule,
        noun: &str,
        found: &[Typed],
        span: Span,
        report: &mut Report,
    ) -> bool {
        if !self.require_count(rule, noun, found.len(), span, report) {
            return false;
        }
        let mut all = true;
        for (index, &value) in found.iter().enumerate() {
            all &= self.require_one(rule, index, value, report);
        }
        all
    }

    pub(crate) fn require_count(
        &self,
        rule: &'static Rule,
        noun: &str,
        found: usize,
        span: Span,
        report: &mut Report,
    ) -> bool {
        let count = self.values.len();
        if found != count {
            let message = format!(
                "expected {}, one for each {}, found {found}",
                counted(count, noun),
                self.noun
            );
            let draft = report.error(rule, span, message);
            let origin = if self.span == span { Span::UNKNOWN } else { self.span };
            draft.label(origin, format!("this has {count}")).emit();
        }
        found == count
    }

    pub(crate) fn require_one(
        &self,
        rule: &'static Rule,
        index: usize,
        found: Typed,
        report: &mut Report,
    ) -> bool {
        let model = self.values[index];
        if model.ty == found.ty {
            return true;
        }
        let origin = || format!("the type of {} #{index}", self.noun);
        let compatible = types_compatible(model.ty, found.ty);
        if !compatible || self.agreement == Agreement::Exact {
            let help = compatible.then(|| "here the two types must be spelt alike".to_owned());
            report.type_mismatch(rule, model, found, &origin()).maybe_help(help).emit();
            return false;
        }
        let is_buffer = |ty: &Type| matches!(ty, Type::Buffer(_));
        if model.ty.element() != found.ty.element() || is_buffer(model.ty) != is_buffer(found.ty) {
            let message = format!("expected `{}`, found `{}`", model.ty, found.ty);
            report.warning(rule, found.span, message).label(model.span, origin()).emit();
        }
        true
    }
}
