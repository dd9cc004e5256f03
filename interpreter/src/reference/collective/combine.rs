//! Folds one tensor from each member of a group with the op's region.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, ValueId};
use scalar::Binary;
use smallvec::smallvec;

use crate::reference::elementwise::binary;
use crate::reference::quantized::promote;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

/// `inputs` are operand `index` of each member, or equal parts of it.
pub(super) fn combine(inputs: &[&Tensor], index: usize, context: &mut OpContext) -> Result<Tensor> {
    let module = context.module();
    let body =
        module.entry_block(module[context.id].regions[0]).expect("a verified region has a block");
    let [total_type, next_type] = [0, 1].map(|argument| {
        module.type_of(body.arguments[argument]).element().expect("a reducer takes tensors")
    });
    let from = context.operand_element(index);

    let function = plain_function(module, context.id).filter(|function| {
        total_type == next_type
            && total_type.as_scalar().is_some_and(|scalar| function.accepts(scalar))
    });
    let mut total = promote(inputs[0], from, total_type)?;
    for input in &inputs[1..] {
        let next = promote(input, from, next_type)?;
        if let Some(function) = function {
            total = binary(function, &total, &next);
            continue;
        }
        for position in 0..total.len() {
            let pair = smallvec![total.element(position).into(), next.element(position).into()];
            total.set_element(position, context.run_region(0, pair)?[0].tensor());
        }
    }
    Ok(total)
}

/// The function that the region applies to its two arguments, if it does nothing else. It can then take whole tensors.
pub(crate) fn plain_function(module: &VerifiedModule, op: OpId) -> Option<Binary> {
    let body = module.entry_block(module[op].regions[0])?;
    let (&first, rest) = body.ops.split_first()?;
    let Op::Elementwise(ElementwiseOp::Binary(function)) = module.op(first) else { return None };
    let mut value: ValueId = module[first].results[0];
    for (position, &id) in rest.iter().enumerate() {
        let hands_on = position + 1 == rest.len()
            || matches!(module.op(id), Op::Sharding(ShardingOp::Identity));
        if !hands_on || !module[id].operand_values().eq([value]) {
            return None;
        }
        value = module[id].results.first().copied().unwrap_or(value);
    }
    module[first].operand_values().eq(body.arguments.iter().copied()).then_some(*function)
}
