//! The numbers that the programs themselves name.

use std::collections::{BTreeSet, HashSet};

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use interpreter::Tensor;
use ir::OpId;
use scalar::Number;

use super::line::parts;
use crate::oracle::Runnable;

/// Of a constant, only so many elements are looked at.
const MOST_ELEMENTS: usize = 64;

pub(super) struct Constants {
    /// For each program. A splat is one element.
    tensors: [Vec<(OpId, Tensor)>; 2],
    /// The elements of each, so that a scalar weighs as much as a table.
    pub(super) numbers: Vec<Vec<Number>>,
    /// The static sizes of all dimensions, in order.
    pub(super) sizes: Vec<usize>,
}

impl Constants {
    pub(super) fn of(programs: [&Runnable; 2]) -> Constants {
        let mut sizes = BTreeSet::new();
        let tensors = programs.map(|program| {
            let (module, mut tensors) = (program.module.verified(), Vec::new());
            for op in program.ops() {
                let values = module[op].operand_values().chain(module[op].results.iter().copied());
                let types = values.filter_map(|value| module.type_of(value).as_tensor());
                sizes.extend(types.flat_map(|ty| ty.shape.iter().flatten().map(|&it| it as usize)));
                if let Op::Elementwise(ElementwiseOp::Constant(elements)) = module.op(op) {
                    let tensor = match elements.ty.element.storage().zip(elements.bytes()) {
                        Some((scalar, bytes)) if elements.is_splat() => {
                            Some(Tensor::from_bytes(scalar, &[], bytes))
                        }
                        _ => Tensor::from_elements(elements),
                    };
                    tensors.extend(tensor.map(|tensor| (op, tensor)));
                }
            }
            tensors
        });
        let (mut seen, mut numbers) = (HashSet::new(), Vec::new());
        for (_, tensor) in tensors.iter().flatten().filter(|(_, tensor)| !tensor.is_empty()) {
            let first = &tensor.bytes()[..tensor.len().min(MOST_ELEMENTS) * tensor.scalar().size()];
            if seen.insert(first) {
                numbers.push(tensor.numbers().take(MOST_ELEMENTS).collect());
            }
        }
        Constants { numbers, sizes: sizes.into_iter().collect(), tensors }
    }

    pub(super) fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.tensors.iter().flatten().map(|(_, tensor)| tensor)
    }

    /// The constants of one program that hold a float which the other lacks.
    pub(super) fn floats_only_in(&self, side: usize) -> HashSet<OpId> {
        let floats = |tensor: &Tensor| {
            let count = if tensor.scalar().part().is_float() { MOST_ELEMENTS } else { 0 };
            Vec::from_iter(tensor.numbers().take(count).flat_map(parts).map(f64::to_bits))
        };
        let others: HashSet<u64> =
            self.tensors[1 - side].iter().flat_map(|it| floats(&it.1)).collect();
        let is_own = |tensor| floats(tensor).iter().any(|bits| !others.contains(bits));
        self.tensors[side].iter().filter(|(_, tensor)| is_own(tensor)).map(|it| it.0).collect()
    }
}
