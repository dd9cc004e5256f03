//! The infeed queue that data files make.

use std::collections::VecDeque;

use ir::TensorType;
use ir::diagnostic::{Finding, counted};
use spec::rule;

use super::array::{Array, Stack};
use super::conform::fits;
use interpreter::{Infeed, Result, Tensor};

pub struct Queue {
    /// Stacks that are being read side by side: one, or one for each tensor of an `infeed`.
    open: VecDeque<Stack>,
    waiting: VecDeque<Array>,
    taken: usize,
}

impl Queue {
    pub fn new(arrays: impl IntoIterator<Item = Array>) -> Queue {
        Queue { open: VecDeque::new(), waiting: arrays.into_iter().collect(), taken: 0 }
    }

    /// A warning, if the run did not read everything.
    pub fn left_over(&self) -> Option<Finding> {
        let entries = self.open.iter().map(Stack::left).fold(0, usize::saturating_add);
        let parts = [(entries, "entry"), (self.waiting.len(), "array")];
        let parts: Vec<String> = parts
            .iter()
            .filter(|part| part.0 > 0)
            .map(|&(count, noun)| counted(count, noun))
            .collect();
        (!parts.is_empty()).then(|| {
            Finding::notice(
                rule::data::infeed,
                format!("the infeed queue has {} left over", parts.join(" and ")),
            )
        })
    }

    /// The next arrays are one stack for each wanted tensor, all of one length.
    fn has_stack_for_each(&self, wanted: &[&TensorType]) -> bool {
        self.waiting.len() >= wanted.len()
            && self.waiting.iter().zip(wanted).all(|(array, ty)| {
                is_stack_of(array, ty) && array.shape()[0] == self.waiting[0].shape()[0]
            })
    }

    fn take_one(&mut self, wanted: &TensorType) -> Result<Tensor> {
        loop {
            while let Some(mut stack) = self.open.pop_front() {
                if stack.left() > 0 {
                    let entry = stack.take(wanted);
                    self.open.extend(Some(stack).filter(|stack| stack.left() > 0));
                    return entry;
                }
            }
            match self.waiting.pop_front() {
                Some(array) if is_stack_of(&array, wanted) => {
                    self.open.push_back(array.into_stack(wanted)?)
                }
                Some(array) => return array.read(wanted),
                None => return Err(ran_dry(self.taken, wanted)),
            }
        }
    }
}

fn is_stack_of(array: &Array, entry: &TensorType) -> bool {
    array.shape().split_first().is_some_and(|(_, rest)| fits(rest, entry))
}

fn ran_dry(taken: usize, wanted: &TensorType) -> Finding {
    let message = format!(
        "the infeed queue is empty after {}, and a `{wanted}` is wanted",
        counted(taken, "entry")
    );
    Finding::bad_data(rule::data::infeed, message)
        .help("give the queue more entries with `--infeed FILE`")
}

impl Infeed for Queue {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        if self.open.is_empty() && self.has_stack_for_each(wanted) {
            self.open = self
                .waiting
                .drain(..wanted.len())
                .zip(wanted)
                .map(|(array, ty)| array.into_stack(ty))
                .collect::<Result<_>>()?;
        }
        let mut entries = Vec::with_capacity(wanted.len());
        for ty in wanted {
            entries.push(self.take_one(ty)?);
            self.taken += 1;
        }
        Ok(entries)
    }
}

/// An infeed of tensors that are already in memory, one for each entry.
pub struct Entries<I> {
    source: I,
    taken: usize,
}

impl<I> Entries<I> {
    pub fn new(source: I) -> Entries<I> {
        Entries { source, taken: 0 }
    }
}

impl<I: Iterator<Item = Result<Tensor>> + Send> Infeed for Entries<I> {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        let mut take_one = |ty: &&TensorType| {
            let entry = self
                .source
                .next()
                .ok_or_else(|| ran_dry(self.taken, ty).help("give the infeed more entries"))??;
            self.taken += 1;
            super::conform(&format!("infeed entry {}", self.taken - 1), entry, ty)
        };
        wanted.iter().map(&mut take_one).collect()
    }
}
