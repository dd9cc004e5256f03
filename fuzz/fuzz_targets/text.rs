//! The text parser, with the verifier and the printer.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use stablehlo_oracle_fuzz::{mutate_program, verify_and_print};

fuzz_target!(|program: &[u8]| verify_and_print(program));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match seed % 2 {
        0 => mutate_program(data, size, max_size, seed),
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});
