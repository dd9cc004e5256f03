//! How open each element of a value is, and which op made it so.

use std::sync::Arc;

use interpreter::{Freedom, Tensor, Value};
use ndarray::{ArrayD, Axis};
use scalar::Scalar;

/// Where two meet, the later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Determined,
    /// It comes from eigenvectors, and is determined if it stays the same under other choices of them.
    Basis,
    /// An unsigned integer has wrapped around, which may be what the program means.
    Wrapped,
    /// It comes from one of some eigenvalues that have no order.
    Unordered,
    Free,
    Dependent,
}

/// A kind in the high bits, and the number of the op that is its source in the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark(u16);

const SOURCE_BITS: u32 = 13;

impl Mark {
    pub(super) const DETERMINED: Mark = Mark(0);
    pub(super) const MAX_SOURCE: usize = (1 << SOURCE_BITS) - 1;

    pub(super) fn new(freedom: Freedom, source: usize) -> Mark {
        Mark(source as u16).with_kind(match freedom {
            Freedom::Any => Kind::Free,
            Freedom::Limited => Kind::Dependent,
            Freedom::Wraparound => Kind::Wrapped,
            Freedom::Basis => Kind::Basis,
            Freedom::Order => Kind::Unordered,
        })
    }

    pub(super) fn kind(self) -> Kind {
        use Kind::{Basis, Dependent, Determined, Free, Unordered, Wrapped};
        [Determined, Basis, Wrapped, Unordered, Free, Dependent][usize::from(self.0 >> SOURCE_BITS)]
    }

    pub(super) fn source(self) -> usize {
        usize::from(self.0) & Mark::MAX_SOURCE
    }

    pub(super) fn is_open(self) -> bool {
        self != Mark::DETERMINED
    }

    fn with_kind(self, kind: Kind) -> Mark {
        match kind {
            Kind::Determined => Mark::DETERMINED,
            _ => Mark((kind as u16) << SOURCE_BITS | self.source() as u16),
        }
    }

    pub(super) fn turning(self, from: Kind, to: Kind) -> Mark {
        if self.kind() == from { self.with_kind(to) } else { self }
    }

    /// For a value that is computed from this one, or is one of several copies of it.
    pub(super) fn computed(self) -> Mark {
        self.turning(Kind::Free, Kind::Dependent)
    }

