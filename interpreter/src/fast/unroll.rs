//! Finds the loops that are better written out: a few trips of elementwise ops on large tensors, as in JAX's random
//! numbers. All their trips then fuse into one pass.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::layout::LayoutOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, RegionId, ValueId};
use scalar::{Binary, Direction};

use super::builder::{Builder, is_runnable};
use super::operand::Operand;
use crate::Tensor;

const MAX_TRIPS: i128 = 8;
const MAX_BODY_OPS: usize = 256;
/// A loop over smaller tensors is cheaper than the longer plan.
const LEAST_ELEMENTS: usize = 256;

impl Builder<'_> {
    /// How often the body of the `while` runs, if that is known and the loop should be written out.
    pub(super) fn unrolled_trips(&self, id: OpId, operands: &[Operand]) -> Option<usize> {
        let module = self.module;
        let [cond, body] = module[id].regions[..] else { return None };
        operands
            .iter()
            .find(|it| it.window.as_ref().is_some_and(|it| it.count() >= LEAST_ELEMENTS))?;
        let (ElementwiseOp::Compare(test), [counter, limit]) =
            binary_definition(module, module.returned_by(cond)[0])?
        else {
            return None;
        };
        let position = module.entry_block(cond)?.arguments.iter().position(|&it| it == counter)?;
        let (ElementwiseOp::Binary(Binary::Add), [counter, step]) =
            binary_definition(module, module.returned_by(body)[position])?
        else {
            return None;
        };
        let start = self.known_element(&operands[position])?;
        let trips = integer(module, limit)?
            - operands[position].window().scalar.read(start).as_integer()?;
        let counts_up = test.direction == Direction::Lt
            && counter == module.entry_block(body)?.arguments[position]
            && integer(module, step)? == 1;
        let mut room = MAX_BODY_OPS;
        let fuses = [cond, body].iter().all(|&region| is_elementwise(module, region, &mut room));
        (counts_up && fuses && (1..=MAX_TRIPS).contains(&trips)).then_some(trips as usize)
    }
}

fn binary_definition(
    module: &VerifiedModule,
    value: ValueId,
) -> Option<(&ElementwiseOp, [ValueId; 2])> {
    let id = module.definer(value)?;
    let (Op::Elementwise(op), [a, b]) = (module.op(id), &module[id].operands[..]) else {
        return None;
    };
    Some((op, [a.value, b.value]))
}

fn integer(module: &VerifiedModule, value: ValueId) -> Option<i128> {
    let Op::Elementwise(ElementwiseOp::Constant(elements)) = module.op(module.definer(value)?)
    else {
        return None;
    };
    elements.ty.element.as_scalar().filter(|scalar| scalar.is_integer())?;
    Tensor::from_elements(elements)?.numbers().next()?.as_integer()
}

/// Whether the region and its callees have only elementwise ops and views, and no more than there is `room` for.
pub(super) fn is_elementwise(module: &VerifiedModule, region: RegionId, room: &mut usize) -> bool {
    let block = module.entry_block(region).filter(|_| is_runnable(module, region));
    let Some((_, ops)) = block.and_then(|block| block.ops.split_last()) else { return false };
    let Some(left) = room.checked_sub(ops.len() + 1) else { return false };
    *room = left;
    ops.iter().all(|&id| match module.op(id) {
        Op::Function(FunctionOp::Call { callee }) => {
            is_elementwise(module, module[*callee].regions[0], room)
        }
        Op::Elementwise(_)
        | Op::Layout(LayoutOp::Broadcast(_) | LayoutOp::Reshape | LayoutOp::Slice(_)) => true,
        _ => false,
    })
}
