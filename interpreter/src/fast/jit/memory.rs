//! Tensors as compiled code holds them, and the buffers of those that are not in registers.
//!
//! Each update is guessed to be possible in place. The guess was wrong if the old contents are then read.

use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};
use kernels::view::row_major;
use ndarray::{Dimension, indices};
use rustc_hash::FxHashMap;
use scalar::Scalar;

use super::elements::{Element, machine_type, pack_cheaply, vector_type};
use super::emitter::{Emitter, MOST_LOOPED};
use super::guesses::Guess;
use super::program::{Origin, Port};
use super::steps::Task;
use crate::Layout;
use crate::fast::operand::Window;

/// A tensor with more elements is not broken up.
pub(super) const MOST_SMALL: usize = 64;
/// Fewer elements gain less from a vector than it costs to take them apart again.
pub(super) const LEAST_VECTORIZED: usize = 4;
/// No buffer serves two values, so with more of the largest size they would not stay in the cache.
const MOST_BUFFERS: usize = 64;
/// Rows that are no longer are copied faster by a loop of our own than by the kernel.
const MOST_IN_BLOCK: usize = 32;
const ALIGNMENT: usize = 64;

/// Some values, or `None` if what gives them cannot be compiled.
pub(super) type Emitted = Option<Vec<Held>>;

/// A view, as in a plan.
#[derive(Clone)]
pub(super) struct Held {
    pub(super) window: Window,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    Elements(Rc<[Element]>),
    /// Without a version, the memory is never written.
    Memory {
        address: Value,
        version: Option<Version>,
    },
}

/// The contents of a buffer between two updates.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Version {
    number: usize,
    pub(super) buffer: usize,
    /// How many loops stand around its making. Inside a further one it may be read again on the next trip.
    depth: usize,
}

pub(super) struct Buffers {
    /// For each version that has been overwritten, the guess that it could be.
    pub(super) ended: FxHashMap<usize, Guess>,
    pub(super) depth: usize,
    most_bytes: usize,
    versions: usize,
}

impl Buffers {
    pub(super) fn new(most_bytes: usize) -> Buffers {
        Buffers { ended: FxHashMap::default(), depth: 0, most_bytes, versions: 0 }
    }

    /// Whether the code may make or copy a tensor of this size.
    pub(super) fn admit(&self, layout: &Layout) -> Option<()> {
        (layout.byte_count() <= self.most_bytes).then_some(())
    }

    fn version(&mut self, buffer: Option<usize>) -> Version {
        self.versions += 1;
        Version {
            number: self.versions,
            buffer: buffer.unwrap_or(self.versions),
            depth: self.depth,
        }
    }

    /// The same window, on what has since been written there.
    pub(super) fn renewed(&mut self, held: &Held) -> Held {
        let mut renewed = held.clone();
        if let Source::Memory { version: Some(version), .. } = &mut renewed.source {
            *version = self.version(Some(version.buffer));
        }
        renewed
    }
}

pub(super) fn is_small(layout: &Layout) -> bool {
    layout.count() <= MOST_SMALL && !layout.scalar.is_complex()
}

fn dense_window(scalar: Scalar, shape: &[usize], offset: usize) -> Window {
    Window { scalar, shape: shape.into(), strides: row_major(shape), offset, var_bytes: 0 }
}

/// Where each element lies, in row-major order.
pub(super) fn positions(window: &Window) -> Vec<usize> {
    let position = |index: ndarray::IxDyn| window.offset_at(index.slice().iter().copied());
    indices(&window.shape[..]).into_iter().map(position).collect()
}

/// The type of a vector, if the first of these positions are those of one.
fn vector_at(scalar: Scalar, positions: &[usize]) -> Option<Type> {
    vector_type(scalar).filter(|ty| {
        let lanes = ty.lane_count() as usize;
        positions.iter().copied().take(lanes).eq(positions[0]..positions[0] + lanes)
    })
}

impl Held {
    pub(super) fn new(scalar: Scalar, shape: &[usize], elements: &[Element]) -> Held {
        Held { window: dense_window(scalar, shape, 0), source: Source::Elements(elements.into()) }
    }

    pub(super) fn single(scalar: Scalar, element: Element) -> Held {
        Held::new(scalar, &[], &[element])
    }

    pub(super) fn through(&self, window: Window) -> Held {
        Held { window, source: self.source.clone() }
    }

    /// The same bytes, which must be contiguous, under another type and shape.
    pub(super) fn reinterpreted(&self, scalar: Scalar, shape: &[usize]) -> Held {
        let offset = self.window.offset * self.window.scalar.size() / scalar.size();
        self.through(dense_window(scalar, shape, offset))
    }

