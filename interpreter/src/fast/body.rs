//! The body of a reduction as a tile program, which combines many pairs of values side by side.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::layout::LayoutOp;
use dialect::verify::VerifiedModule;
use ir::{RegionId, ValueId};
use rustc_hash::FxHashMap;
use scalar::Scalar;

use super::builder::{is_runnable, plain_layout};
use super::registers::{Function, Registers};
use crate::Tensor;

/// How many pairs are combined at a time.
pub(super) const LANES: usize = 512;
/// Calls may recur, or double at each level.
const MAX_CALLS: usize = 64;

/// Its arguments are the first registers: the accumulators, then the elements.
#[derive(Default)]
pub(super) struct Body {
    steps: Vec<(Function, Vec<usize>, usize)>,
    constants: Vec<(usize, Tensor)>,
    /// Each is written by a step of its own, so that it can be swapped with its accumulator.
    results: Vec<usize>,
    registers: usize,
    calls: usize,
}

/// The type of a tensor of rank 0 that is not quantized.
pub(super) fn scalar_of(module: &VerifiedModule, value: ValueId) -> Option<Scalar> {
    plain_layout(module.type_of(value)).filter(|it| it.shape.is_empty()).map(|it| it.scalar)
}

impl Body {
    /// `None` unless the region and its callees are elementwise ops on scalars, and fold values of the types `scalars`.
    pub(super) fn compile(
        module: &VerifiedModule,
        region: RegionId,
        scalars: &[Scalar],
    ) -> Option<Body> {
        let block = module.entry_block(region)?;
        let returned = module[*block.ops.last()?].operand_values();
        let declared = block.arguments.iter().copied().chain(returned);
        let is_fold = block.arguments.len() == 2 * scalars.len()
            && declared
                .map(|value| scalar_of(module, value))
                .eq(scalars.repeat(3).into_iter().map(Some));
        let mut body =
            is_fold.then(|| Body { registers: block.arguments.len(), ..Body::default() })?;
        let places = body.inline(module, region, (0..block.arguments.len()).collect())?;
        for (place, &scalar) in places.into_iter().zip(scalars) {
            let is_its_own =
                body.steps.iter().any(|step| step.2 == place) && !body.results.contains(&place);
            let result =
                if is_its_own { place } else { body.add(Function::identity(scalar), vec![place]) };
            body.results.push(result);
        }
        Some(body)
    }

    /// Adds the ops of a region. Its arguments and what it returns are registers.
    fn inline(
        &mut self,
        module: &VerifiedModule,
        region: RegionId,
        arguments: Vec<usize>,
    ) -> Option<Vec<usize>> {
        let block = module.entry_block(region).filter(|_| is_runnable(module, region))?;
        let (&terminator, ops) = block.ops.split_last()?;
        let mut places: FxHashMap<ValueId, usize> =
            block.arguments.iter().copied().zip(arguments).collect();
        let scalars = |values: &mut dyn Iterator<Item = ValueId>| {
            values.map(|value| scalar_of(module, value)).collect::<Option<Vec<_>>>()
        };
        for &id in ops {
            let takes = scalars(&mut module[id].operand_values())?;
            let gives = scalars(&mut module[id].results.iter().copied())?;
            let operands = self.places(module, &places, module[id].operand_values())?;
            let results = match module.op(id) {
                Op::Elementwise(ElementwiseOp::Constant(_)) => continue,
                Op::Elementwise(op) => {
                    vec![self.add(Function::of(op, &takes, gives[0])?, operands)]
                }
                Op::Layout(LayoutOp::Broadcast(_) | LayoutOp::Reshape) if takes == gives => {
                    operands
                }
                Op::Function(FunctionOp::Call { callee }) if self.calls < MAX_CALLS => {
                    self.calls += 1;
                    self.inline(module, module[*callee].regions[0], operands)?
                }
                _ => return None,
            };
            places.extend(module[id].results.iter().copied().zip(results));
        }
        self.places(module, &places, module[terminator].operand_values())
    }

    fn add(&mut self, function: Function, operands: Vec<usize>) -> usize {
        self.steps.push((function, operands, self.registers));
        self.registers += 1;
        self.registers - 1
    }

    /// The registers of values of the region, or of constants from anywhere.
    fn places(
        &mut self,
        module: &VerifiedModule,
        known: &FxHashMap<ValueId, usize>,
        values: impl Iterator<Item = ValueId>,
    ) -> Option<Vec<usize>> {
        let mut constant = |value| {
            let Op::Elementwise(ElementwiseOp::Constant(elements)) =
                module.op(module.definer(value)?)
            else {
                return None;
            };
            self.constants.push((self.registers, Tensor::from_elements(elements)?));
            self.registers += 1;
            Some(self.registers - 1)
        };
        values.map(|value| known.get(&value).copied().or_else(|| constant(value))).collect()
    }

    /// About how long one thread takes to combine this many pairs.
    pub(super) fn nanoseconds(&self, pairs: usize) -> usize {
        pairs.saturating_mul(self.steps.len() + 1) / 8
    }

    /// With the constants in place.
    pub(super) fn registers(&self) -> Registers<'_> {
        let mut registers = Registers::new(self.registers);
        for (register, constant) in &self.constants {
            registers.borrow(*register, constant.bytes(), 1);
        }
        registers
    }

    /// Replaces the accumulators with the results.
    pub(super) fn combine(&self, registers: &mut Registers) {
        for (function, operands, target) in &self.steps {
            registers.apply(function, operands, *target);
        }
        for (accumulator, &result) in self.results.iter().enumerate() {
            registers.swap(accumulator, result);
        }
    }
}
