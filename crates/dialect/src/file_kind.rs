//! What a file is, told by its content. Programs and data files share it, since each is handed over for the other.

use encoding_rs::UTF_8;

use crate::{bytecode, exported};

/// A text file shows its kind within so many bytes.
const HEAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Bytecode,
    /// What JAX's `Exported.serialize()` writes.
    Exported,
    HloProtobuf,
    Npy,
    Zip,
    Safetensors,
    Json,
    Pickle,
    /// A tar archive, or a compressed file.
    Packed,
    LfsPointer,
    /// MLIR text is among these.
    Other,
}

impl FileKind {
    pub fn of(file: &[u8]) -> FileKind {
        match file {
            _ if file.starts_with(bytecode::MAGIC) => FileKind::Bytecode,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => FileKind::Npy,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => FileKind::Zip,
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => FileKind::Safetensors,
            // A pickle ends with a full stop. PyTorch's older format is a pickled magic number, and then more.
            [0x80, 2..=5, .., b'.'] | [0x80, 2, 0x8A, 0x0A, 0x6C, 0xFC, ..] => FileKind::Pickle,
            [0x1F, 0x8B, 8, ..]
            | [0x28, 0xB5, 0x2F, 0xFD, ..]
            | [0xFD, b'7', b'z', b'X', b'Z', ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => FileKind::Packed,
            _ if matches!(file.get(257..263), Some(b"ustar\0" | b"ustar ")) && file[99] == 0 => {
                FileKind::Packed
            }
            _ if exported::is_one(file) => FileKind::Exported,
            _ if is_hlo_protobuf(file) => FileKind::HloProtobuf,
            _ => FileKind::of_text(UTF_8.decode(&file[..file.len().min(HEAD)]).0.trim_start()),
        }
    }

    fn of_text(head: &str) -> FileKind {
        match head.strip_prefix('{') {
            Some(rest) if rest.trim_start().starts_with('"') => FileKind::Json,
            _ if head.starts_with("version https://git-lfs") => FileKind::LfsPointer,
            _ => FileKind::Other,
        }
    }

    /// Completes "this is ...".
    pub fn description(self) -> &'static str {
        match self {
            FileKind::Bytecode => "a program in bytecode",
            FileKind::Exported => "a program that JAX has serialized",
            FileKind::HloProtobuf => "XLA's HLO protobuf",
            FileKind::Npy => "a NumPy array (.npy)",
            FileKind::Zip => "a zip archive, such as NumPy's arrays (.npz) or PyTorch's .pt",
            FileKind::Safetensors => "a file of arrays (.safetensors)",
            FileKind::Json => "JSON",
            FileKind::Pickle => "a Python pickle",
            FileKind::Packed => "a compressed file or a tar archive",
            FileKind::LfsPointer => "a Git LFS pointer",
            FileKind::Other => "of an unknown kind",
        }
    }

    /// How to get at the real file, if this only stands for it.
    pub fn way_to_unwrap(self) -> Option<&'static str> {
        match self {
            FileKind::Packed => Some("unpack it first"),
            FileKind::LfsPointer => Some("fetch the file with `git lfs pull`"),
            _ => None,
        }
    }
}

/// An `HloModuleProto` opens with two names and a computation, as its fields 1 to 3. It is the first field of an
/// `HloProto`, which is the first of an `HloSnapshot`.
fn is_hlo_protobuf(file: &[u8]) -> bool {
    let is_module = |message: &[u8]| {
        let (_, rest) = protobuf_field(message, 1)?;
        let (entry, rest) = protobuf_field(rest, 2)?;
        protobuf_field(rest, 3).map(|_| entry.iter().all(u8::is_ascii_graphic))
    };
    std::iter::successors(Some(file), |message| Some(protobuf_field(message, 1)?.0))
        .take(3)
        .any(|message| is_module(message) == Some(true))
}

/// The bytes of field `number` if `message` opens with it, and what follows them.
fn protobuf_field(message: &[u8], number: u8) -> Option<(&[u8], &[u8])> {
    const LENGTH_DELIMITED: u8 = 2;
    let rest = message.strip_prefix(&[number << 3 | LENGTH_DELIMITED])?;
    let (digits, rest) = rest.split_at(rest.iter().take(5).position(|byte| byte & 0x80 == 0)? + 1);
    let length = digits.iter().rev().fold(0, |length, byte| length << 7 | usize::from(byte & 0x7F));
    rest.split_at_checked(length)
}
