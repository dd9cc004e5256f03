//! A module that has passed the verifier: the only thing that an engine can run.

use std::ops::Deref;

use smallvec::SmallVec;
use spec::rule;

use super::raw_op::{typed_definition, typed_operands};
use super::structure::Facts;
use super::{NumericClass, RawOp, Report, Typed};
use crate::ops::{self, Op};
use ir::diagnostic::{Finding, Kind};
use ir::{Module, OpId, SecondaryMap, TensorType, Type};

/// It dereferences to its generic IR.
#[derive(Clone, Debug)]
pub struct VerifiedModule {
    module: Module,
    root: OpId,
    ops: SecondaryMap<OpId, Op>,
    facts: Facts,
}

/// What a run knows about an operand.
#[derive(Clone, Debug)]
pub struct RunTimeOperand {
    pub ty: Type,
    /// The values of a small integer tensor.
    pub integers: Option<Vec<i64>>,
}

/// An op as its verifier sees it on run-time shapes.
#[derive(Clone, Debug)]
pub struct Refined {
    pub op: Op,
    /// Static, except where the verifier infers nothing: the results of control flow and of custom calls.
    pub results: SmallVec<[Type; 1]>,
}

impl VerifiedModule {
    pub(super) fn new(
        module: Module,
        root: OpId,
        ops: SecondaryMap<OpId, Op>,
        facts: Facts,
    ) -> VerifiedModule {
        VerifiedModule { module, root, ops, facts }
    }

    /// The outermost `builtin.module` op.
    pub fn root(&self) -> OpId {
        self.root
    }

    pub(crate) fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn into_module(self) -> Module {
        self.module
    }

    pub fn op(&self, id: OpId) -> &Op {
        &self.ops[id]
    }

    pub fn numeric_class(&self, id: OpId) -> NumericClass {
        ops::definition(&self[id].name).map_or(NumericClass::Open, |definition| definition.class)
    }

    pub fn parent(&self, id: OpId) -> Option<OpId> {
        self.facts.parents[id].expand()
    }

    /// The op that defines a value; `None` for a block's argument.
    pub fn definer(&self, value: ir::ValueId) -> Option<OpId> {
        self.facts.definers[value].expand()
    }

    /// The op called `name` in the module nearest around `user`.
    pub fn symbol(&self, user: OpId, name: &str) -> Option<OpId> {
        self.facts.symbols_seen_by(user)?.get(name).copied()
    }

    /// The function that a `func.call` or a `composite` runs.
    pub fn callee(&self, id: OpId) -> Option<OpId> {
        self.facts.callee(self, id)
    }

    /// Some rule of the op can only be checked by a run, through `refine`.
    pub fn needs_refining(&self, id: OpId) -> bool {
        let op = &self[id];
        let is_dynamic = op
            .operand_values()
            .chain(op.results.iter().copied())
            .any(|value| !self.type_of(value).is_static());
        let passes_values_on =
            matches!(self.op(id), Op::Function(_) | Op::Control(_) | Op::Sharding(_));
        !passes_values_on && (is_dynamic || self.reads_operand_values(id))
    }

    pub fn reads_operand_values(&self, id: OpId) -> bool {
        ops::definition(&self[id].name).is_some_and(|definition| definition.reads_operand_values)
    }

    /// Runs the op's verifier on run-time operands, so that each shape rule is written once.
    ///
    /// # Errors
    /// The first rule that the operands break.
    pub fn refine(&self, id: OpId, run_time: &[RunTimeOperand]) -> Result<Refined, Finding> {
        let (module, operation) = (&self.module, &self.module[id]);
        let unknown = || {
            Finding::cannot_judge(
                rule::run::unsupported,
                format!("cannot run `{}`", operation.name),
            )
        };
        let definition = ops::definition(&operation.name).ok_or_else(unknown)?;
        let operands: SmallVec<[Typed; 4]> = typed_operands(module, operation)
            .zip(run_time)
            .map(|(declared, found)| Typed { ty: &found.ty, ..declared })
            .collect();
        let results: SmallVec<[Typed; 2]> = operation
            .results
            .iter()
            .map(|&result| typed_definition(module, result, operation.span))
            .collect();
        let op = RawOp {
            module,
            facts: &self.facts,
            id,
            definition,
            operands: &operands,
            results: &results,
            run_time: Some(run_time),
        };
        let mut report = Report { inferred: Some(SmallVec::new()), ..Report::default() };
        let verdict = (definition.verify)(&op, &mut report);
        if let Some(mut broken) =
            report.diagnostics.into_iter().find(|diagnostic| diagnostic.kind >= Kind::Unrunnable)
        {
            if broken.kind == Kind::Unrunnable {
                broken.kind = Kind::Invalid;
            }
            broken.message.insert_str(0, "at run time, ");
            return Err(broken.in_op(module, id));
        }
        let mut types: SmallVec<[Type; 1]> =
            results.iter().map(|result| result.ty.clone()).collect();
        for (index, shape) in report.inferred.into_iter().flatten() {
            match &mut types[index] {
                Type::Tensor(tensor) if tensor.shape.is_compatible_with(&shape) => {
                    tensor.shape = tensor.shape.refined_by(&shape)
                }
                Type::Unranked(element) => {
                    types[index] = TensorType::new(shape, element.clone()).into()
                }
                declared => {
                    let message = format!(
                        "at run time, the result has shape {shape}, which `{declared}` does not allow"
                    );
                    return Err(
                        Finding::invalid(rule::run::result_shape, message).in_op(module, id)
                    );
                }
            }
        }
        Ok(Refined { op: verdict.map_err(|_| unknown())?, results: types })
    }
}

impl Deref for VerifiedModule {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}
