//! The `.mlir` files under tests/ carry their own expectations.

use crate::support::{INTERP, VERIFY, assert_none, files_under, root, run_in};

fn all_pass(folder: &str, program: &str, flags: &[&str]) {
    assert_none(files_under(folder, "mlir").iter().filter_map(|file| {
        let file = file.strip_prefix(root()).unwrap().to_str().unwrap();
        let output = run_in(
            root(),
            program,
            &[&[file, "--split-input-file", "--format", "short"], flags].concat(),
        );
        (output.exit != 0).then_some(output.stderr)
    }));
}

#[test]
fn verifier_tests_draw_exactly_the_diagnostics_that_they_announce() {
    all_pass("tests/verify", VERIFY, &["--verify-diagnostics"]);
}

#[test]
fn programs_pass_their_checks_on_the_reference_engine() {
    all_pass("tests/run", INTERP, &["--engine", "reference"]);
}

#[test]
fn programs_pass_their_checks_on_the_fast_engine() {
    all_pass("tests/run", INTERP, &["--engine", "fast"]);
}
