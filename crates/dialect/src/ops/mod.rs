//! The ops: for each family its definitions, verifiers, and the typed form that engines see.

pub mod check;
pub mod chlo;
pub mod collective;
pub mod control;
pub mod elementwise;
pub mod function;
pub mod indexing;
pub mod interop;
pub mod layout;
pub mod linalg;
pub mod random;
pub mod reduction;
pub mod sharding;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::definition::Definition;

/// The major and minor version of the newest StableHLO whose ops are all defined here.
pub const NEWEST_RELEASE: [u64; 2] = [1, 27];

macro_rules! families {
    ($($variant:ident($family:ident::$typed:ident),)*) => {
        /// An op in checked, typed form. Its operands, results and regions stay in the generic IR.
        #[derive(Clone, Debug)]
        pub enum Op {
            $($variant($family::$typed),)*
            /// An op of another dialect, or one that has no meaning.
            Unverified,
        }

        $(impl From<$family::$typed> for Op {
            fn from(op: $family::$typed) -> Op {
                Op::$variant(op)
            }
        })*

        pub fn definitions() -> impl Iterator<Item = &'static Definition> {
            [$($family::DEFINITIONS,)* interop::integers::DEFINITIONS].into_iter().flatten()
        }
    };
}

families! {
    Function(function::FunctionOp),
    Elementwise(elementwise::ElementwiseOp),
    Chlo(chlo::ChloOp),
    Layout(layout::LayoutOp),
    Indexing(indexing::IndexingOp),
    Interop(interop::InteropOp),
    Linalg(linalg::LinalgOp),
    Reduction(reduction::ReductionOp),
    Random(random::RandomOp),
    Control(control::ControlOp),
    Collective(collective::CollectiveOp),
    Check(check::CheckOp),
    Sharding(sharding::ShardingOp),
}

/// The definition of the op with this full name.
pub fn definition(name: &str) -> Option<&'static Definition> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Definition>> =
        LazyLock::new(|| definitions().map(|definition| (definition.name, definition)).collect());
    BY_NAME.get(name).copied()
}
