//! Rewrites a program op by op in the order of the text, so that each op sees what has become of its operands.

use std::ops::{Deref, DerefMut};

use dialect::build::{Builder, NewOp};
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Result, Tensor};
use ir::diagnostic::Finding;
use ir::{NamedAttribute, OpId, SecondaryMap, TensorType, Type, ValueId};
use scalar::Scalar;

pub(super) struct Editor {
    rewriter: Rewriter,
    /// The op that is being rewritten, and the one after it. New ops go before the first.
    pub(super) place: [OpId; 2],
    replacements: SecondaryMap<ValueId, Option<ValueId>>,
    pub(super) has_changed: bool,
    /// The first step that was refused, which `finish` reports.
    fault: Option<Finding>,
}

impl Editor {
    pub(super) fn new(original: &VerifiedModule) -> Editor {
        let (rewriter, place) = (Rewriter::new(original), [original.root(); 2]);
        Editor {
            rewriter,
            place,
            replacements: SecondaryMap::new(),
            has_changed: false,
            fault: None,
        }
    }

    pub(super) fn finish(self) -> Result<VerifiedModule> {
        self.fault.map_or_else(|| self.rewriter.finish(), Err)
    }

    fn noted<T>(&mut self, step: Result<T>) -> Option<T> {
        self.has_changed = true;
        step.map_err(|fault| self.fault.get_or_insert(fault).kind).ok()
    }

    /// What stands for a value of the original.
    pub(super) fn current(&self, value: ValueId) -> ValueId {
        self.replacements[value].unwrap_or(value)
    }

    pub(super) fn substitute(&mut self, value: ValueId, by: ValueId) {
        self.replacements[value] = Some(by);
    }

    /// Gives the op these operands. New ops go after it from now on.
    pub(super) fn keep(&mut self, operands: &[ValueId]) {
        self.rewriter.set_operands(self.place[0], operands);
        self.place[0] = self.place[1];
    }

    /// Takes the op out.
    pub(super) fn remove(&mut self) {
        let erased = self.rewriter.erase(self.place[0]);
        self.noted(erased);
        self.place[0] = self.place[1];
    }

    pub(super) fn retype(&mut self, value: ValueId, ty: &Type) {
        let changed = self.rewriter.set_type(value, ty);
        self.noted(changed);
    }

    /// What `fill` makes of `value`.
    pub(super) fn derive(
        &mut self,
        value: ValueId,
        fill: impl FnOnce(&mut Builder) -> Result<ValueId>,
    ) -> ValueId {
        let made = self.rewriter.before(self.place[0], fill);
        self.noted(made).unwrap_or(value)
    }

    /// An op of `operands`, with a result like `like`.
    pub(super) fn custom_call(
        &mut self,
        operands: &[ValueId],
        attributes: Vec<NamedAttribute>,
        like: ValueId,
    ) -> ValueId {
        let call =
            NewOp::new("custom_call", operands.iter().copied()).result(self.type_of(like).clone());
        let call =
            attributes.into_iter().fold(call, |call, named| call.with(&named.name, named.value));
        self.derive(like, |builder| builder.one(call))
    }

    pub(super) fn cast(&mut self, name: &str, value: ValueId, ty: Type) -> ValueId {
        self.derive(value, |builder| builder.one(NewOp::new(name, [value]).result(ty)))
    }

    pub(super) fn convert(&mut self, value: ValueId, to: Option<Scalar>) -> ValueId {
        match to.filter(|&to| self.scalar(value).is_some_and(|from| from != to)) {
            Some(to) => self.cast("convert", value, self.with_scalar(value, to)),
            None => value,
        }
    }

    /// `None` for what is no ranked tensor of plain numbers.
    pub(super) fn scalar(&self, value: ValueId) -> Option<Scalar> {
        self.type_of(value).as_tensor()?.element.as_scalar()
    }

    pub(super) fn with_scalar(&self, value: ValueId, scalar: Scalar) -> Type {
        match self.type_of(value) {
            Type::Tensor(tensor) => TensorType { element: scalar.into(), ..tensor.clone() }.into(),
            other => other.clone(),
        }
    }
}

pub(super) fn constant(builder: &mut Builder, tensor: &Tensor) -> Result<ValueId> {
    builder.constant(&tensor.ty(), tensor.bytes())
}

impl Deref for Editor {
    type Target = Rewriter;

    fn deref(&self) -> &Rewriter {
        &self.rewriter
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut Rewriter {
        &mut self.rewriter
    }
}