    /// For a value that is computed from many, perhaps from all eigenvalues alike.
    pub(super) fn combined(self) -> Mark {
        self.computed().turning(Kind::Unordered, Kind::Basis)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Mask {
    /// For a value of any type and shape.
    Uniform(Mark),
    Elements(Arc<ArrayD<Mark>>),
    /// For a tuple or a future.
    Parts(Arc<[Mask]>),
}

impl Mask {
    pub(super) const DETERMINED: Mask = Mask::Uniform(Mark::DETERMINED);

    pub(super) fn new(marks: ArrayD<Mark>) -> Mask {
        let first = marks.first().copied().unwrap_or_default();
        match marks.iter().all(|&mark| mark == first) {
            true => Mask::Uniform(first),
            false if marks.is_standard_layout() => Mask::Elements(Arc::new(marks)),
            false => Mask::Elements(Arc::new(marks.as_standard_layout().into_owned())),
        }
    }

    /// `mark` gets each row-major position.
    pub(super) fn tabulate(shape: &[usize], mark: impl FnMut(usize) -> Mark) -> Mask {
        let marks = (0..shape.iter().product()).map(mark).collect();
        Mask::new(ArrayD::from_shape_vec(shape, marks).expect("there is a mark for each element"))
    }

    pub(super) fn from_tensor(tensor: &Tensor) -> Mask {
        let codes = tensor.as_slice();
        Mask::tabulate(tensor.shape(), |at| Mark(codes[at]))
    }

    /// The marks as a tensor, for the op itself to move.
    pub(super) fn tensor(&self, shape: &[usize]) -> Tensor {
        let codes = (0..shape.iter().product()).map(|at| self.at(at).0).collect();
        Tensor::from_vec(Scalar::U16, shape, codes)
    }

    pub(super) fn array(&self, shape: &[usize]) -> ArrayD<Mark> {
        match self {
            Mask::Elements(marks) => (**marks).clone(),
            _ => ArrayD::from_elem(shape, self.worst()),
        }
    }

    pub(super) fn at(&self, position: usize) -> Mark {
        match self {
            Mask::Elements(marks) => {
                marks.as_slice().expect("a mask is in row-major order")[position]
            }
            _ => self.worst(),
        }
    }

    pub(super) fn worst(&self) -> Mark {
        match self {
            Mask::Uniform(mark) => *mark,
            Mask::Elements(marks) => marks.iter().copied().max().unwrap_or_default(),
            Mask::Parts(parts) => worst(parts),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        match self {
            Mask::Elements(_) => true,
            _ => self.worst().is_open(),
        }
    }

    pub(super) fn part(&self, index: usize) -> Mask {
        if let Mask::Parts(parts) = self { parts[index].clone() } else { self.clone() }
    }

    pub(super) fn map(&self, change: impl Fn(Mark) -> Mark + Copy) -> Mask {
        match self {
            Mask::Uniform(mark) => Mask::Uniform(change(*mark)),
            Mask::Elements(marks) => Mask::new(marks.mapv(change)),
            Mask::Parts(parts) => Mask::Parts(parts.iter().map(|part| part.map(change)).collect()),
        }
    }

    /// The worse mark for each element.
    pub(super) fn join(&self, other: &Mask) -> Mask {
        match (self, other) {
            (mask, Mask::Uniform(Mark::DETERMINED)) | (Mask::Uniform(Mark::DETERMINED), mask) => {
                mask.clone()
            }
            (mask, Mask::Uniform(all)) | (Mask::Uniform(all), mask) => {
                mask.map(|mark| mark.max(*all))
            }
            (Mask::Elements(a), Mask::Elements(b)) if a.shape() == b.shape() => {
                Mask::new(ndarray::Zip::from(&**a).and(&**b).map_collect(|&a, &b| a.max(b)))
            }
            _ => Mask::Uniform(self.worst().max(other.worst())),
        }
    }

    /// The mask of a result of `shape`, each of whose elements depends on all that agree with it along some `axes`.
    /// Each of those is a pair of an axis of this mask and one of the result.
    pub(super) fn along(
        &self,
        axes: impl IntoIterator<Item = (usize, usize)>,
        shape: &[usize],
    ) -> Mask {
        let Mask::Elements(marks) = self else { return self.clone() };
        let (mut kept, mut sizes) = (axes.into_iter().collect::<Vec<_>>(), vec![1; shape.len()]);
        kept.sort_by_key(|&(_, to)| to);
        kept.iter().for_each(|&(from, to)| sizes[to] = marks.shape()[from]);
        let mut order: Vec<usize> = kept.iter().map(|&(from, _)| from).collect();
        order.extend((0..marks.ndim()).filter(|axis| kept.iter().all(|(from, _)| from != axis)));
        let (permuted, count) =
            (marks.view().permuted_axes(order), sizes.iter().product::<usize>());
        let rows =
            permuted.to_shape((count, marks.len() / count)).expect("the rows hold every mark");
        let worst = rows.map_axis(Axis(1), |row| row.iter().copied().max().unwrap_or_default());
        let worst = worst.to_shape(sizes).expect("there is a row for each index");
        worst
            .broadcast(shape)
            .map_or_else(|| Mask::Uniform(self.worst()), |all| Mask::new(all.to_owned()))
    }

    /// One mask for each of the value's leaves.
    pub(super) fn leaves(&self, value: &Value) -> Vec<Mask> {
        let (mut pending, mut leaves) = (vec![(self.clone(), value)], Vec::new());
        while let Some((mask, value)) = pending.pop() {
            match value {
                Value::Tuple(parts) => pending
                    .extend(parts.iter().enumerate().rev().map(|(at, part)| (mask.part(at), part))),
                _ => leaves.push(mask),
            }
        }
        leaves
    }

    /// The inverse of `leaves`. A token carries no marks.
    pub(super) fn assemble(value: &Value, leaves: &mut impl Iterator<Item = Mask>) -> Mask {
        match value {
            Value::Tuple(parts) => ir::limits::with_stack(|| {
                Mask::Parts(parts.iter().map(|part| Mask::assemble(part, leaves)).collect())
            }),
            _ => leaves.next().filter(|_| *value != Value::Token).unwrap_or(Mask::DETERMINED),
        }
    }
}

pub(super) fn worst(masks: &[Mask]) -> Mark {
    masks.iter().map(Mask::worst).max().unwrap_or_default()
}

/// Axes that are the same in an operand and in a result.
pub(super) fn same(axes: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    axes.into_iter().map(|axis| (axis, axis))
}
