//! One array of a data file, read whole or one entry at a time.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use dialect::mapping::Mapping;
use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use ir::diagnostic::Finding;
use ir::limits::MAX_RANK;
use ir::{Shape, TensorType};
use kernels::with_width;
use scalar::Scalar;
use spec::rule;

use super::conform::{check_shape, conform, from_raw};
use super::npy;
use interpreter::{Layout, Result, Sizes, Tensor};

/// How much of a stream is read before its memory is given back.
const RELEASE_STEP: usize = 1 << 20;
/// No deflated stream grows by more.
const MAX_INFLATION: usize = 1032;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stored {
    Known(Scalar),
    /// So many bytes of a type that NumPy does not know. The wanted type says which.
    Raw(usize),
    /// Elements of fewer than 8 bits, with no gaps between them.
    Packed(Scalar),
}

#[derive(Clone, Debug)]
pub(super) struct Description {
    pub(super) stored: Stored,
    pub(super) big_endian: bool,
    pub(super) column_major: bool,
    pub(super) shape: Sizes,
}

/// A piece of a file, which for a member of an archive may be deflated and has a checksum.
#[derive(Clone)]
pub(super) struct Extent {
    pub(super) file: Arc<Mapping>,
    pub(super) range: Range<usize>,
    pub(super) deflated: bool,
    pub(super) checksum: Option<u32>,
}

#[derive(Clone)]
pub struct Array {
    /// The file, and the key within it.
    name: String,
    description: Description,
    extent: Extent,
    header_length: usize,
}

impl Array {
    pub(super) fn from_npy(name: String, extent: Extent) -> Result<Array> {
        let (description, header_length) =
            npy::read_header(&mut extent.reader()).map_err(|flaw| unusable(&name, &flaw))?;
        Array::new(name, description, extent, header_length)
    }

