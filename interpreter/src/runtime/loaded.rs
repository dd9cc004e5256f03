//! A module, with what is worked out about it once and kept for every run on any engine.

use std::sync::Arc;

use dialect::verify::VerifiedModule;
use once_cell::race::OnceBox;

use super::lifetimes::Lifetimes;
use super::tensor::Pools;
use super::uses::Uses;

pub(crate) struct LoadedModule {
    pub(crate) module: Arc<VerifiedModule>,
    pub(super) pools: Pools,
    lifetimes: OnceBox<Lifetimes>,
    uses: OnceBox<Uses>,
}

impl LoadedModule {
    pub(crate) fn new(module: Arc<VerifiedModule>) -> LoadedModule {
        LoadedModule {
            module,
            pools: Pools::default(),
            lifetimes: OnceBox::new(),
            uses: OnceBox::new(),
        }
    }

    pub(crate) fn lifetimes(&self) -> &Lifetimes {
        self.lifetimes.get_or_init(|| Box::new(Lifetimes::of(&self.module)))
    }

    pub(crate) fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| Box::new(Uses::of(&self.module)))
    }
}
