//! A compiled op, and the tensors that a run of it needs.

use scalar::Scalar;
use smallvec::SmallVec;

use super::mapping::{self, Code};
use super::steps::Step;
use crate::fast::frame::{allocate, exclusive};
use crate::runtime::process::Process;
use crate::{Layout, Result, Tensor, Value, Values};

/// Room for the registers that the code spills, and for the steps that it takes.
const STACK_BYTES: usize = 512 << 10;

pub(in crate::fast) struct Program {
    pub(super) code: Code,
    pub(super) ports: Vec<Port>,
    pub(super) steps: Vec<Step>,
    /// The port and the type of each result.
    pub(super) results: Vec<(usize, Layout)>,
    pub(super) scratch_bytes: usize,
    pub(super) call_depth: usize,
}

/// A tensor whose address the code is given.
pub(super) struct Port {
    pub(super) origin: Origin,
    pub(super) layout: Layout,
    pub(super) is_written: bool,
}

pub(super) enum Origin {
    /// These come first, and in order.
    Input,
    Constant(Tensor),
    Fresh,
}

impl Program {
    /// The longest chain of calls that was inlined.
    pub(in crate::fast) fn call_depth(&self) -> usize {
        self.call_depth
    }

    /// `inputs` are the op's operands, and then what it captures.
    pub(in crate::fast) fn run(&self, process: &mut Process, inputs: Values) -> Result<Values> {
        let mut inputs = inputs.into_iter().map(Value::into_tensor);
        let mut input = || inputs.next().expect("each input has a port");
        let tensor = |port: &Port| match &port.origin {
            Origin::Input if port.is_written => exclusive(process, input()),
            Origin::Input => Ok(input()),
            Origin::Constant(tensor) => Ok(tensor.clone()),
            Origin::Fresh => allocate(process, &port.layout),
        };
        let mut tensors: SmallVec<[Tensor; 8]> =
            self.ports.iter().map(tensor).collect::<Result<_>>()?;
        let mut scratch = allocate(process, &Layout::new(Scalar::U8, &[self.scratch_bytes])?)?;
        stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || {
            mapping::enter(self, process, &mut tensors, scratch.bytes_mut())
        })?;
        let result = |(port, layout): &(usize, Layout)| {
            tensors[*port].clone().reinterpreted(layout.scalar, &layout.shape).into()
        };
        Ok(self.results.iter().map(result).collect())
    }
}
