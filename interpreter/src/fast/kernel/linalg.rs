//! Fourier transforms, decompositions and solves. Both engines run the same routines; here they read views in place.

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::linalg::LinalgOp;
use ir::Type;

use super::Kind;
use crate::linalg::{Batch, Routine};
use crate::reference::linalg::fourier;
use crate::{Layout, custom_call};

pub(super) fn select(op: &Op, operand_types: &[&Type], results: &[Layout]) -> Option<Kind> {
    let layouts = || operand_types.iter().map(|ty| Layout::of(ty).ok()).collect::<Option<Vec<_>>>();
    let batch = match op {
        Op::Control(ControlOp::CustomCall(call)) => {
            custom_call::batch_of(call, &layouts()?, results)?
        }
        _ if !Batch::takes(results[0].scalar) => return None,
        Op::Linalg(LinalgOp::Fft(op)) => return Some(Kind::Fourier(fourier(*op))),
        Op::Linalg(op) => {
            Batch::new(Routine::of_op(op)?, results[0].shape.len() - 2, &layouts()?, results)
        }
        _ => return None,
    };
    Some(Kind::Matrices(batch.into()))
}
