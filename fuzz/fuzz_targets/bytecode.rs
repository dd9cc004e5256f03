//! The bytecode reader, with the verifier and the printer.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|artifact: &[u8]| -> Corpus {
    if !artifact.starts_with(b"ML\xEFR") {
        return Corpus::Reject;
    }
    stablehlo_oracle_fuzz::verify_and_print(artifact);
    Corpus::Keep
});
