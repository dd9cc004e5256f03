//! Dense row-major tensors of any element type. A clone shares the elements until one side writes.

mod buffer;
mod layout;
mod shelf;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use ir::{Elements, Shape, TensorType};
use kernels::budget::{Charge, spend};
use kernels::with_width;
use ndarray::{Array, ArrayView, ArrayViewD, ArrayViewMut, ArrayViewMutD, Dimension};
use scalar::{Number, Scalar};

use buffer::Buffer;
pub(crate) use buffer::Pool;
pub use layout::{Layout, Sizes};
pub(crate) use shelf::Pools;

const INLINE_BYTES: usize = 16;

#[derive(Clone)]
pub struct Tensor {
    scalar: Scalar,
    shape: Sizes,
    data: Data,
}

/// Always aligned for words as wide as an element, up to eight bytes.
#[derive(Clone)]
enum Data {
    /// So that scalars, which region bodies and loops are made of, never touch the heap.
    Inline([u64; INLINE_BYTES / 8], u8),
    Owned(Arc<Buffer>),
    /// Read-only memory that something else owns: a constant, a mapped file, a `Vec`.
    Shared(Arc<dyn AsRef<[u8]> + Send + Sync>, Range<usize>),
}

struct Elementwise<T> {
    elements: Vec<T>,
    _charge: Charge,
}

impl<T> Elementwise<T> {
    fn shared(elements: Vec<T>) -> Arc<Self> {
        Arc::new(Elementwise { _charge: Charge::for_held(size_of_val(&elements[..])), elements })
    }
}

impl<T: Pod> AsRef<[u8]> for Elementwise<T> {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.elements)
    }
}

impl Tensor {
    /// All bits zero. The size must have been checked, as that of every `Layout` has.
    pub fn zeros(scalar: Scalar, shape: &[usize]) -> Tensor {
        Tensor::with_buffer(scalar, shape, Buffer::zeroed)
    }

    /// The elements are whatever an earlier tensor left behind, so the caller writes them all.
    pub(crate) fn from_pool(pool: &Arc<Pool>, scalar: Scalar, shape: &[usize]) -> Tensor {
        Tensor::with_buffer(scalar, shape, |length| pool.take(length))
    }

    fn with_buffer(
        scalar: Scalar,
        shape: &[usize],
        allocate: impl FnOnce(usize) -> Buffer,
    ) -> Tensor {
        let length = shape.iter().product::<usize>() * scalar.size();
        let data = if length <= INLINE_BYTES {
            Data::Inline([0; 2], length as u8)
        } else {
            Data::Owned(Arc::new(allocate(length)))
        };
        Tensor { scalar, shape: Sizes::from_slice(shape), data }
    }

    /// Copies every element. This and the other ways from bytes to a tensor [normalize](Scalar::normalize) them.
    pub fn from_bytes(scalar: Scalar, shape: &[usize], bytes: &[u8]) -> Tensor {
        let mut tensor = Tensor::zeros(scalar, shape);
        tensor.bytes_mut().copy_from_slice(bytes);
        tensor.normalized()
    }

    /// For bytes that came from outside through [`Tensor::bytes_mut`].
    #[inline]
    pub fn normalized(mut self) -> Tensor {
        let scalar = self.scalar;
        if !scalar.is_normalized(self.bytes()) {
            scalar.normalize(self.bytes_mut());
        }
        self
    }

    /// Uses `range` of the owner's bytes where they are, unless they are few or not aligned.
    pub fn from_shared(
        scalar: Scalar,
        shape: &[usize],
        owner: Arc<dyn AsRef<[u8]> + Send + Sync>,
        range: Range<usize>,
    ) -> Tensor {
        let bytes = &(*owner).as_ref()[range.clone()];
        assert_eq!(
            bytes.len(),
            shape.iter().product::<usize>() * scalar.size(),
            "the data must fill the shape"
        );
        if bytes.len() <= INLINE_BYTES || !Tensor::is_aligned(scalar, bytes) {
            return Tensor::from_bytes(scalar, shape, bytes);
        }
        Tensor { scalar, shape: Sizes::from_slice(shape), data: Data::Shared(owner, range) }
            .normalized()
    }

    pub fn is_aligned(scalar: Scalar, bytes: &[u8]) -> bool {
        bytes.as_ptr().addr().is_multiple_of(scalar.size().min(8))
    }

