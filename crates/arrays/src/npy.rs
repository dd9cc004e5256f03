//! NumPy's `.npy` format.
//!
//! The header is read here because the crates for it allocate whatever length a file claims, backtrack on nested
//! headers, and refuse what Python 2 and `ml_dtypes` write.

use std::io::{self, Read, Write};
use std::path::Path;

use scalar::{Class, Scalar};

use super::AtomicFile;
use super::array::{Description, Stored};
use interpreter::Tensor;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// Sixty-four dimensions fit many times over.
const MAX_HEADER: usize = 1 << 16;
const ALIGNMENT: usize = 64;

/// Reads up to the first element, and says how many bytes that took. An error completes "FILE ...".
pub(super) fn read_header(reader: &mut dyn Read) -> Result<(Description, usize), String> {
    let mut take = |length: usize| {
        let mut bytes = vec![0; length];
        reader
            .read_exact(&mut bytes)
            .map(|()| bytes)
            .map_err(|_| "is cut off inside its header".to_owned())
    };
    let lead = take(8)?;
    let width = match lead.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        Some([major, minor]) => {
            return Err(format!("has the unknown .npy version {major}.{minor}"));
        }
        _ => return Err("is not a .npy array".to_owned()),
    };
    let length = take(width)?.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    if length > MAX_HEADER {
        return Err(format!("claims a header of {length} bytes, so it is damaged"));
    }
    Ok((parse_header(&String::from_utf8_lossy(&take(length)?))?, lead.len() + width + length))
}

fn parse_header(header: &str) -> Result<Description, String> {
    let damaged = |key: &str| format!("has a damaged header: no usable `{key}`");
    let header = header.replace('"', "'");
    let entry = |key: &str| {
        Some(header.split_once(&format!("'{key}'"))?.1.trim_start().strip_prefix(':')?.trim_start())
    };

    let descr = entry("descr").ok_or_else(|| damaged("descr"))?;
    if descr.starts_with(['[', '(', '{']) {
        return Err("holds a structured array; save each field as an array of its own".to_owned());
    }
    let descr = descr
        .strip_prefix('\'')
        .and_then(|rest| rest.split_once('\''))
        .ok_or_else(|| damaged("descr"))?
        .0;
    let column_major = match entry("fortran_order") {
        Some(rest) if rest.starts_with("True") => true,
        Some(rest) if rest.starts_with("False") => false,
        _ => return Err(damaged("fortran_order")),
    };
    let sizes = entry("shape")
        .and_then(|rest| rest.strip_prefix('(')?.split_once(')'))
        .ok_or_else(|| damaged("shape"))?
        .0;
    let sizes = sizes.trim().trim_end_matches(',').split_terminator(',');
    let shape =
        sizes.map(|size| size.trim().trim_end_matches('L').parse().ok()).collect::<Option<_>>();
    Ok(Description {
        stored: element_type(descr.trim_start_matches(['<', '>', '|', '=']))?,
        big_endian: descr.starts_with('>'),
        column_major,
        shape: shape.ok_or_else(|| damaged("shape"))?,
    })
}

fn element_type(code: &str) -> Result<Stored, String> {
    match code {
        "V1" => return Ok(Stored::Raw(1)),
        "V2" => return Ok(Stored::Raw(2)),
        "V4" => return Ok(Stored::Raw(4)),
        "c4" => return Ok(Stored::Known(Scalar::C32)),
        "f1" => return Ok(Stored::Known(Scalar::F8E5M2)),
        _ if code.starts_with('O') => {
            return Err("holds an object array, which is never unpickled".to_owned());
        }
        _ if code.starts_with(['U', 'S']) => return Err("holds strings, not numbers".to_owned()),
        _ => {}
    }
    let known = Scalar::ALL.iter().find(|&&scalar| type_code(scalar) == code);
    known
        .map(|&scalar| Stored::Known(scalar))
        .ok_or_else(|| format!("holds elements of NumPy type `{code}`, which StableHLO lacks"))
}

/// NumPy's kind and size; `V` for the types that only `ml_dtypes` knows.
pub(super) fn type_code(scalar: Scalar) -> String {
    let kind = match scalar.class() {
        Class::Boolean => 'b',
        _ if scalar.bits() < 8 => 'V',
        Class::Signed => 'i',
        Class::Unsigned => 'u',
        Class::Float if matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64) => 'f',
        Class::Float => 'V',
        Class::Complex if scalar.part().is_narrow_float() => 'V',
        Class::Complex => 'c',
    };
    format!("{kind}{}", scalar.size())
}

/// Its length does not depend on the first size, so that a stack's header can be rewritten when its length is known.
pub(super) fn header(scalar: Scalar, shape: &[usize]) -> Vec<u8> {
    let order = if scalar.size() == 1 { '|' } else { '<' };
    let sizes = shape.iter().map(usize::to_string).collect::<Vec<_>>();
    let tuple = if let [only] = &sizes[..] { format!("{only},") } else { sizes.join(", ") };
    let text = format!(
        "{{'descr': '{order}{}', 'fortran_order': False, 'shape': ({tuple}), }}",
        type_code(scalar)
    );
    let room_to_grow = sizes.first().map_or(0, |first| usize::MAX.to_string().len() - first.len());
    let lead = MAGIC.len() + 4;
    let length = (lead + text.len() + room_to_grow + 1).next_multiple_of(ALIGNMENT) - lead;
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), format!("{text:<0$}\n", length - 1).as_bytes()]
        .concat()
}

pub(super) fn write_elements(tensor: &Tensor, writer: &mut dyn Write) -> io::Result<()> {
    let scalar = tensor.scalar();
    if scalar.is_signed() && scalar.bits() < 8 {
        // ml_dtypes keeps the unused bits clear.
        return writer.write_all(
            &tensor
                .bytes()
                .iter()
                .map(|byte| byte & ((1 << scalar.bits()) - 1))
                .collect::<Vec<_>>(),
        );
    }
    writer.write_all(tensor.bytes())
}

pub fn write_npy(tensor: &Tensor, writer: &mut dyn Write) -> io::Result<()> {
    writer.write_all(&header(tensor.scalar(), tensor.shape()))?;
    write_elements(tensor, writer)
}

/// Writes a whole file, or leaves `path` as it was.
pub fn save_npy(tensor: &Tensor, path: &Path) -> interpreter::Result<()> {
    AtomicFile::write(path, |file| write_npy(tensor, file))
}
