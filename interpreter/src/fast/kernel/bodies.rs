//! Recognises the region bodies that kernels can stand in for.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{RegionId, ValueId};
use kernels::sort::FloatOrder;
use scalar::{Binary, Comparison, Direction, Number, Scalar};

use super::plain_scalar;
use crate::Tensor;

/// The op of a body that is `op(first, second)` on two values of type `scalar`.
pub(crate) fn binary_body(
    module: &VerifiedModule,
    region: RegionId,
    scalar: Scalar,
) -> Option<Binary> {
    use Binary::{Add, And, Maximum, Minimum, Multiply, Or, Xor};
    let body = Body::on_pairs(module, region, scalar, scalar)?;
    let (&ElementwiseOp::Binary(op), [a, b]) = body.definition(body.result)? else { return None };
    let commutes =
        matches!(op, Add | Multiply | Maximum | Minimum | And | Or | Xor) && !scalar.is_complex();
    (op.accepts(scalar) && (body.arguments == [a, b] || commutes && body.arguments == [b, a]))
        .then_some(op)
}

/// Whether a body on two values of type `scalar` returns the second.
pub(super) fn keeps_second(module: &VerifiedModule, region: RegionId, scalar: Scalar) -> bool {
    Body::on_pairs(module, region, scalar, scalar)
        .is_some_and(|body| body.result == body.arguments[1])
}

/// The direction of a body that is an IEEE comparison `first DIRECTION second` of two values of type `scalar`.
pub(super) fn selection(
    module: &VerifiedModule,
    region: RegionId,
    scalar: Scalar,
) -> Option<Direction> {
    let body = Body::on_pairs(module, region, scalar, Scalar::I1)?;
    let (direction, key) = body.comparison(body.result)?;
    (key.order == FloatOrder::Partial && !key.descending).then_some(direction)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SortKey {
    pub(super) operand: usize,
    pub(super) order: FloatOrder,
    pub(super) descending: bool,
}

/// The keys of a comparator that is `less(a) or (equal(a) and (less(b) or ...))`, where any `less` may be `greater`.
pub(super) fn sort_keys(module: &VerifiedModule, region: RegionId) -> Option<Vec<SortKey>> {
    let body = Body::new(module, region)?;
    let (mut keys, mut rest) = (Vec::new(), body.result);
    while let Some((ElementwiseOp::Binary(Binary::Or), [decides, ties])) = body.definition(rest) {
        let key = body.strict_comparison(decides)?;
        let (ElementwiseOp::Binary(Binary::And), [equal, next]) = body.definition(ties)? else {
            return None;
        };
        let (direction, same) = body.comparison(equal)?;
        if direction != Direction::Eq || (same.operand, same.order) != (key.operand, key.order) {
            return None;
        }
        keys.push(key);
        rest = next;
    }
    keys.push(body.strict_comparison(rest)?);
    Some(keys)
}

/// A region of elementwise ops, which have no effects, with one result.
struct Body<'m> {
    module: &'m VerifiedModule,
    arguments: &'m [ValueId],
    result: ValueId,
}

impl<'m> Body<'m> {
    fn new(module: &'m VerifiedModule, region: RegionId) -> Option<Self> {
        let block = module.entry_block(region)?;
        let (&last, ops) = block.ops.split_last()?;
        let [result] = module[last].operands[..] else { return None };
        let is_pure = ops.iter().all(|&op| matches!(module.op(op), Op::Elementwise(_)));
        let is_plain = block.arguments.iter().all(|&argument| {
            let ty = module.type_of(argument);
            plain_scalar(ty).is_some() && ty.as_tensor().is_some_and(|tensor| tensor.rank() == 0)
        });
        (is_pure && is_plain).then_some(Self {
            module,
            arguments: &block.arguments,
            result: result.value,
        })
    }

    /// A body that takes two values of type `scalar` and returns a `result`.
    fn on_pairs(
        module: &'m VerifiedModule,
        region: RegionId,
        scalar: Scalar,
        result: Scalar,
    ) -> Option<Self> {
        let body = Self::new(module, region)?;
        let types = body
            .arguments
            .iter()
            .chain([&body.result])
            .map(|&value| plain_scalar(module.type_of(value)));
        types.eq([scalar, scalar, result].map(Some)).then_some(body)
    }

    /// The elementwise op that gives `value`, if it has `N` operands.
    fn definition<const N: usize>(
        &self,
        value: ValueId,
    ) -> Option<(&'m ElementwiseOp, [ValueId; N])> {
        let id = self.module.definer(value)?;
        let Op::Elementwise(op) = self.module.op(id) else { return None };
        Some((op, self.module[id].operand_values().collect::<Vec<_>>().try_into().ok()?))
    }

    fn strict_comparison(&self, value: ValueId) -> Option<SortKey> {
        match self.comparison(value)? {
            (Direction::Lt, key) => Some(key),
            (Direction::Gt, key) => Some(SortKey { descending: !key.descending, ..key }),
            _ => None,
        }
    }

    /// A comparison of the two arguments of one input. The key is descending if the second comes first.
    fn comparison(&self, value: ValueId) -> Option<(Direction, SortKey)> {
        let (ElementwiseOp::Compare(comparison), [a, b]) = self.definition(value)? else {
            return None;
        };
        let (sides, order) =
            match (self.made_uniform(a), self.made_uniform(b), comparison.total_order) {
                (Some(a), Some(b), true) => ([a, b], FloatOrder::NanLast),
                (_, _, true) => ([a, b], FloatOrder::Total),
                (_, _, false) => ([a, b], FloatOrder::Partial),
            };
        let [a, b] = sides.map(|side| self.arguments.iter().position(|&argument| argument == side));
        let (a, b) = (a?, b?);
        (a ^ 1 == b)
            .then_some((comparison.direction, SortKey { operand: a / 2, order, descending: a > b }))
    }

    /// The `x` of `select(x != x, NaN, select(x == 0, 0, x))`, with which JAX makes all zeros and all NaNs alike.
    fn made_uniform(&self, value: ValueId) -> Option<ValueId> {
        let (ElementwiseOp::Select, [is_nan, nan, number]) = self.definition(value)? else {
            return None;
        };
        let (ElementwiseOp::Select, [is_zero, zero, x]) = self.definition(number)? else {
            return None;
        };
        let compared = |value: ValueId, direction: Direction| match self.definition::<2>(value)? {
            (&ElementwiseOp::Compare(found), [first, other])
                if found == Comparison { direction, total_order: false } =>
            {
                (first == x).then_some(other)
            }
            _ => None,
        };
        let matches = compared(is_nan, Direction::Ne)? == x
            && self.float(nan).is_some_and(|nan| nan.is_nan() && nan.is_sign_positive())
            && self.float(compared(is_zero, Direction::Eq)?)? == 0.0
            && self.float(zero)? == 0.0;
        matches.then_some(x)
    }

    fn float(&self, value: ValueId) -> Option<f64> {
        let (ElementwiseOp::Constant(elements), []) = self.definition(value)? else { return None };
        match Tensor::from_elements(elements)?.numbers().next()? {
            Number::Float(float) => Some(float),
            _ => None,
        }
    }
}
