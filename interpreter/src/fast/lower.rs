//! From elementwise and layout ops to views and nodes.

use dialect::ops::Op;
use dialect::ops::chlo::ChloOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::layout::{Kept, LayoutOp};
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use ir::{Elements, OpId, Type};
use smallvec::smallvec;

use super::builder::{Builder, Operands, plain_layout};
use super::kernel;
use super::movement::Movement;
use super::operand::{Operand, Window};
use super::plan::{Member, Work};
use super::registers::Function;
use crate::custom_call::{function_of, noise_of};
use crate::{Layout, Tensor};

/// A slice this many times smaller than its variable is copied. That costs little, and lets the variable die, or be
/// updated in place.
const SMALL_SLICE: usize = 16;

/// An op with its declared types, or with those of a run.
pub(super) struct Typed<'a> {
    pub(super) id: OpId,
    pub(super) op: &'a Op,
    pub(super) operand_types: &'a [&'a Type],
    pub(super) result_types: &'a [&'a Type],
}

impl Typed<'_> {
    pub(super) fn kernel(&self, module: &VerifiedModule) -> Option<kernel::Kernel> {
        let kernel = kernel::Kernel::select(
            module,
            self.id,
            self.op,
            self.operand_types,
            self.result_types,
        )?;
        self.operand_types
            .iter()
            .chain(self.result_types)
            .all(|ty| plain_layout(ty).is_some())
            .then_some(kernel)
    }
}