    /// Holds the header's promise against the size of the file, before anything is allocated for it.
    pub(super) fn new(
        name: String,
        description: Description,
        extent: Extent,
        header_length: usize,
    ) -> Result<Array> {
        let promised = Layout::new(description.carrier(), &description.shape)
            .ok()
            .filter(|_| description.shape.len() <= MAX_RANK);
        let held = extent
            .range
            .len()
            .saturating_mul(if extent.deflated { MAX_INFLATION } else { 1 })
            .saturating_sub(header_length);
        let byte_count = |layout: Layout| match description.stored {
            Stored::Packed(scalar) => {
                layout.byte_count().saturating_mul(scalar.bits() as usize) / 8
            }
            _ => layout.byte_count(),
        };
        match promised.map(byte_count) {
            None => Err(unusable(&name, "claims a shape that no array can have")),
            Some(promised) if promised > held => Err(unusable(
                &name,
                &format!(
                    "is cut off: its shape {:?} needs {promised} bytes, and there are fewer",
                    description.shape
                ),
            )),
            Some(promised) if promised < held && !extent.deflated => Err(unusable(
                &name,
                &format!(
                    "has {} bytes after its last element; save one array to a file",
                    held - promised
                ),
            )),
            Some(_) => Ok(Array { name, description, extent, header_length }),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn shape(&self) -> &[usize] {
        &self.description.shape
    }

    /// The element type that the file names; `None` for the raw bytes that `ml_dtypes` saves.
    pub fn scalar(&self) -> Option<Scalar> {
        match self.description.stored {
            Stored::Known(scalar) | Stored::Packed(scalar) => Some(scalar),
            Stored::Raw(_) => None,
        }
    }

    /// The array as a value of type `wanted`. Its bytes stay in the file's mapping if they need no change and are aligned.
    pub fn read(&self, wanted: &TensorType) -> Result<Tensor> {
        check_shape(&self.name, &self.held(), self.shape(), wanted)?;
        if let Stored::Packed(scalar) = self.description.stored {
            return conform(&self.name, self.unpack(scalar)?, wanted);
        }
        let Description { shape, column_major, .. } = &self.description;
        let stored_shape: Sizes =
            if *column_major { shape.iter().rev().copied().collect() } else { shape.clone() };
        let carrier = self.description.carrier();
        let Extent { file, range, checksum, .. } = &self.extent;
        let elements = range.start + self.header_length..range.end;
        let mut tensor =
            if checksum.is_none() && Tensor::is_aligned(carrier, &file[elements.clone()]) {
                Tensor::from_shared(carrier, &stored_shape, file.clone(), elements)
            } else {
                // A stream gives the file's pages back as it goes, so that the elements are in memory only once.
                let mut stream = self.stream()?;
                let tensor = self.next_block(&mut stream, &stored_shape)?;
                self.finish(&mut stream)?;
                tensor
            };
        if *column_major {
            tensor = with_width!(carrier.size(), T => Tensor::from_view(carrier, tensor.view::<T>().reversed_axes()));
        }
        self.decode(tensor, wanted)
    }

    /// The first of two elements is in the low half of their byte, as PyTorch packs them.
    fn unpack(&self, scalar: Scalar) -> Result<Tensor> {
        if scalar.bits() != 4 {
            let flaw =
                format!("holds packed `{scalar}`, whose order of bits the format leaves open");
            return Err(unusable(&self.name, &flaw).help("save the array with `numpy.save`"));
        }
        let mut tensor = Tensor::zeros(scalar, self.shape());
        for (pair, byte) in tensor.bytes_mut().chunks_exact_mut(2).zip(self.extent.as_ref()) {
            pair.copy_from_slice(&[byte & 0xF, byte >> 4]);
        }
        Ok(tensor)
    }

    /// Reads the array as entries along its first axis.
    pub(super) fn into_stack(self, entry: &TensorType) -> Result<Stack> {
        let Description { column_major, stored, .. } = self.description;
        let rest = if column_major || matches!(stored, Stored::Packed(_)) {
            Rest::Whole(
                self.read(&TensorType::new(Shape::of_sizes(self.shape()), entry.element.clone()))?,
            )
        } else {
            Rest::Streamed(self.stream()?)
        };
        Ok(Stack { array: self, rest, taken: 0 })
    }

    /// Completes "holds ...".
    fn held(&self) -> String {
        match self.description.stored {
            Stored::Known(scalar) | Stored::Packed(scalar) => {
                format!("`{}`", TensorType::new(Shape::of_sizes(self.shape()), scalar))
            }
            Stored::Raw(size) => format!("raw {size}-byte elements of shape {:?}", self.shape()),
        }
    }

    fn stream(&self) -> Result<Stream> {
        let mut stream = CrcReader::new(self.extent.reader());
        io::copy(&mut stream.by_ref().take(self.header_length as u64), &mut io::sink())
            .map_err(|error| self.damaged(&error))?;
        Ok(stream)
    }

    fn next_block(&self, stream: &mut Stream, shape: &[usize]) -> Result<Tensor> {
        let mut tensor = Tensor::zeros(self.description.carrier(), shape);
        stream.read_exact(tensor.bytes_mut()).map_err(|error| self.damaged(&error))?;
        Ok(tensor.normalized())
    }

    fn finish(&self, stream: &mut Stream) -> Result<()> {
        let at_end = stream.read(&mut [0]).map_err(|error| self.damaged(&error))? == 0;
        match at_end && self.extent.checksum.is_none_or(|checksum| checksum == stream.crc().sum()) {
            true => Ok(()),
            false => Err(self.damaged(&"its checksum or length is wrong")),
        }
    }

    fn damaged(&self, cause: &dyn std::fmt::Display) -> Finding {
        unusable(&self.name, &format!("is damaged or cut off: {cause}"))
    }

    fn decode(&self, mut tensor: Tensor, wanted: &TensorType) -> Result<Tensor> {
        let word = tensor.scalar().part().size();
        if self.description.big_endian && word > 1 {
            tensor.bytes_mut().chunks_exact_mut(word).for_each(<[u8]>::reverse);
        }
        if self.scalar().is_none() {
            tensor = from_raw(&self.name, tensor, wanted)?;
        }
        conform(&self.name, tensor, wanted)
    }
}

impl Description {
    /// A type as wide as the stored elements.
    fn carrier(&self) -> Scalar {
        match self.stored {
            Stored::Known(scalar) | Stored::Packed(scalar) => scalar,
            Stored::Raw(1) => Scalar::U8,
            Stored::Raw(2) => Scalar::U16,
            Stored::Raw(_) => Scalar::U32,
        }
    }
}

pub(super) fn unusable(name: &str, flaw: &str) -> Finding {
    Finding::bad_data(rule::data::format, format!("`{name}` {flaw}"))
}

type Stream = CrcReader<Box<dyn Read + Send>>;

enum Rest {
    Streamed(Stream),
    /// The entries of a column-major array are interleaved, and those of a packed one may share a byte.
    Whole(Tensor),
}

/// The entries of an array that have not been taken yet.
pub(super) struct Stack {
    array: Array,
    rest: Rest,
    taken: usize,
}

impl Stack {
    pub(super) fn left(&self) -> usize {
        self.array.shape()[0] - self.taken
    }

    pub(super) fn take(&mut self, wanted: &TensorType) -> Result<Tensor> {
        let (array, shape) = (&self.array, &self.array.shape()[1..]);
        self.taken += 1;
        match &mut self.rest {
            Rest::Streamed(stream) => {
                let entry = array.next_block(stream, shape)?;
                if self.taken == array.shape()[0] {
                    array.finish(stream)?;
                }
                array.decode(entry, wanted)
            }
            Rest::Whole(tensor) => {
                let size = tensor.bytes().len() / array.shape()[0];
                let entry = Tensor::from_bytes(
                    tensor.scalar(),
                    shape,
                    &tensor.bytes()[(self.taken - 1) * size..][..size],
                );
                conform(&array.name, entry, wanted)
            }
        }
    }
}

impl Extent {
    fn reader(&self) -> Box<dyn Read + Send> {
        let bytes = Releasing { bytes: Cursor::new(self.clone()), released: 0 };
        if self.deflated { Box::new(DeflateDecoder::new(bytes)) } else { Box::new(bytes) }
    }
}

impl AsRef<[u8]> for Extent {
    fn as_ref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

/// Reads an extent, and gives back the memory of what it has passed.
struct Releasing {
    bytes: Cursor<Extent>,
    released: usize,
}

impl Read for Releasing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = buffer.len().min(RELEASE_STEP);
        let count = self.bytes.read(&mut buffer[..wanted])?;
        let (position, Extent { file, range, .. }) =
            (self.bytes.position() as usize, self.bytes.get_ref());
        if position - self.released >= RELEASE_STEP {
            file.release(range.start + self.released..range.start + position);
            self.released = position;
        }
        Ok(count)
    }
}
