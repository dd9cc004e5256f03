//! The readers of bytecode and of JAX's container, with the verifier and the printer.
#![no_main]

use dialect::file_kind::FileKind;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|artifact: &[u8]| -> Corpus {
    if !matches!(FileKind::of(artifact), FileKind::Bytecode | FileKind::Exported) {
        return Corpus::Reject;
    }
    stablehlo_oracle_fuzz::verify_and_print(artifact);
    Corpus::Keep
});
