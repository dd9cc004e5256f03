//! Elementwise ops: folded if their operands are known, as instructions if there are any, and else by their kernels.

use cranelift_codegen::ir::Type;
use dialect::ops::elementwise::ElementwiseOp;
use ir::{Elements, OpId};
use rustc_hash::FxHashMap;
use scalar::{Number, Scalar};

use super::elements::{
    Element, are_known, are_lanes, is_uniform, machine_type, pack_cheaply, vector_type,
};
use super::emitter::Emitter;
use super::memory::{Held, LEAST_VECTORIZED, Source, is_small};
use super::operation::{Nans, Operation};
use super::program::Origin;
use super::steps::Task;
use crate::fast::operand::Window;
use crate::fast::registers::Function;
use crate::{Layout, Tensor};

impl Emitter<'_> {
    pub(super) fn elementwise(
        &mut self,
        id: OpId,
        op: &ElementwiseOp,
        operands: &[Held],
        result: &Layout,
    ) -> Option<Held> {
        let scalars: Vec<Scalar> = operands.iter().map(|operand| operand.window.scalar).collect();
        match (op, operands) {
            (ElementwiseOp::Constant(elements), _) => self.literal(elements, result),
            (&ElementwiseOp::Iota { dimension }, _) => {
                let shape = [result.shape[dimension]];
                self.buffers.admit(&Layout::new(result.scalar, &shape).ok()?)?;
                let line = Tensor::from_numbers(result.scalar, &shape, (0..).map(Number::Integer));
                let line = self.known(line);
                Some(line.through(line.window.broadcast(&[dimension], &result.shape)))
            }
            (ElementwiseOp::Real | ElementwiseOp::Imag, [z]) if scalars[0].is_complex() => {
                Some(z.through(z.window.part(usize::from(matches!(op, ElementwiseOp::Imag)))))
            }
            (ElementwiseOp::Complex, _)
                if operands.iter().all(|it| it.window.shape == result.shape) =>
            {
                let z = self.allocate(result)?;
                let mut parts = operands.iter().enumerate();
                parts.try_for_each(|(at, part)| self.store(part, &z.through(z.window.part(at))))?;
                Some(z)
            }
            (ElementwiseOp::BitcastConvert, [operand])
                if scalars[0].bits() >= 8 && result.scalar.bits() >= 8 =>
            {
                self.reinterpret(operand, result)
            }
            _ => match Function::of(op, &scalars, result.scalar) {
                Some(function) => self.map(Some(op), function, operands, result.scalar),
                None => self.escape(id, operands, std::slice::from_ref(result))?.pop(),
            },
        }
    }

    pub(super) fn literal(&mut self, elements: &Elements, result: &Layout) -> Option<Held> {
        if elements.ty.element.as_scalar() != Some(result.scalar) {
            return None;
        }
        if !elements.is_splat() {
            return Some(self.known(Tensor::from_elements(elements)?));
        }
        let element = self.known(Tensor::from_bytes(result.scalar, &[], elements.bytes()?));
        Some(element.through(element.window.broadcast(&[], &result.shape)))
    }

    fn known(&mut self, tensor: Tensor) -> Held {
        let layout = Layout { scalar: tensor.scalar(), shape: tensor.shape().into() };
        if !is_small(&layout) {
            return self.port(Origin::Constant(tensor), &layout, false);
        }
        let elements = tensor.bytes().chunks_exact(layout.scalar.size()).map(Element::from_bytes);
        Held::new(layout.scalar, &layout.shape, &elements.collect::<Vec<_>>())
    }

    fn reinterpret(&mut self, operand: &Held, result: &Layout) -> Option<Held> {
        let (from, scalar) = (operand.window.scalar, result.scalar);
        let view = |held: &Held| held.through(Window { scalar, ..held.window.clone() });
        match &operand.source {
            _ if from.size() != scalar.size() || from.is_complex() != scalar.is_complex() => {
                // A new buffer is aligned for any type.
                Some(self.copy(operand)?.reinterpreted(scalar, &result.shape))
            }
            Source::Memory { .. } => Some(view(operand)),
            Source::Elements(elements) => {
                let (exact, mut done) = (self.exact(elements), FxHashMap::default());
                let cast =
                    |element: Element| match (element, element.in_vector(), vector_type(scalar)) {
                        (Element::Known(_), ..) => element,
                        (_, Some((vector, lane)), Some(ty)) => {
                            let value =
                                *done.entry(vector).or_insert_with(|| self.bitcast(ty, vector));
                            Element::Computed { value, lane: Some(lane), is_raw: false }
                        }
                        _ => {
                            let value = self.scalar(machine_type(from), element);
                            Element::of(self.bitcast(machine_type(scalar), value))
                        }
                    };
                let source = Source::Elements(exact.into_iter().map(cast).collect());
                Some(Held { source, ..view(operand) })
            }
        }
    }

    pub(super) fn converted(&mut self, held: &Held, scalar: Scalar) -> Option<Held> {
        if held.window.scalar == scalar {
            return Some(held.clone());
        }
        let function = Function::of(&ElementwiseOp::Convert, &[held.window.scalar], scalar)?;
        self.map(Some(&ElementwiseOp::Convert), function, std::slice::from_ref(held), scalar)
    }

    /// `function` is the kernel of `op`. An operand of rank 0 stands for all elements.
    pub(super) fn map(
        &mut self,
        op: Option<&ElementwiseOp>,
        function: Function,
        operands: &[Held],
        scalar: Scalar,
    ) -> Option<Held> {
        let shape = &operands.iter().max_by_key(|it| it.window.shape.len())?.window.shape;
        let first = |held: &Held| held.through(held.window.select(&[]));
        if !shape.is_empty() && operands.iter().all(Held::is_splat) {
            let firsts: Vec<Held> = operands.iter().map(first).collect();
            return Some(self.map(op, function, &firsts, scalar)?.spread(shape));
        }
        let layout = Layout { scalar, shape: shape.clone() };
        if is_small(&layout) && operands.iter().all(Held::is_small) {
            let scalars: Vec<Scalar> = operands.iter().map(|it| it.window.scalar).collect();
            let operation = op.and_then(|op| Operation::of(op, &scalars, scalar));
            let is_in_registers = |held: &Held| matches!(held.source, Source::Elements(_));
            if operation.is_some() || operands.iter().all(is_in_registers) {
                let list = |it: &Held| self.elements(&it.spread(shape));
                let lists: Vec<Vec<Element>> = operands.iter().map(list).collect::<Option<_>>()?;
                if lists.iter().all(|list| are_known(list)) {
                    return Some(self.known(folded(function, &scalars, &lists, &layout)));
                }
                if let Some(operation) = operation {
                    return Some(Held::new(scalar, shape, &self.apply(&operation, lists)));
                }
            }
        }
        let read =
            |held: &Held| self.dense(&if held.is_splat() { first(held) } else { held.clone() });
        let reads: Vec<Held> = operands.iter().map(read).collect::<Option<_>>()?;
        let result = self.allocate(&layout)?;
        self.step(Task::Map(function), &reads, std::slice::from_ref(&result))?;
        self.settled(&result)
    }

    /// `lists` has the elements of each operand.
    fn apply(&mut self, operation: &Operation, mut lists: Vec<Vec<Element>>) -> Vec<Element> {
        let floats = || lists.iter().zip(operation.takes).filter(|(_, it)| it.is_float());
        let may_be_raw = |scalar: Scalar, element: &Element| match element.known() {
            Some(bits) => !scalar.read(&bits.to_le_bytes()).parts().0.is_nan(),
            None => element.is_raw(),
        };
        let stays_raw = match operation.nans() {
            Nans::Ignored => true,
            Nans::Passed => {
                floats().all(|(list, &scalar)| list.iter().all(|it| may_be_raw(scalar, it)))
            }
            Nans::Seen => false,
        };
        if !stays_raw {
            lists = lists.iter().map(|list| self.exact(list)).collect();
        }
        let is_raw = stays_raw && machine_type(operation.gives).is_float();
        let (count, mut results) = (lists[0].len(), Vec::new());
        let vector = operation.vector_type().filter(|_| count >= LEAST_VECTORIZED);
        // A broadcast repeats its operands, and with them their results.
        let mut done = FxHashMap::default();
        while results.len() < count {
            let start = results.len();
            let parts = |ty: Type| -> Option<Vec<&[Element]>> {
                lists.iter().map(|list| list[start..].get(..ty.lane_count() as usize)).collect()
            };
            let vector = vector.and_then(|ty| Some((ty, parts(ty)?)));
            let vector = vector.filter(|(_, parts)| pays_as_vector(operation, parts));
            let (ty, parts) = match vector {
                Some((ty, parts)) => (Some(ty), parts),
                None => (None, lists.iter().map(|list| &list[start..=start]).collect()),
            };
            let value =
                *done.entry(parts.clone()).or_insert_with(|| self.compute(operation, ty, &parts));
            results.extend(self.unpack(value, is_raw));
        }
        results
    }
}

