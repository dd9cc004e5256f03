//! Ops with the very attributes that a pattern needs.

use interpreter::Tensor;
use scalar::{Number, Scalar};

use crate::generate::graph::Graph;
use crate::generate::ops::{self, Reducer};
use crate::generate::proposal::{Operand, Proposal, Var};

/// The elements that a slice takes along one axis.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) count: usize,
    pub(super) stride: usize,
}

impl Span {
    pub(super) fn whole(shape: &[usize]) -> Vec<Span> {
        shape.iter().map(|&count| Span { start: 0, count, stride: 1 }).collect()
    }

    pub(super) fn limit(self) -> usize {
        self.start + (self.count * self.stride).saturating_sub(self.stride - 1)
    }
}

/// The permutation that undoes `permutation`.
pub(super) fn inverse(permutation: &[usize]) -> Vec<usize> {
    let mut axes = Vec::from_iter(0..permutation.len());
    axes.sort_by_key(|&axis| permutation[axis]);
    axes
}

impl Graph<'_> {
    /// An op without attributes that rounds nothing.
    pub(super) fn exact(&mut self, name: &'static str, operands: &[Var]) -> Option<Var> {
        self.emit(Proposal::new(name, Vec::from_iter(operands.iter().cloned().map(Operand::from))))
    }

    pub(super) fn transpose(&mut self, var: Var, permutation: &[usize]) -> Option<Var> {
        self.emit(Proposal::new("transpose", [var.into()]).array("permutation", permutation))
    }

    pub(super) fn reshape(&mut self, var: Var, shape: &[usize]) -> Option<Var> {
        let scalar = var.tensor.scalar();
        self.emit(Proposal::new("reshape", [var.into()]).giving(scalar, shape))
    }

    pub(super) fn reverse(&mut self, var: Var, axes: &[usize]) -> Option<Var> {
        self.emit(Proposal::new("reverse", [var.into()]).array("dimensions", axes))
    }

    pub(super) fn broadcast(&mut self, var: Var, axes: &[usize], shape: &[usize]) -> Option<Var> {
        let (scalar, op) = (var.tensor.scalar(), Proposal::new("broadcast_in_dim", [var.into()]));
        self.emit(op.array("broadcast_dimensions", axes).giving(scalar, shape))
    }

    pub(super) fn slice(&mut self, var: Var, spans: &[Span]) -> Option<Var> {
        spans
            .iter()
            .zip(var.tensor.shape())
            .all(|(span, &size)| span.limit() <= size)
            .then_some(())?;
        let each = |part: fn(&Span) -> usize| Vec::from_iter(spans.iter().map(part));
        let op = Proposal::new("slice", [var.into()])
            .array("start_indices", &each(|span| span.start))
            .array("limit_indices", &each(|span| span.limit()))
            .array("strides", &each(|span| span.stride));
        self.emit(op)
    }

    /// Each axis has its low, high and interior padding.
    pub(super) fn pad(&mut self, var: Var, value: Var, amounts: &[[i64; 3]]) -> Option<Var> {
        let each = |part: usize| Vec::from_iter(amounts.iter().map(|amount| amount[part]));
        let op = Proposal::new("pad", [var.into(), value.into()])
            .array("edge_padding_low", &each(0))
            .array("edge_padding_high", &each(1))
            .array("interior_padding", &each(2));
        self.emit(op)
    }

    pub(super) fn concatenate(&mut self, parts: Vec<Var>, axis: usize) -> Option<Var> {
        let parts = Vec::from_iter(parts.into_iter().map(Operand::from));
        self.emit(Proposal::new("concatenate", parts).integer("dimension", axis))
    }

    pub(super) fn dynamic_slice(&mut self, var: Var, at: &[Var], sizes: &[usize]) -> Option<Var> {
        let operands = [var].into_iter().chain(at.iter().cloned()).map(Operand::from);
        self.emit(
            Proposal::new("dynamic_slice", Vec::from_iter(operands)).array("slice_sizes", sizes),
        )
    }

    pub(super) fn iota(&mut self, scalar: Scalar, shape: &[usize], axis: usize) -> Option<Var> {
        ops::counting(self, Proposal::new("iota", []), scalar, shape, axis)
    }

    /// `number` in every place: as one constant, or as a scalar that is broadcast.
    pub(super) fn splat(&mut self, scalar: Scalar, shape: &[usize], number: Number) -> Option<Var> {
        let element = Tensor::from_number(scalar, number);
        if shape.is_empty() || !self.palette.has("broadcast_in_dim") || self.dice.percent(50) {
            return Some(self.constant(element.splat(shape))?.var);
        }
        let element = self.constant(element)?.var;
        self.broadcast(element, &[], shape)
    }

    /// A reduction with the named op, if it is defined on `var`.
    pub(super) fn reduce(&mut self, name: &'static str, var: Var, axes: &[usize]) -> Option<Var> {
        let terms = axes.iter().map(|&axis| var.tensor.shape()[axis]).product();
        let reducer = Reducer::named(self, name, var.tensor.scalar(), terms)?;
        let op = reducer.over(self, "reduce", var)?;
        self.emit(op.array("dimensions", axes))
    }
}
