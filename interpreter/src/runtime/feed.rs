//! How a process reaches the host while it runs.

use ir::TensorType;

use crate::{Result, Tensor};

pub trait Infeed: Send {
    /// One entry for each of the tensors that one `infeed` op returns, each stored as its type says.
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>>;
}

pub trait Outfeed: Send {
    /// Called once for each tensor sent.
    fn send(&mut self, tensor: &Tensor, ty: &TensorType) -> Result<()>;
}

/// The feeds of one process.
pub struct Feeds<'a> {
    pub infeed: &'a mut dyn Infeed,
    pub outfeed: &'a mut dyn Outfeed,
}

impl Outfeed for Vec<Tensor> {
    fn send(&mut self, tensor: &Tensor, _: &TensorType) -> Result<()> {
        self.push(tensor.clone());
        Ok(())
    }
}