fn pays_as_vector(operation: &Operation, parts: &[&[Element]]) -> bool {
    let fits = |(part, scalar): (&&[Element], &Scalar)| {
        !scalar.is_boolean() || are_lanes(part) || is_uniform(part)
    };
    let mut varied = parts.iter().filter(|part| !is_uniform(part));
    parts.iter().zip(operation.takes).all(fits)
        && operation.suits_vectors(parts)
        && varied.clone().next().is_some()
        && (varied.any(|part| are_lanes(part)) || parts.iter().all(|part| pack_cheaply(part)))
}

/// What the kernel gives for known operands.
fn folded(function: Function, takes: &[Scalar], lists: &[Vec<Element>], result: &Layout) -> Tensor {
    let tensor = |(list, &scalar): (&Vec<Element>, &Scalar)| {
        let bits = list.iter().filter_map(|element| element.known());
        let bytes = bits.flat_map(|bits| bits.to_le_bytes().into_iter().take(scalar.size()));
        Tensor::from_bytes(scalar, &result.shape, &bytes.collect::<Vec<_>>())
    };
    let operands: Vec<Tensor> = lists.iter().zip(takes).map(tensor).collect();
    let mut folded = Tensor::zeros(result.scalar, &result.shape);
    function.run(|index| operands[index].bytes(), folded.bytes_mut());
    folded
}