    /// A splat in the given shape. Any other value has that shape already.
    pub(super) fn spread(&self, shape: &[usize]) -> Held {
        if self.is_splat() { self.through(self.window.broadcast(&[], shape)) } else { self.clone() }
    }

    pub(super) fn is_small(&self) -> bool {
        is_small(&self.window.layout())
    }

    /// All its elements are one and the same.
    pub(super) fn is_splat(&self) -> bool {
        let Window { shape, strides, .. } = &self.window;
        shape.iter().zip(strides).all(|(&size, &stride)| size == 1 || stride == 0)
    }

    pub(super) fn version(&self) -> Option<Version> {
        if let Source::Memory { version, .. } = self.source { version } else { None }
    }

    /// Both are the same bytes of memory, in order.
    pub(super) fn lies_as(&self, other: &Held) -> bool {
        let place = |held: &Held| match (&held.source, &held.window) {
            (Source::Memory { address, .. }, window) if window.is_contiguous() => {
                Some((*address, window.scalar, window.offset, window.count()))
            }
            _ => None,
        };
        place(self).is_some() && place(self) == place(other)
    }
}

/// Such a load may be moved out of a loop, so its address must be valid on every path.
fn read_only() -> MemFlagsData {
    MemFlagsData::new().with_notrap().with_readonly().with_can_move()
}