impl Builder<'_> {
    /// `None` leaves the op to a kernel of its own or the reference engine.
    pub(super) fn lower(&mut self, op: &Typed, operands: &[Operand]) -> Option<Operands> {
        if let Some(results) = self.expand(op, operands) {
            return Some(results);
        }
        if operands.iter().any(|operand| operand.window.is_none()) {
            return None;
        }
        let results: smallvec::SmallVec<[Layout; 1]> =
            op.result_types.iter().map(|ty| plain_layout(ty)).collect::<Option<_>>()?;
        match op.op {
            Op::Elementwise(function) => {
                Some(smallvec![self.elementwise(op.id, function, operands, results.first()?)?])
            }
            Op::Chlo(ChloOp::Broadcast(broadcast)) => {
                let result = results.first()?;
                let stretched: Operands = (operands.iter().zip(&broadcast.dimensions))
                    .map(|(it, dimensions)| {
                        it.through(it.window().broadcast(dimensions, &result.shape))
                    })
                    .collect();
                Some(smallvec![self.elementwise(op.id, &broadcast.op, &stretched, result)?])
            }
            Op::Chlo(ChloOp::ConstantLike(number)) => {
                let result = results.first()?;
                Some(smallvec![self.splat(Tensor::from_number(result.scalar, *number), result)])
            }
            Op::Control(ControlOp::CustomCall(call)) if op.operand_types == op.result_types => {
                let [result] = &results[..] else { return None };
                if let Some(function) = function_of(&call.target) {
                    let function = ElementwiseOp::Unary(function);
                    return Some(smallvec![self.elementwise(op.id, &function, operands, result)?]);
                }
                let function = Function::noise(noise_of(call)?, result.scalar)?;
                Some(smallvec![self.map(op.id, function, operands, result)])
            }
            Op::Layout(layout) => {
                Some(smallvec![self.layout(op.id, layout, operands, results.first()?)?])
            }
            Op::Reduction(ReductionOp::Reduce(reduce)) => {
                self.reduce(op.id, &reduce.dimensions, operands, &results)
            }
            _ => None,
        }
    }

    pub(super) fn elementwise(
        &mut self,
        id: OpId,
        op: &ElementwiseOp,
        operands: &[Operand],
        result: &Layout,
    ) -> Option<Operand> {
        let source = operands.first().map(Operand::window);
        let view = |window: Window| Some(operands[0].through(window));
        match (op, source) {
            (ElementwiseOp::Constant(elements), _) => self.literal(elements, result),
            (ElementwiseOp::Iota { dimension }, _) => Some(self.iota(id, *dimension, result)),
            (ElementwiseOp::Real, Some(source)) if source.scalar.is_complex() => {
                view(source.part(0))
            }
            (ElementwiseOp::Imag, Some(source)) if source.scalar.is_complex() => {
                view(source.part(1))
            }
            (ElementwiseOp::Real, _) => Some(operands[0].clone()),
            (ElementwiseOp::BitcastConvert, Some(source))
                if source.scalar.bits() == result.scalar.bits() && result.scalar.bits() >= 8 =>
            {
                view(Window { scalar: result.scalar, ..source.clone() })
            }
            (ElementwiseOp::BitcastConvert, Some(source))
                if source.scalar.bits().min(result.scalar.bits()) >= 8 =>
            {
                Some(self.movement(id, Movement::Copy, operands, result))
            }
            _ => {
                let function = Function::of(
                    op,
                    &operands.iter().map(|operand| operand.window().scalar).collect::<Vec<_>>(),
                    result.scalar,
                )?;
                let known = self.known_result(op, &function, operands, result);
                Some(known.unwrap_or_else(|| self.map(id, function, operands, result)))
            }
        }
    }

    pub(super) fn map(
        &mut self,
        id: OpId,
        function: Function,
        operands: &[Operand],
        result: &Layout,
    ) -> Operand {
        let prepare = |operand: &Operand| match operand.window() {
            window if window.shape.is_empty() => {
                operand.through(window.broadcast(&[], &result.shape))
            }
            _ => self.readable(id, operand),
        };
        let operands = operands.iter().map(prepare).collect();
        self.add_one(id, Work::Member(Member::Map(function), result.clone()), operands, result)
    }

    /// The operand in a form that is cheap to read in row-major order.
    pub(super) fn readable(&mut self, id: OpId, operand: &Operand) -> Operand {
        if operand.window().is_scattered() { self.copy(id, operand) } else { operand.clone() }
    }

    pub(super) fn copy(&mut self, id: OpId, operand: &Operand) -> Operand {
        self.movement(id, Movement::Copy, std::slice::from_ref(operand), &operand.window().layout())
    }

    fn movement(
        &mut self,
        id: OpId,
        movement: Movement,
        operands: &[Operand],
        result: &Layout,
    ) -> Operand {
        self.add_one(id, Work::Move(movement, result.clone()), operands.to_vec(), result)
    }

    pub(super) fn add_one(
        &mut self,
        id: OpId,
        work: Work,
        operands: Vec<Operand>,
        result: &Layout,
    ) -> Operand {
        self.add(id, work, operands, std::slice::from_ref(result)).swap_remove(0)
    }

    fn literal(&mut self, elements: &Elements, result: &Layout) -> Option<Operand> {
        if elements.ty.element.as_scalar() != Some(result.scalar) {
            return None;
        }
        if !elements.is_splat() {
            return Some(self.constant(Tensor::from_elements(elements)?));
        }
        Some(self.splat(Tensor::from_bytes(result.scalar, &[], elements.bytes()?), result))
    }

    pub(super) fn splat(&mut self, element: Tensor, result: &Layout) -> Operand {
        let element = self.constant(element);
        element.through(element.window().broadcast(&[], &result.shape))
    }

    fn iota(&mut self, id: OpId, dimension: usize, result: &Layout) -> Operand {
        let line = self.movement(
            id,
            Movement::Iota,
            &[],
            &Layout { scalar: result.scalar, shape: smallvec![result.shape[dimension]] },
        );
        self.vars[line.var.0].is_iota = Some(result.scalar);
        line.through(line.window().broadcast(&[dimension], &result.shape))
    }

    /// Padding at the ends of one dimension is a concatenation, which a fusion can read in place.
    fn pad(
        &mut self,
        id: OpId,
        kept: Option<Vec<Kept>>,
        operands: &[Operand],
        result: &Layout,
    ) -> Operand {
        let padded = (kept.iter().flatten().zip(&result.shape).enumerate())
            .filter(|(_, (kept, size))| kept.count < **size);
        let (Some(all), &[(dimension, (&Kept { target, count, stride: 1, .. }, &size))]) =
            (&kept, &padded.collect::<Vec<_>>()[..])
        else {
            return self.movement(id, Movement::Pad(kept), operands, result);
        };
        let padding = |size: usize| {
            let mut shape = result.shape.clone();
            shape[dimension] = size;
            (size > 0).then(|| operands[1].through(operands[1].window().broadcast(&[], &shape)))
        };
        let middle = operands[0].through(operands[0].window().kept(all));
        let parts = [padding(target), Some(middle), padding(size - target - count)];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        self.movement(id, Movement::Concatenate { dimension }, &parts, result)
    }

    fn layout(
        &mut self,
        id: OpId,
        op: &LayoutOp,
        operands: &[Operand],
        result: &Layout,
    ) -> Option<Operand> {
        let (operand, shape) = (operands.first()?, &result.shape[..]);
        let source = operand.window();
        Some(match op {
            LayoutOp::DynamicIota { dimension } => self.iota(id, *dimension, result),
            _ if source.scalar != result.scalar => return None,
            LayoutOp::Transpose(op) => operand.through(source.select(&op.permutation)),
            LayoutOp::Broadcast(op) => operand.through(source.broadcast(&op.dimensions, shape)),
            LayoutOp::Reverse(op) => operand.through(source.reverse(&op.dimensions)),
            LayoutOp::Reshape => match source.reshape(shape) {
                Some(window) => operand.through(window),
                None => Operand::dense(self.copy(id, operand).var, Some(result)),
            },
            LayoutOp::Slice(op) => {
                let slice = operand.through(source.slice(&op.starts, &op.strides, shape));
                if result.byte_count() <= source.var_bytes / SMALL_SLICE {
                    self.copy(id, &slice)
                } else {
                    slice
                }
            }
            LayoutOp::Concatenate(op) => self.movement(
                id,
                Movement::Concatenate { dimension: op.dimension },
                operands,
                result,
            ),
            LayoutOp::Pad(op) => {
                self.pad(id, op.kept(&source.shape, shape), &operands[..2], result)
            }
            LayoutOp::DynamicSlice => self.movement(id, Movement::DynamicSlice, operands, result),
            LayoutOp::DynamicUpdateSlice => {
                self.movement(id, Movement::UpdateSlice, operands, result)
            }
            _ => return None,
        })
    }
}
