//! The one place where a data file comes in. Its kind is told by content, never by name.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dialect::file_kind::FileKind;
use dialect::mapping::{self, Mapping};
use dialect::suggest::did_you_mean;
use ir::diagnostic::Finding;
use zip::{CompressionMethod, ZipArchive};

use super::array::{Array, Extent, unusable};
use super::{npy, safetensors_file};
use interpreter::Result;

/// A file of arrays shows its kind within so many bytes.
const HEAD: usize = 256;
const FROM_PYTORCH: &str = "convert it with `safetensors.torch.save_file(torch.load(FILE), \"weights.safetensors\")`, \
                            or one tensor with `numpy.save(\"x.npy\", torch.load(FILE).numpy())`";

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

    /// Every file that opening `argument` reads: for an index, its shards too.
    pub fn files_of(argument: &Path) -> Vec<PathBuf> {
        let path = Container::file_of(argument);
        let index = (peek(path) == Some(FileKind::Json)).then(|| map(path).ok()).flatten();
        let shards = index.and_then(|index| safetensors_file::shards("", &index).ok());
        let shards = shards.into_iter().flatten().map(|(shard, _)| path.with_file_name(shard));
        [path.to_owned()].into_iter().chain(shards).collect()
    }

    /// Whether `argument` names arrays, as far as a look at the start of a regular file tells.
    pub fn is_named_by(argument: &Path) -> bool {
        use FileKind::{Json, Npy, Safetensors, Zip};
        matches!(peek(Container::file_of(argument)), Some(Npy | Zip | Safetensors | Json))
    }

    /// Opens `FILE` or `FILE:KEY`.
    pub fn open(argument: &Path) -> Result<Container> {
        let (path, keyed) = (Container::file_of(argument), split_key(argument));
        let (name, file) = (path.display().to_string(), map(path)?);
        let container = match FileKind::of(&file) {
            FileKind::Json => Container::of_index(path, &name, &file)?,
            _ => Container::read(&name, file)?,
        };
        match keyed {
            Some((_, key)) => container.pick(&name, key),
            None => Ok(container),
        }
    }

    pub fn read(name: &str, file: Mapping) -> Result<Container> {
        let file = Arc::new(file);
        let (kind, arrays) = match FileKind::of(&file) {
            FileKind::Npy => {
                let extent = Extent { range: 0..file.len(), file, deflated: false, checksum: None };
                let array = Array::from_npy(name.to_owned(), extent)?;
                (ContainerKind::Single, vec![(String::new(), array)])
            }
            FileKind::Zip => (ContainerKind::Archive, members(name, &file)?),
            FileKind::Safetensors => {
                (ContainerKind::Weights, safetensors_file::arrays(name, &file)?)
            }
            other => return Err(no_arrays(name, other, &file)),
        };
        Ok(Container { kind, arrays })
    }

    fn of_index(path: &Path, name: &str, index: &[u8]) -> Result<Container> {
        let mut arrays = Vec::new();
        for (shard, mut keys) in safetensors_file::shards(name, index)? {
            let shard = path.with_file_name(shard);
            let file = map(&shard).map_err(|fault| {
                fault.help(format!("`{name}` names this shard, so keep the two in one folder"))
            })?;
            let shard = shard.display().to_string();
            let held = Container::read(&shard, file)?.arrays;
            arrays.extend(held.into_iter().filter(|(key, _)| keys.remove(key)));
            if let Some(key) = keys.first() {
                return Err(unusable(&shard, &format!("lacks `{key}`, which `{name}` puts there")));
            }
        }
        Ok(Container { kind: ContainerKind::Weights, arrays })
    }

    fn pick(mut self, name: &str, key: &str) -> Result<Container> {
        let Some(position) = self.arrays.iter().position(|(found, _)| found == key) else {
            return Err(unusable(name, &format!("has no array called `{key}`"))
                .help(hint_at_keys(self.arrays.iter().map(|(key, _)| key.as_str()), key)));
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

/// For one who looked for `key` among `keys` in vain.
pub(super) fn hint_at_keys<'a>(keys: impl Iterator<Item = &'a str> + Clone, key: &str) -> String {
    did_you_mean("", key, keys.clone())
        .unwrap_or_else(|| format!("the keys begin with {:?}", keys.take(8).collect::<Vec<_>>()))
}

fn map(path: &Path) -> Result<Mapping> {
    Mapping::open(path).map_err(|error| mapping::unreadable(&path.display().to_string(), &error))
}

/// A pipe can be read only once, so it gives `None`.
fn peek(path: &Path) -> Option<FileKind> {
    let mut head = Vec::new();
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    file.take(HEAD as u64).read_to_end(&mut head).ok()?;
    Some(FileKind::of(&head))
}

fn no_arrays(name: &str, kind: FileKind, file: &[u8]) -> Finding {
    const SAVE: &str = "save the array with `numpy.save`";
    const FROM_RAW: &str = "raw elements, as in a .bin file, say nothing of their type and shape: convert them with \
                            `numpy.save(\"x.npy\", numpy.fromfile(FILE, DTYPE).reshape(SHAPE))`";
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let (what, help) = match kind {
        FileKind::Other if file.is_empty() => ("empty", SAVE),
        FileKind::Other if npy::MAGIC.starts_with(file) => ("cut off", SAVE),
        FileKind::Other if file.iter().take(HEAD).all(is_text) => ("text", SAVE),
        FileKind::Other => (kind.description(), FROM_RAW),
        FileKind::Pickle => ("a Python pickle, such as PyTorch's older .pt", FROM_PYTORCH),
        _ => (kind.description(), kind.way_to_unwrap().unwrap_or(SAVE)),
    };
    unusable(name, &format!("is {what}, not a .npy, .npz or .safetensors file")).help(help)
}

fn members(name: &str, file: &Arc<Mapping>) -> Result<Vec<(String, Array)>> {
    let damaged = |error| unusable(name, &format!("is a damaged or cut-off archive: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(&file[..])).map_err(damaged)?;
    if archive.file_names().any(|member| member.ends_with("/data.pkl")) {
        let what = "is a PyTorch file (.pt, .pth or .bin), which is never unpickled";
        return Err(unusable(name, what).help(FROM_PYTORCH));
    }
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