impl Emitter<'_> {
    pub(super) fn port(&mut self, origin: Origin, layout: &Layout, is_written: bool) -> Held {
        let offset = 8 * self.needs.ports.len() as i32;
        self.needs.ports.push(Port { origin, layout: layout.clone(), is_written });
        let address = self.builder.ins().load(I64, read_only(), self.port_addresses, offset);
        let version = is_written.then(|| self.buffers.version(None));
        let window = dense_window(layout.scalar, &layout.shape, 0);
        Held { window, source: Source::Memory { address, version } }
    }

    /// A new buffer in the scratch memory.
    pub(super) fn allocate(&mut self, layout: &Layout) -> Option<Held> {
        let start = self.needs.scratch_bytes;
        self.buffers.admit(layout).filter(|()| start / MOST_BUFFERS <= self.buffers.most_bytes)?;
        self.needs.scratch_bytes =
            start.checked_add(layout.byte_count())?.checked_next_multiple_of(ALIGNMENT)?;
        let version = Some(self.buffers.version(None));
        let window = dense_window(layout.scalar, &layout.shape, start / layout.scalar.size());
        Some(Held { window, source: Source::Memory { address: self.scratch, version } })
    }

    /// Fails if the value has been overwritten.
    pub(super) fn require_current(&mut self, held: &Held) -> Option<()> {
        let update = held.version().and_then(|version| self.buffers.ended.get(&version.number));
        self.guesses.wrong = update.copied();
        update.is_none().then_some(())
    }

    /// A base and a displacement for the element at `position` of a value in memory.
    fn address(&mut self, held: &Held, position: usize) -> Option<(Value, i32)> {
        self.require_current(held)?;
        let Source::Memory { address, .. } = held.source else { return None };
        let bytes = (position * held.window.scalar.size()) as i64;
        Some(match i32::try_from(bytes) {
            Ok(displacement) => (address, displacement),
            Err(_) => (self.builder.ins().iadd_imm_s(address, bytes), 0),
        })
    }

    /// The address of its lowest element, and its window on the bytes from there to the end of its highest.
    pub(super) fn span(&mut self, held: &Held) -> Option<(Value, Window)> {
        let window = &held.window;
        let end = |sign: isize| {
            let axes = window.shape.iter().zip(&window.strides);
            window.offset_at(axes.map(|(size, it)| if it.signum() == sign { size - 1 } else { 0 }))
        };
        let (lowest, highest) = (end(-1), end(1));
        let (base, displacement) = self.address(held, lowest)?;
        let var_bytes = (highest - lowest + 1) * window.scalar.size();
        let window = Window { offset: window.offset - lowest, var_bytes, ..window.clone() };
        Some((self.builder.ins().iadd_imm_s(base, i64::from(displacement)), window))
    }

    /// The elements of a value that is not complex, in row-major order.
    pub(super) fn elements(&mut self, held: &Held) -> Option<Vec<Element>> {
        let (positions, scalar) = (positions(&held.window), held.window.scalar);
        if let Source::Elements(elements) = &held.source {
            return Some(positions.iter().map(|&position| elements[position]).collect());
        }
        let flags = held.version().map_or(read_only(), |_| MemFlagsData::new().with_notrap());
        let mut loaded = FxHashMap::default();
        for (index, &position) in positions.iter().enumerate() {
            if !loaded.contains_key(&position) {
                let vector = vector_at(scalar, &positions[index..]);
                let vector = vector.filter(|_| positions.len() >= LEAST_VECTORIZED);
                let (base, displacement) = self.address(held, position)?;
                let ty = vector.unwrap_or(machine_type(scalar));
                let value = self.builder.ins().load(ty, flags, base, displacement);
                loaded.extend((position..).zip(self.unpack(value, false)));
            }
        }
        Some(positions.iter().map(|position| loaded[position]).collect())
    }

    pub(super) fn element(&mut self, held: &Held) -> Option<Element> {
        self.elements(held)?.pop()
    }

    /// The value in registers if it is small and in a buffer, so that no later update concerns it.
    pub(super) fn settled(&mut self, held: &Held) -> Option<Held> {
        Some(match held.version() {
            Some(_) if held.is_small() => {
                Held::new(held.window.scalar, &held.window.shape, &self.elements(held)?)
            }
            _ => held.clone(),
        })
    }

    /// Writes `from` to `target`, which must have its type and lie in another buffer.
    pub(super) fn store(&mut self, from: &Held, target: &Held) -> Option<()> {
        if from.window.layout() != target.window.layout() {
            return None;
        } else if !from.is_small() {
            return self.store_large(from, target);
        }
        let (elements, scalar) = (self.elements(from)?, from.window.scalar);
        let (elements, positions) = (self.exact(&elements), positions(&target.window));
        let mut done = 0;
        while done < elements.len() {
            let part = |ty: Type| &elements[done..][..ty.lane_count() as usize];
            let vector = vector_at(scalar, &positions[done..]).filter(|&ty| pack_cheaply(part(ty)));
            let ty = vector.unwrap_or(machine_type(scalar));
            let value = self.pack(ty, part(ty));
            let (base, displacement) = self.address(target, positions[done])?;
            self.builder.ins().store(MemFlagsData::new().with_notrap(), value, base, displacement);
            done += ty.lane_count() as usize;
        }
        Some(())
    }

    fn store_large(&mut self, from: &Held, target: &Held) -> Option<()> {
        let (from, Layout { scalar, shape }) = (self.in_memory(from)?, from.window.layout());
        let is_dense = from.window.is_contiguous() && target.window.is_contiguous();
        let is_block = |axis: &usize| shape[*axis..].iter().product::<usize>() <= MOST_IN_BLOCK;
        let may_loop = !is_dense && !scalar.is_complex() && from.window.count() <= MOST_LOOPED;
        let Some(axis) = (0..shape.len()).find(is_block).filter(|_| may_loop) else {
            let task = if is_dense { Task::Move } else { Task::Copy };
            return self.step(task, &[from], std::slice::from_ref(target)).map(drop);
        };
        let inner: Vec<usize> = (axis..shape.len()).collect();
        self.unrolling(false, |this| {
            this.for_each(&shape[..axis], &mut |this, start| {
                let [from, to] =
                    [&from, target].map(|it| this.moved(it, start, it.window.select(&inner)));
                this.store(&from?, &to?)
            })
        })
    }

    /// The value, dense and in a new buffer.
    pub(super) fn copy(&mut self, held: &Held) -> Option<Held> {
        let copy = self.allocate(&held.window.layout())?;
        self.store(held, &copy).map(|()| copy)
    }

    pub(super) fn in_memory(&mut self, held: &Held) -> Option<Held> {
        match &held.source {
            Source::Memory { .. } => Some(held.clone()),
            Source::Elements(_) if held.is_small() && !held.is_splat() => self.copy(held),
            Source::Elements(elements) => {
                let all = self.copy(&Held::new(held.window.scalar, &[elements.len()], elements))?;
                let offset = all.window.offset + held.window.offset;
                Some(all.through(Window { offset, ..held.window.clone() }))
            }
        }
    }

    /// The value in memory, with its elements in order.
    pub(super) fn dense(&mut self, held: &Held) -> Option<Held> {
        match held.source {
            Source::Memory { .. } if held.window.is_contiguous() => Some(held.clone()),
            _ => self.copy(held),
        }
    }

    /// The value, dense and in a buffer that may be written: its own, if nothing reads that later.
    pub(super) fn writable(&mut self, held: &Held) -> Option<Held> {
        self.require_current(held)?;
        let buffers = &mut self.buffers;
        let may_stay = |it: &Version| held.window.is_contiguous() && it.depth == buffers.depth;
        match held.version().filter(may_stay).zip(self.guesses.in_place()) {
            Some((version, guess)) => {
                buffers.ended.insert(version.number, guess);
                Some(buffers.renewed(held))
            }
            None => self.copy(held),
        }
    }
}
