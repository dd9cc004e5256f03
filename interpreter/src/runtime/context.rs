//! One op about to be evaluated, with all that its evaluation may ask for.

use dialect::ops::Op;
use dialect::verify::{RunTimeOperand, VerifiedModule};
use ir::diagnostic::Finding;
use ir::limits::with_stack;
use ir::{Element, OpId, Shape, TensorType, Type};
use smallvec::SmallVec;
use spec::rule;

use super::process::Process;
use crate::{Layout, Result, Tensor, Value, Values};

/// No tensor that describes a shape, a padding or a window has more elements.
const MAX_SHAPE_OPERAND: usize = 4 * ir::limits::MAX_RANK;

pub(crate) type Evaluator = fn(&Op, &mut OpContext) -> Result<Values>;

/// How the engine in charge runs the regions of an op, in the scope around it.
pub(crate) trait Regions {
    fn run(
        &mut self,
        process: &mut Process,
        op: OpId,
        index: usize,
        arguments: Values,
    ) -> Result<Values>;

    /// What evaluates an op in this scope. `is_dynamic` says that only the run has told its shapes.
    fn evaluator(&self, is_dynamic: bool) -> Evaluator;
}

pub(crate) struct OpContext<'s, 'p> {
    pub(crate) process: &'s mut Process<'p>,
    pub(crate) regions: &'s mut dyn Regions,
    pub(crate) id: OpId,
    /// Owned, so that an op which takes one may update it in place when nothing else uses it.
    pub(crate) operands: Values,
    /// With run-time sizes. Here an op finds the scales of a quantized operand.
    pub(crate) operand_types: &'s [&'s Type],
    /// Static wherever the op's verifier infers a shape, and then small enough to allocate.
    pub(crate) result_types: &'s [&'s Type],
}

impl<'s, 'p> OpContext<'s, 'p> {
    pub(crate) fn module(&self) -> &'p VerifiedModule {
        self.process.module()
    }

    pub(crate) fn tensor(&self, index: usize) -> &Tensor {
        self.operands[index].tensor()
    }

    /// All operands; a clone shares its elements.
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        self.operands.iter().map(|operand| operand.tensor().clone()).collect()
    }

    pub(crate) fn take_operands(&mut self) -> Values {
        std::mem::take(&mut self.operands)
    }

    pub(crate) fn take_tensor(&mut self, index: usize) -> Tensor {
        std::mem::replace(&mut self.operands[index], Value::Token).into_tensor()
    }

    pub(crate) fn operand_element(&self, index: usize) -> &'s Element {
        self.operand_types[index].element().expect("the verifier admits only a tensor here")
    }

    pub(crate) fn result_element(&self, index: usize) -> &'s Element {
        self.result_types[index].element().expect("the verifier admits only a tensor here")
    }

    /// The element type and sizes of a result; "cannot judge" if nothing determines the sizes.
    pub(crate) fn result(&self, index: usize) -> Result<Layout> {
        Layout::of(self.result_types[index])
    }

    pub(crate) fn run_region(&mut self, index: usize, arguments: Values) -> Result<Values> {
        self.process.poll()?;
        with_stack(|| self.regions.run(self.process, self.id, index, arguments))
    }

    /// The same op on other operands and types, as when a quantized op is computed in floats.
    pub(crate) fn retyped<'t>(
        &'t mut self,
        operands: Values,
        operand_types: &'t [&'t Type],
        result_types: &'t [&'t Type],
    ) -> OpContext<'t, 'p> {
        OpContext {
            process: self.process,
            regions: self.regions,
            id: self.id,
            operands,
            operand_types,
            result_types,
        }
    }

    /// The one result of another op that has no regions, from the engine in charge.
    pub(crate) fn compute(
        &mut self,
        op: &Op,
        operands: &[Tensor],
        result: &Layout,
    ) -> Result<Tensor> {
        self.process.run.check_memory(result.byte_count())?;
        let types: Vec<Type> = operands.iter().map(|operand| operand.ty().into()).collect();
        let result = Type::from(TensorType::new(Shape::of_sizes(&result.shape), result.scalar));
        let (operand_types, result_types) = (Vec::from_iter(&types), [&result]);
        let operands = operands.iter().cloned().map(Into::into).collect();
        let mut context = self.retyped(operands, &operand_types, &result_types);
        Ok(context.process.run.executor.evaluate(op, &mut context)?.remove(0).into_tensor())
    }

    pub(crate) fn unsupported(&self) -> Finding {
        Finding::cannot_judge(
            rule::run::unsupported,
            format!("cannot run `{}`", self.module()[self.id].name),
        )
    }
}

/// Evaluates one op, after checking the rules that only a run can check. A fault is tied to the op.
pub(crate) fn execute(
    process: &mut Process,
    regions: &mut dyn Regions,
    id: OpId,
    operands: Values,
) -> Result<Values> {
    let module = process.module();
    let results = match module.needs_refining(id) {
        true => execute_dynamic(process, regions, id, operands),
        false => {
            let operand_types: SmallVec<[&Type; 4]> =
                module[id].operand_values().map(|value| module.type_of(value)).collect();
            let result_types: SmallVec<[&Type; 4]> =
                module[id].results.iter().map(|&value| module.type_of(value)).collect();
            let mut context = OpContext {
                process,
                regions,
                id,
                operands,
                operand_types: &operand_types,
                result_types: &result_types,
            };
            check_sizes(&context)
                .and_then(|()| context.regions.evaluator(false)(module.op(id), &mut context))
        }
    };
    results.map_err(|fault| fault.in_op(module, id))
}

fn execute_dynamic(
    process: &mut Process,
    regions: &mut dyn Regions,
    id: OpId,
    operands: Values,
) -> Result<Values> {
    let module = process.module();
    let describe = |(value, declared): (&Value, _)| RunTimeOperand {
        ty: value.run_time_type(module.type_of(declared)),
        integers: value
            .as_tensor()
            .filter(|tensor| describes_a_shape(tensor))
            .map(Tensor::integers),
    };
    let run_time: Vec<RunTimeOperand> =
        operands.iter().zip(module[id].operand_values()).map(describe).collect();
    let refined = module.refine(id, &run_time)?;
    let operand_types: Vec<&Type> = run_time.iter().map(|operand| &operand.ty).collect();
    let result_types: Vec<&Type> = refined.results.iter().collect();
    let mut context = OpContext {
        process,
        regions,
        id,
        operands,
        operand_types: &operand_types,
        result_types: &result_types,
    };
    check_sizes(&context)?;
    let results = context.regions.evaluator(true)(&refined.op, &mut context)?;
    for (value, &result) in results.iter().zip(&module[id].results) {
        let declared = module.type_of(result);
        if !value.conforms_to(declared) {
            let message = format!(
                "at run time, the result is a `{}`, which `{declared}` does not allow",
                value.run_time_type(declared)
            );
            return Err(
                Finding::invalid(rule::run::result_shape, message).at(module[result].type_span)
            );
        }
    }
    Ok(results)
}

fn describes_a_shape(tensor: &Tensor) -> bool {
    tensor.scalar().integer_range().is_some()
        && tensor.rank() <= 2
        && tensor.len() <= MAX_SHAPE_OPERAND
}

fn check_sizes(context: &OpContext) -> Result<()> {
    let tensors =
        context.result_types.iter().flat_map(|ty| ty.leaves()).filter_map(Type::as_tensor);
    for tensor in tensors.filter(|tensor| tensor.rank() > 0 && tensor.shape.is_static()) {
        context.process.run.check_memory(Layout::of_tensor(tensor)?.byte_count())?;
    }
    Ok(())
}