    /// `T` is any type as wide as a stored element.
    pub fn from_vec<T: Pod + Send + Sync>(
        scalar: Scalar,
        shape: &[usize],
        elements: Vec<T>,
    ) -> Tensor {
        let length = size_of_val(&elements[..]);
        Tensor::from_shared(scalar, shape, Elementwise::shared(elements), 0..length)
    }

    pub fn from_array<T: Pod + Send + Sync, D: Dimension>(
        scalar: Scalar,
        array: Array<T, D>,
    ) -> Tensor {
        let (shape, count) = (Sizes::from_slice(array.shape()), array.len());
        if !array.is_standard_layout() {
            return Tensor::from_view(scalar, array.view().into_dyn());
        }
        let (elements, offset) = array.into_raw_vec_and_offset();
        let start = offset.unwrap_or(0) * size_of::<T>();
        Tensor::from_shared(
            scalar,
            &shape,
            Elementwise::shared(elements),
            start..start + count * size_of::<T>(),
        )
    }

    /// Copies a view of any strides.
    pub fn from_view<T: Pod>(scalar: Scalar, view: ArrayViewD<'_, T>) -> Tensor {
        let mut tensor = Tensor::zeros(scalar, view.shape());
        if !view.is_empty() {
            tensor.view_mut().assign(&view);
        }
        tensor
    }

    /// A tensor of rank 0.
    pub fn from_number(scalar: Scalar, number: Number) -> Tensor {
        let mut tensor = Tensor::zeros(scalar, &[]);
        scalar.write(number, tensor.bytes_mut());
        tensor
    }

    /// Takes one number for each element, in row-major order, and stores it as `Scalar::write` does.
    pub fn from_numbers(
        scalar: Scalar,
        shape: &[usize],
        numbers: impl IntoIterator<Item = Number>,
    ) -> Tensor {
        let mut tensor = Tensor::zeros(scalar, shape);
        for (element, number) in tensor.bytes_mut().chunks_exact_mut(scalar.size()).zip(numbers) {
            spend(10);
            scalar.write(number, element);
        }
        tensor
    }

    /// The tensor that a literal spells, unless its data is absent or its size past the limit.
    pub fn from_elements(elements: &Elements) -> Option<Tensor> {
        let (Layout { scalar, shape }, bytes) =
            (Layout::of_tensor(&elements.ty).ok()?, elements.bytes()?);
        Some(match elements.is_splat() {
            true => Tensor::from_bytes(scalar, &[], bytes).splat(&shape),
            false => Tensor::from_shared(scalar, &shape, Arc::new(bytes.clone()), 0..bytes.len()),
        })
    }

    /// A tensor of `shape` in which every element is this tensor's first.
    pub fn splat(&self, shape: &[usize]) -> Tensor {
        let mut tensor = Tensor::zeros(self.scalar, shape);
        with_width!(self.scalar.size(), T => tensor.as_slice_mut::<T>().fill(self.as_slice::<T>()[0]));
        tensor
    }

    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_empty(&self) -> bool {
        self.shape.contains(&0)
    }

    /// The type as stored: a quantized tensor does not know its scales.
    pub fn ty(&self) -> TensorType {
        TensorType::new(Shape::of_sizes(&self.shape), self.scalar)
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.data {
            Data::Inline(words, length) => &bytemuck::bytes_of(words)[..usize::from(*length)],
            Data::Owned(buffer) => buffer,
            Data::Shared(owner, range) => &(**owner).as_ref()[range.clone()],
        }
    }

