//! Whether a NaN in a value may have been computed. IEEE 754 leaves the sign of such a NaN open, and a total order
//! shows it.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::{NumericClass, VerifiedModule};
use ir::{Element, OpId, ValueId};
use rustc_hash::FxHashSet;
use scalar::{Direction, Unary};

pub(super) const UNSURE_SIGN: &str = "a NaN without a sure sign is ordered";

/// Follows an operand of `user` back through the ops that only move elements.
pub(super) fn may_be_computed(module: &VerifiedModule, user: OpId, operand: usize) -> bool {
    let operands = |op: OpId| module[op].operand_values().map(move |value| (op, value));
    let returned = |op: OpId| {
        let ends = module.children(op).filter(|&it| module[it].name.ends_with("return"));
        ends.flat_map(operands)
    };
    let (mut pending, mut seen) =
        (Vec::from_iter(operands(user).nth(operand)), FxHashSet::default());
    while let Some((user, value)) = pending.pop() {
        let scalar = module.type_of(value).element().and_then(Element::storage);
        if scalar.is_some_and(|it| !it.part().is_float()) || !seen.insert(value) {
            continue;
        }
        let Some(op) = module.definer(value) else {
            let mut around = std::iter::successors(module.parent(user), |&op| module.parent(op));
            let Some(owner) = around.find(|&op| module.defined_by(op).any(|it| it == value)) else {
                continue;
            };
            match module[owner].name.as_str() {
                "func.func" => {
                    let calls =
                        module.walk(module.root()).filter(|&op| module.callee(op) == Some(owner));
                    pending.extend(calls.flat_map(operands));
                }
                _ => pending.extend(operands(owner).chain(returned(owner))),
            }
            continue;
        };
        match module.op(op) {
            Op::Elementwise(ElementwiseOp::Select) if replaces_nan(module, op) => {
                pending.extend(operands(op).nth(1))
            }
            Op::Elementwise(
                ElementwiseOp::Select
                | ElementwiseOp::Constant(_)
                | ElementwiseOp::BitcastConvert
                | ElementwiseOp::Unary(Unary::Negate | Unary::Abs),
            ) => pending.extend(operands(op)),
            Op::Elementwise(_) => return true,
            _ if let Some(callee) = module.callee(op) => pending.extend(returned(callee)),
            _ if matches!(
                module.numeric_class(op),
                NumericClass::Exact | NumericClass::Decision
            ) =>
            {
                pending.extend(operands(op).chain(returned(op)))
            }
            _ => return true,
        }
    }
    false
}

/// `select(x != x, y, x)`, as JAX has it before it sorts, also where a select in between replaces zeros.
fn replaces_nan(module: &VerifiedModule, select: OpId) -> bool {
    let operands = |op: OpId| Vec::from_iter(module[op].operand_values());
    let [predicate, _, otherwise] = operands(select)[..] else { return false };
    let tested =
        module.definer(predicate).and_then(|op| match (module.op(op), &operands(op)[..]) {
            (Op::Elementwise(ElementwiseOp::Compare(it)), &[x, y]) if x == y => {
                (it.direction == Direction::Ne && !it.total_order).then_some(x)
            }
            _ => None,
        });
    let passed_on = |value: ValueId| {
        let op = module.definer(value)?;
        matches!(module.op(op), Op::Elementwise(ElementwiseOp::Select)).then(|| operands(op)[2])
    };
    tested.is_some() && (tested == Some(otherwise) || tested == passed_on(otherwise))
}
