//! Feeds, branches, loops, tuples and calls.

use dialect::ops::control::ControlOp;
use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{Block, TensorType, ValueId};
use spec::rule;

use crate::runtime::context::OpContext;
use crate::runtime::value::one;
use crate::{Result, Value, Values};

pub(super) fn evaluate(op: &ControlOp, context: &mut OpContext) -> Result<Values> {
    match op {
        ControlOp::Token => Ok(one(Value::Token)),
        ControlOp::Infeed => infeed(None, context),
        ControlOp::Outfeed => outfeed(None, context),
        ControlOp::If => branch(if context.tensor(0).is_true() { 0 } else { 1 }, context),
        ControlOp::Case => {
            let last = context.module()[context.id].regions.len() - 1;
            let index = usize::try_from(context.tensor(0).integer(0)).unwrap_or(last);
            branch(index.min(last), context)
        }
        ControlOp::While => repeat(context),
        ControlOp::Tuple => Ok(one(Value::Tuple(context.take_operands().into_iter().collect()))),
        ControlOp::GetTupleElement { index } => unpack(*index, context),
        ControlOp::OptimizationBarrier => Ok(context.take_operands()),
        ControlOp::Composite { decomposition } => {
            let arguments = context.take_operands();
            context.process.call(*decomposition, arguments)
        }
        ControlOp::CustomCall(call) => (context.process.run.custom_call)(call, context),
        ControlOp::AsyncStart => {
            let arguments = context.take_operands();
            Ok(one(Value::Future(context.run_region(0, arguments)?.into_iter().collect())))
        }
        ControlOp::AsyncDone => unpack(0, context),
        ControlOp::Return => Err(context.unsupported()),
    }
}

/// Fills the results before the token from the process's infeed.
pub(super) fn infeed(channel: Option<i64>, context: &mut OpContext) -> Result<Values> {
    let payload: Vec<&TensorType> =
        context.result_types.iter().filter_map(|ty| ty.as_tensor()).collect();
    let infeed = &mut *context.process.feeds.infeed;
    let tensors = match channel {
        Some(channel) => infeed.take_from(channel, &payload)?,
        None => infeed.take(&payload)?,
    };
    Ok(tensors.into_iter().map(Value::Tensor).chain([Value::Token]).collect())
}

/// Sends the operands before the token to the process's outfeed.
pub(super) fn outfeed(channel: Option<i64>, context: &mut OpContext) -> Result<Values> {
    for (value, declared) in context.operands.iter().zip(context.operand_types) {
        if let (Some(tensor), Some(ty)) =
            (value.as_tensor(), value.run_time_type(declared).as_tensor())
        {
            let outfeed = &mut *context.process.feeds.outfeed;
            match channel {
                Some(channel) => outfeed.send_on(channel, tensor, ty)?,
                None => outfeed.send(tensor, ty)?,
            }
        }
    }
    Ok(one(Value::Token))
}

fn branch(index: usize, context: &mut OpContext) -> Result<Values> {
    let (module, results) = (context.module(), context.run_region(index, Values::new())?);
    let declared = &module[context.id].results;
    if !same_types(module, returned(module, block(context, index)), declared) {
        require_types(module, &results, declared)?;
    }
    Ok(results)
}

fn repeat(context: &mut OpContext) -> Result<Values> {
    let (module, cond, body) = (context.module(), block(context, 0), block(context, 1));
    let op = &module[context.id];
    let is_uniform =
        [&cond.arguments[..], &body.arguments, &op.results].into_iter().all(|declared| {
            same_types(module, op.operand_values(), declared)
                && same_types(module, returned(module, body), declared)
        });
    let require = |state: &Values, declared| {
        if is_uniform { Ok(()) } else { require_types(module, state, declared) }
    };

    let mut state = context.take_operands();
    loop {
        require(&state, &cond.arguments)?;
        if !context.run_region(0, state.clone())?[0].tensor().is_true() {
            return require(&state, &op.results).map(|()| state);
        }
        require(&state, &body.arguments)?;
        state = context.run_region(1, state)?;
    }
}

fn unpack(index: usize, context: &mut OpContext) -> Result<Values> {
    let (Value::Tuple(parts) | Value::Future(parts)) = &context.operands[0] else {
        unreachable!("the verifier admits only a tuple or a future here")
    };
    let results = one(parts[index].clone());
    require_types(context.module(), &results, &context.module()[context.id].results)
        .map(|()| results)
}

fn block<'p>(context: &OpContext<'_, 'p>, region: usize) -> &'p Block {
    let module = context.module();
    module.entry_block(module[context.id].regions[region]).expect("a verified region has a block")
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