    /// Copies the elements first if anything else can see them.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        if !self.is_exclusive() {
            *self = Tensor::from_bytes(self.scalar, &self.shape, self.bytes());
        }
        match &mut self.data {
            Data::Inline(words, length) => {
                &mut bytemuck::bytes_of_mut(words)[..usize::from(*length)]
            }
            Data::Owned(buffer) => {
                Arc::get_mut(buffer).expect("the buffer was exclusive or has been copied")
            }
            Data::Shared(..) => unreachable!("shared memory has been copied"),
        }
    }

    /// Writing needs no copy.
    #[inline]
    pub(crate) fn is_exclusive(&self) -> bool {
        match &self.data {
            Data::Inline(..) => true,
            Data::Owned(buffer) => Arc::strong_count(buffer) == 1,
            Data::Shared(..) => false,
        }
    }

    pub fn as_slice<T: Pod>(&self) -> &[T] {
        assert_eq!(size_of::<T>(), self.scalar.size(), "a view is as wide as the elements");
        bytemuck::cast_slice(self.bytes())
    }

    pub fn as_slice_mut<T: Pod>(&mut self) -> &mut [T] {
        assert_eq!(size_of::<T>(), self.scalar.size(), "a view is as wide as the elements");
        bytemuck::cast_slice_mut(self.bytes_mut())
    }

    pub fn view<T: Pod>(&self) -> ArrayViewD<'_, T> {
        ArrayViewD::from_shape(&self.shape[..], self.as_slice()).expect("the data fills the shape")
    }

    pub fn view_mut<T: Pod>(&mut self) -> ArrayViewMutD<'_, T> {
        let shape = self.shape.clone();
        ArrayViewMutD::from_shape(&shape[..], self.as_slice_mut())
            .expect("the data fills the shape")
    }

    /// As `view`, for a tensor whose rank is known.
    pub(crate) fn array<T: Pod, D: Dimension>(&self) -> ArrayView<'_, T, D> {
        self.view().into_dimensionality().expect("the tensor has this rank")
    }

    pub(crate) fn array_mut<T: Pod, D: Dimension>(&mut self) -> ArrayViewMut<'_, T, D> {
        self.view_mut().into_dimensionality().expect("the tensor has this rank")
    }

    /// The same bytes under another type and shape, which must take as many.
    pub fn reinterpreted(self, scalar: Scalar, shape: &[usize]) -> Tensor {
        assert_eq!(
            self.bytes().len(),
            shape.iter().product::<usize>() * scalar.size(),
            "the data must fill the shape"
        );
        match self.data {
            data if scalar == self.scalar => {
                Tensor { scalar, shape: Sizes::from_slice(shape), data }
            }
            Data::Shared(owner, range) => Tensor::from_shared(scalar, shape, owner, range),
            data => Tensor { scalar, shape: Sizes::from_slice(shape), data }.normalized(),
        }
    }

    pub fn reshaped(self, shape: &[usize]) -> Tensor {
        let scalar = self.scalar;
        self.reinterpreted(scalar, shape)
    }

    /// The element at a row-major position, as a tensor of rank 0.
    pub fn element(&self, position: usize) -> Tensor {
        Tensor::from_bytes(
            self.scalar,
            &[],
            &self.bytes()[position * self.scalar.size()..][..self.scalar.size()],
        )
    }

    pub fn set_element(&mut self, position: usize, element: &Tensor) {
        let size = self.scalar.size();
        self.bytes_mut()[position * size..][..size].copy_from_slice(element.bytes());
    }

    /// `self[index]`, as a tensor of rank 0.
    pub(crate) fn at(&self, index: &[usize]) -> Tensor {
        self.element(self.position_of(index))
    }

    pub(crate) fn set_at(&mut self, index: &[usize], element: &Tensor) {
        self.set_element(self.position_of(index), element);
    }

    fn position_of(&self, index: &[usize]) -> usize {
        debug_assert_eq!(index.len(), self.rank());
        index.iter().zip(&self.shape).fold(0, |position, (index, size)| position * size + index)
    }

    pub fn number(&self, position: usize) -> Number {
        self.scalar.read(&self.bytes()[position * self.scalar.size()..])
    }

    pub fn numbers(&self) -> impl ExactSizeIterator<Item = Number> + '_ {
        self.bytes().chunks_exact(self.scalar.size()).map(|element| self.scalar.read(element))
    }

    /// An element of a boolean or integer tensor, saturated to `i64`.
    pub fn integer(&self, position: usize) -> i64 {
        self.number(position)
            .as_integer()
            .map_or(0, |value| i64::try_from(value).unwrap_or(i64::MAX))
    }

    pub fn integers(&self) -> Vec<i64> {
        (0..self.len()).map(|position| self.integer(position)).collect()
    }

    /// Whether the first element of a boolean tensor is set.
    pub fn is_true(&self) -> bool {
        self.bytes()[0] != 0
    }
}

/// Tensors are equal when their bits are.
impl PartialEq for Tensor {
    fn eq(&self, other: &Tensor) -> bool {
        self.scalar == other.scalar && self.shape == other.shape && self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.ty(), self.numbers().take(64).collect::<Vec<_>>())
    }
}
