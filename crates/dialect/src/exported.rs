//! The FlatBuffer that JAX's `Exported.serialize()` writes around a portable artifact.

use std::ops::Range;

use flatbuffers::{
    InvalidFlatbuffer, SIZE_UOFFSET, Verifier, VerifierOptions, field_index_to_field_offset,
};
use ir::diagnostic::Finding;
use spec::rule;

use crate::bytecode::MAGIC;

/// Fields of the root table. JAX only ever adds others after them.
const FUNCTION_NAME: u16 = 1;
const MODULE: u16 = 13;
/// The root table is at the front, after nothing but its own list of fields.
const MAX_ROOT_OFFSET: u32 = 256;

/// The format has no magic number. This also knows a file that is cut off, or damaged in one place.
pub(crate) fn is_one(file: &[u8]) -> bool {
    let root = file.first_chunk().map(|&offset| u32::from_le_bytes(offset));
    root.is_some_and(|root| (1..=MAX_ROOT_OFFSET).contains(&root))
        && (matches!(field(file, MODULE), Ok(Some(_)))
            || memchr::memmem::find(file, MAGIC).is_some())
}

/// Where the function's own artifact is. Those of its derivatives (`vjp_order`) are in tables of their own.
pub(crate) fn artifact(file: &[u8]) -> Result<Range<usize>, Finding> {
    // The name is last in the file, so any cut takes it.
    match (bytes_of(file, MODULE), bytes_of(file, FUNCTION_NAME)) {
        (Ok(Some(module)), Ok(Some(_))) if file[module.clone()].starts_with(MAGIC) => Ok(module),
        _ => Err(Finding::invalid(
            rule::bytecode::damaged,
            "this looks like what JAX's `Exported.serialize()` writes, but it is damaged or cut off",
        )
        .help("check that the file was written and copied whole, and in binary mode")),
    }
}

/// The position of a field of the root table.
fn field(file: &[u8], index: u16) -> Result<Option<usize>, InvalidFlatbuffer> {
    let options = VerifierOptions::default();
    let mut verifier = Verifier::new(&options, file);
    let root = verifier.get_uoffset(0)? as usize;
    verifier.visit_table(root)?.deref(field_index_to_field_offset(index))
}

/// The content of a field that is a string, or a vector of bytes.
fn bytes_of(file: &[u8], index: u16) -> Result<Option<Range<usize>>, InvalidFlatbuffer> {
    let Some(field) = field(file, index)? else { return Ok(None) };
    let options = VerifierOptions::default();
    let mut verifier = Verifier::new(&options, file);
    let vector = field.saturating_add(verifier.get_uoffset(field)? as usize);
    let length = verifier.get_uoffset(vector)? as usize;
    let start = vector + SIZE_UOFFSET;
    verifier.range_in_buffer(start, length)?;
    Ok(Some(start..start + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &[u8] = include_bytes!("../tests/artifacts/square.jax");

    #[test]
    fn the_artifact_is_that_of_the_function_and_not_of_its_derivative() {
        let starts: Vec<usize> = memchr::memmem::find_iter(FILE, MAGIC).collect();
        assert_eq!(starts.len(), 2);
        assert!(is_one(FILE));
        assert_eq!(artifact(FILE).unwrap().start, starts[1]);
    }

    #[test]
    fn a_cut_is_found_and_no_damage_leads_outside_the_file() {
        let end_of_name = FILE.iter().rposition(|&byte| byte != 0).unwrap();
        assert!((0..=end_of_name).all(|length| artifact(&FILE[..length]).is_err()));
        for (position, byte) in (0..FILE.len()).flat_map(|at| [0, 0x7F, 0xFF].map(|to| (at, to))) {
            let mut damaged = FILE.to_vec();
            damaged[position] = byte;
            assert!(artifact(&damaged).map_or(true, |range| damaged[range].starts_with(MAGIC)));
        }
    }
}
