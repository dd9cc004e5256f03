//! One program in which each suspect stands by itself, with the operands that the back end showed as inputs.

use std::collections::HashSet;

use dialect::build::{Builder, Mapping};
use dialect::ops::Op;
use dialect::ops::layout::LayoutOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Settings, Value, Values};
use ir::{BlockId, OpId, Shape, TensorType, ValueId};
use judge::op_check::Suspect;

use super::piece::{Piece, is_small_constant};
use crate::Result;

pub(super) struct Alone {
    pub(super) piece: Piece,
    /// Each suspect that is in it, and its copy.
    pub(super) copies: Vec<(OpId, OpId)>,
}

#[derive(Default)]
struct Body {
    parameters: Vec<ValueId>,
    arguments: Values,
    ops: Vec<OpId>,
}

impl Alone {
    /// `None` if none of them can be cut out.
    pub(super) fn of(whole: &Piece, suspects: &[Suspect], settings: &Settings) -> Option<Alone> {
        let (module, entry) = (whole.executable.module(), whole.baseline.function);
        let (block, terminator) =
            (module.blocks(entry).next()?, module.children(entry).next_back()?);
        let (mut rewriter, mut body, mut copies) =
            (Rewriter::new(module), Body::default(), Vec::new());
        let fill = |builder: &mut Builder| {
            for Suspect { op, operands, .. } in suspects {
                if let Some(operands) = operands
                    && let Some(copy) = body.add(builder, block, (module, *op), operands)?
                {
                    copies.push((*op, copy));
                }
            }
            Ok(())
        };
        rewriter.before(terminator, fill).ok()?;
        copies.first()?;
        let results =
            Vec::from_iter(copies.iter().flat_map(|&(_, it)| rewriter[it].results.clone()));
        rewriter.set_body(entry, &body.parameters, &body.ops, &results).ok()?;
        rewriter.remove_unused_functions(entry).ok()?;
        let piece = Piece::run(rewriter.finish().ok()?, entry, (body.arguments, vec![]), settings);
        Some(Alone { piece: piece.ok()?, copies })
    }
}

impl Body {
    fn add(
        &mut self,
        builder: &mut Builder,
        block: BlockId,
        (module, op): (&VerifiedModule, OpId),
        operands: &[Value],
    ) -> Result<Option<OpId>> {
        let mut known: HashSet<ValueId> =
            module.walk(op).flat_map(|it| module.defined_by(it)).collect();
        let mut sources = Vec::new();
        for value in module.used_by(op).filter(|&value| known.insert(value)) {
            let shown = module[op].operand_values().position(|operand| operand == value);
            match (constant_ops(module, value), shown) {
                // A compiler treats an op otherwise if it knows an operand.
                (Some(ops), _) => sources.push((value, Err(ops))),
                (None, Some(index)) => sources.push((value, Ok(&operands[index]))),
                (None, None) => return Ok(None),
            }
        }
        let mut mapping = Mapping::default();
        for (value, source) in sources {
            match source {
                Ok(argument) => {
                    let ty = match (argument, module.type_of(value).as_tensor()) {
                        (Value::Tensor(tensor), Some(declared)) => TensorType::new(
                            Shape::of_sizes(tensor.shape()),
                            declared.element.clone(),
                        )
                        .into(),
                        _ => module.type_of(value).clone(),
                    };
                    let parameter = builder.argument(block, &ty)?;
                    mapping.insert(value, parameter);
                    self.parameters.push(parameter);
                    self.arguments.push(argument.clone());
                }
                Err(ops) => {
                    self.ops.extend(ops.into_iter().map(|op| builder.copy(op, &mut mapping)))
                }
            }
        }
        self.ops.push(builder.copy(op, &mut mapping));
        Ok(self.ops.last().copied())
    }
}

/// The small constant and the broadcasts that make a value, if that is all.
fn constant_ops(module: &VerifiedModule, mut value: ValueId) -> Option<Vec<OpId>> {
    let mut ops = Vec::new();
    loop {
        let op = module.definer(value)?;
        ops.insert(0, op);
        match (module.op(op), &module[op].operands[..]) {
            (Op::Layout(LayoutOp::Broadcast(_)), [only]) => value = only.value,
            _ => return is_small_constant(module, op).then_some(ops),
        }
    }
}
