//! The one place where a data file comes in. Its kind is told by content, never by name.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use dialect::mapping::Mapping;
use dialect::suggest::did_you_mean;
use ir::diagnostic::Finding;
use safetensors::{Dtype, SafeTensors};
use scalar::Scalar;
use spec::rule;
use zip::{CompressionMethod, ZipArchive};

use super::array::{Array, Description, Extent, Stored, unusable};
use super::npy;
use interpreter::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerKind {
    /// One array, or one picked by its key.
    Single,
    /// Arrays that count by their order.
    Archive,
    /// Arrays that count by their keys.
    Weights,
}

pub struct Container {
    pub kind: ContainerKind,
    /// With their keys, in stored order.
    pub arrays: Vec<(String, Array)>,
}

impl Container {
    /// The file that `FILE` or `FILE:KEY` names.
    pub fn file_of(argument: &Path) -> &Path {
        split_key(argument).map_or(argument, |(file, _)| file)
    }

    /// Opens `FILE` or `FILE:KEY`.
    pub fn open(argument: &Path) -> Result<Container> {
        let (path, keyed) = (Container::file_of(argument), split_key(argument));
        let name = path.display().to_string();
        let file = Mapping::open(path).map_err(|error| {
            Finding::bad_data(rule::file::unreadable, format!("cannot read `{name}`: {error}"))
        })?;
        let container = Container::read(&name, file)?;
        match keyed {
            Some((_, key)) => container.pick(&name, key),
            None => Ok(container),
        }
    }

    pub fn read(name: &str, file: Mapping) -> Result<Container> {
        let file = Arc::new(file);
        match file[..] {
            _ if file.starts_with(npy::MAGIC) => {
                let extent = Extent { range: 0..file.len(), file, deflated: false, checksum: None };
                Ok(Container {
                    kind: ContainerKind::Single,
                    arrays: vec![(String::new(), Array::from_npy(name.to_owned(), extent)?)],
                })
            }
            [b'P', b'K', 3 | 5, 4 | 6, ..] => {
                Ok(Container { kind: ContainerKind::Archive, arrays: members(name, &file)? })
            }
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => {
                Ok(Container { kind: ContainerKind::Weights, arrays: weights(name, &file)? })
            }
            _ => Err(unusable(
                name,
                &format!("is {}, not a .npy, .npz or .safetensors file", guess_kind(&file)),
            )
            .help("save the array with `numpy.save`")),
        }
    }

    fn pick(mut self, name: &str, key: &str) -> Result<Container> {
        let Some(position) = self.arrays.iter().position(|(found, _)| found == key) else {
            let keys = self.arrays.iter().map(|(key, _)| key.as_str());
            let some_keys =
                format!("its keys begin with {:?}", keys.clone().take(8).collect::<Vec<_>>());
            return Err(unusable(name, &format!("has no array called `{key}`"))
                .help(did_you_mean("", key, keys).unwrap_or(some_keys)));
        };
        Ok(Container {
            kind: ContainerKind::Single,
            arrays: vec![self.arrays.swap_remove(position)],
        })
    }
}

/// A file that has the whole name comes first.
fn split_key(argument: &Path) -> Option<(&Path, &str)> {
    let text = argument.to_str().filter(|_| !argument.exists())?;
    text.match_indices(':')
        .map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]))
        .find(|(file, _)| file.is_file())
}

fn guess_kind(bytes: &[u8]) -> &'static str {
    match bytes {
        [] => "empty",
        [0x80, 2..=5, ..] => "a Python pickle",
        [0x1F, 0x8B, ..] => "a compressed file",
        [b'M', b'L', 0xEF, b'R', ..] => "a program",
        _ if npy::MAGIC.starts_with(bytes) => "cut off",
        _ if bytes.starts_with(b"version https://git-lfs") => "a Git LFS pointer",
        _ if bytes
            .iter()
            .take(256)
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) =>
        {
            "text"
        }
        _ => "of an unknown kind",
    }
}

fn members(name: &str, file: &Arc<Mapping>) -> Result<Vec<(String, Array)>> {
    let damaged = |error| unusable(name, &format!("is a damaged or cut-off archive: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(&file[..])).map_err(damaged)?;
    let mut arrays = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(damaged)?;
        if member.is_dir() {
            continue;
        }
        let key = member.name().strip_suffix(".npy").unwrap_or(member.name()).to_owned();
        let name = format!("{name}:{key}");
        let deflated = member.compression() == CompressionMethod::DEFLATE;
        if member.encrypted() || !(deflated || member.compression() == CompressionMethod::STORE) {
            return Err(unusable(
                &name,
                "is encrypted, or compressed in a way that NumPy does not use",
            ));
        }
        let end = member
            .data_start()
            .checked_add(member.compressed_size())
            .filter(|&end| end <= file.len() as u64);
        let range = member.data_start() as usize
            ..end.ok_or_else(|| unusable(&name, "is cut off"))? as usize;
        arrays.push((
            key,
            Array::from_npy(
                name,
                Extent { file: file.clone(), range, deflated, checksum: Some(member.crc32()) },
            )?,
        ));
    }
    Ok(arrays)
}

fn weights(name: &str, file: &Arc<Mapping>) -> Result<Vec<(String, Array)>> {
    let (header_length, metadata) = SafeTensors::read_metadata(file).map_err(|error| {
        unusable(name, &format!("is a damaged or cut-off .safetensors file: {error}"))
    })?;
    let start = size_of::<u64>() + header_length;
    let mut entries: Vec<_> = metadata.tensors().into_iter().collect();
    entries.sort_by_key(|(key, info)| (info.data_offsets, key.clone()));
    let array = |(key, info): (String, &safetensors::tensor::TensorInfo)| {
        let name = format!("{name}:{key}");
        let scalar = scalar_of(info.dtype).ok_or_else(|| {
            unusable(
                &name,
                &format!("holds packed `{}` elements, which cannot be read", info.dtype),
            )
        })?;
        let description = Description {
            stored: Stored::Known(scalar),
            big_endian: false,
            column_major: false,
            shape: info.shape[..].into(),
        };
        let range = start + info.data_offsets.0..start + info.data_offsets.1;
        Ok((
            key,
            Array::new(
                name,
                description,
                Extent { file: file.clone(), range, deflated: false, checksum: None },
                0,
            )?,
        ))
    };
    entries.into_iter().map(array).collect()
}

fn scalar_of(dtype: Dtype) -> Option<Scalar> {
    Some(match dtype {
        Dtype::BOOL => Scalar::I1,
        Dtype::I8 => Scalar::I8,
        Dtype::I16 => Scalar::I16,
        Dtype::I32 => Scalar::I32,
        Dtype::I64 => Scalar::I64,
        Dtype::U8 => Scalar::U8,
        Dtype::U16 => Scalar::U16,
        Dtype::U32 => Scalar::U32,
        Dtype::U64 => Scalar::U64,
        Dtype::F8_E5M2 => Scalar::F8E5M2,
        Dtype::F8_E4M3 => Scalar::F8E4M3FN,
        Dtype::F8_E8M0 => Scalar::F8E8M0FNU,
        Dtype::BF16 => Scalar::BF16,
        Dtype::F16 => Scalar::F16,
        Dtype::F32 => Scalar::F32,
        Dtype::F64 => Scalar::F64,
        Dtype::C64 => Scalar::C64,
        _ => return None,
    })
}
