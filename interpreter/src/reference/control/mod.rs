//! Feeds, branches, loops, tuples and calls.

use dialect::ops::control::ControlOp;
use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{Block, TensorType, ValueId};
use spec::rule;

use super::Step;
use crate::runtime::value::one;
use crate::{Result, Value, Values, custom_call};

pub(super) fn evaluate(op: &ControlOp, step: &mut Step) -> Result<Values> {
    match op {
        ControlOp::Token => Ok(one(Value::Token)),
        ControlOp::Infeed => infeed(step),
        ControlOp::Outfeed => outfeed(step),
        ControlOp::If => branch(if step.tensor(0).is_true() { 0 } else { 1 }, step),
        ControlOp::Case => {
            let last = step.module()[step.id].regions.len() - 1;
            let index = usize::try_from(step.tensor(0).integer(0)).unwrap_or(last);
            branch(index.min(last), step)
        }
        ControlOp::While => repeat(step),
        ControlOp::Tuple => Ok(one(Value::Tuple(step.take_operands().into_iter().collect()))),
        ControlOp::GetTupleElement { index } => unpack(*index, step),
        ControlOp::OptimizationBarrier => Ok(step.take_operands()),
        ControlOp::Composite { decomposition } => {
            let arguments = step.take_operands();
            step.process.call(*decomposition, arguments)
        }
        ControlOp::CustomCall(call) => custom_call::evaluate(call, step),
        ControlOp::AsyncStart => {
            let arguments = step.take_operands();
            Ok(one(Value::Future(step.run_region(0, arguments)?.into_iter().collect())))
        }
        ControlOp::AsyncDone => unpack(0, step),
        ControlOp::Return => Err(step.unsupported()),
    }
}

/// Fills the results before the token from the process's infeed.
pub(super) fn infeed(step: &mut Step) -> Result<Values> {
    let payload: Vec<&TensorType> =
        step.result_types.iter().filter_map(|ty| ty.as_tensor()).collect();
    let tensors = step.process.feeds.infeed.take(&payload)?;
    Ok(tensors.into_iter().map(Value::Tensor).chain([Value::Token]).collect())
}

/// Sends the operands before the token to the process's outfeed.
pub(super) fn outfeed(step: &mut Step) -> Result<Values> {
    for (value, declared) in step.operands.iter().zip(step.operand_types) {
        if let (Some(tensor), Some(ty)) =
            (value.as_tensor(), value.run_time_type(declared).as_tensor())
        {
            step.process.feeds.outfeed.send(tensor, ty)?;
        }
    }
    Ok(one(Value::Token))
}

fn branch(index: usize, step: &mut Step) -> Result<Values> {
    let (module, results) = (step.module(), step.run_region(index, Values::new())?);
    let declared = &module[step.id].results;
    if !same_types(module, returned(module, block(step, index)), declared) {
        require_types(module, &results, declared)?;
    }
    Ok(results)
}

fn repeat(step: &mut Step) -> Result<Values> {
    let (module, cond, body) = (step.module(), block(step, 0), block(step, 1));
    let op = &module[step.id];
    let is_uniform =
        [&cond.arguments[..], &body.arguments, &op.results].into_iter().all(|declared| {
            same_types(module, op.operand_values(), declared)
                && same_types(module, returned(module, body), declared)
        });
    let require = |state: &Values, declared| {
        if is_uniform { Ok(()) } else { require_types(module, state, declared) }
    };

    let mut state = step.take_operands();
    loop {
        require(&state, &cond.arguments)?;
        if !step.run_region(0, state.clone())?[0].tensor().is_true() {
            return require(&state, &op.results).map(|()| state);
        }
        require(&state, &body.arguments)?;
        state = step.run_region(1, state)?;
    }
}

fn unpack(index: usize, step: &mut Step) -> Result<Values> {
    let (Value::Tuple(parts) | Value::Future(parts)) = &step.operands[0] else {
        unreachable!("the verifier admits only a tuple or a future here")
    };
    let results = one(parts[index].clone());
    require_types(step.module(), &results, &step.module()[step.id].results).map(|()| results)
}

fn block<'p>(step: &Step<'_, 'p>, region: usize) -> &'p Block {
    let module = step.module();
    module.entry_block(module[step.id].regions[region]).expect("a verified region has a block")
}

fn returned<'m>(module: &'m VerifiedModule, block: &Block) -> impl Iterator<Item = ValueId> + 'm {
    module[*block.ops.last().expect("a verified block has a terminator")].operand_values()
}

fn same_types(
    module: &VerifiedModule,
    from: impl Iterator<Item = ValueId>,
    to: &[ValueId],
) -> bool {
    from.zip(to).all(|(from, &to)| module[from].ty == module[to].ty)
}

/// A value that was declared with a dynamic size may turn out not to fit the static one that it flows into.
pub(crate) fn require_types(
    module: &VerifiedModule,
    values: &[Value],
    declared: &[ValueId],
) -> Result<()> {
    for (value, &id) in values.iter().zip(declared) {
        let ty = module.type_of(id);
        if !value.conforms_to(ty) {
            let found = value.run_time_type(ty);
            let message =
                format!("at run time, this value is a `{found}`, which `{ty}` does not allow");
            return Err(Finding::invalid(rule::run::result_shape, message).at(module[id].type_span));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::run;

    #[test]
    fn a_dynamic_value_must_fit_the_static_type_that_it_flows_into() {
        for op in [
            r#""stablehlo.if"(%yes) ({ stablehlo.return %two : tensor<?xi32> },
                 { stablehlo.return %two : tensor<?xi32> }) : (tensor<i1>) -> tensor<3xi32>"#,
            "stablehlo.while(%state = %three) : tensor<3xi32> cond { stablehlo.return %yes : tensor<i1> }
               do { stablehlo.return %two : tensor<?xi32> }",
            "stablehlo.get_tuple_element %packed[0] : (tuple<tensor<?xi32>>) -> tensor<3xi32>",
        ] {
            let fault = run(&format!(
                "func.func @main() {{
                   %yes = stablehlo.constant dense<true> : tensor<i1>
                   %three = stablehlo.constant dense<0> : tensor<3xi32>
                   %pair = stablehlo.constant dense<0> : tensor<2xi32>
                   %two = stablehlo.convert %pair : (tensor<2xi32>) -> tensor<?xi32>
                   %packed = stablehlo.tuple %two : tuple<tensor<?xi32>>
                   %result = {op}
                   return
                 }}"
            ));
            assert_eq!(fault.unwrap_err().rule.to_string(), "run.result_shape", "{op}");
        }
    }
}
