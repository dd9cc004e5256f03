//! What no `.mlir` file can show: the faults of a portable artifact, and JAX's container around one.

use crate::support::{INTERP, Scratch, VERIFY, i32_npy};

/// `module attributes {a.b = sparse<[[0]], [1]> : tensor<2xi32>} {}`, as MLIR writes it.
const SPARSE: &[u8] = b"\
    \x4D\x4C\xEF\x52\x0D\x4D\x4C\x49\x52\x32\x33\x2E\x30\x2E\x30\x67\x69\x74\x00\x01\x0D\x03\
    \x01\x03\x01\x03\x07\x03\x23\x0D\x0B\x01\x0D\x13\x0B\x13\x2F\x1F\x07\x01\x0B\x0F\x13\x17\
    \x0F\x13\x02\x61\x03\x03\x03\x05\x05\x05\x29\x03\x07\x09\x25\x05\x11\x00\x00\x00\x00\x00\
    \x00\x00\x00\x25\x09\x09\x01\x00\x00\x00\x1F\x01\x02\x02\x1B\x03\x09\x01\x1B\x05\x05\x05\
    \x07\x01\x02\x04\x1B\x03\x05\x01\x04\x19\x05\x01\x51\x0B\x01\x01\x07\x04\x07\x03\x01\x01\
    \x06\x03\x01\x05\x01\x00\x2F\x07\x09\x0F\x11\x62\x75\x69\x6C\x74\x69\x6E\x00\x6D\x6F\x64\
    \x75\x6C\x65\x00\x61\x2E\x62\x00\x08\x09\x03\x05\x01\x01";

pub const RULES: [&str; 3] = ["bytecode.encoding", "bytecode.damaged", "bytecode.version"];

#[test]
fn each_fault_of_an_artifact_has_its_code_and_verdict() {
    let newer = [&SPARSE[..4], &[0x7F], &SPARSE[5..]].concat();
    let files = [(SPARSE, 3), (&SPARSE[..SPARSE.len() / 2], 1), (&newer, 3)];
    for ((file, exit), code) in files.into_iter().zip(RULES) {
        Scratch::new().write("p.mlirbc", file).run(VERIFY, "p.mlirbc").expect(exit, &[code]);
    }
}

#[test]
fn a_serialized_export_is_a_program() {
    let file = include_bytes!("../../crates/dialect/tests/artifacts/square.jax");
    let scratch = Scratch::new();
    scratch.write("p", file).write("x.npy", i32_npy("(2,)", &[3, -4]));
    scratch.run(INTERP, "p --input x.npy").expect(0, &["[9, 16]"]);
    scratch.run(INTERP, "p --input x.npy x.npy").expect(2, &["keep_unused"]);
    scratch.write("p", &file[..file.len() / 2]).run(VERIFY, "p").expect(1, &["cut off"]);
}
