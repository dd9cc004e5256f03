//! The README's commands work, and its diagnostic is a real one.

use crate::support::{INTERP, Output, VERIFY, root, run_in};

const README: &str = include_str!("../../README.md");

fn fences(kind: &str) -> Vec<&'static str> {
    README
        .split(&format!("```{kind}\n"))
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect()
}

/// `None` for a command that builds or tests, as the one that runs this test does.
fn run(line: &str) -> Option<Output> {
    let line = line.strip_prefix("cargo run --bin ").unwrap_or(line);
    let words: Vec<&str> = line.split(' ').filter(|word| *word != "--").collect();
    let program = match words[0] {
        "stablehlo-verify" => VERIFY,
        "stablehlo-interp" => INTERP,
        "cargo" => return None,
        other => panic!("the README runs the unknown command `{other}`"),
    };
    Some(run_in(root(), program, &words[1..]))
}

#[test]
fn the_commands_run_and_the_example_learns_its_weights() {
    let outputs: Vec<Output> =
        fences("sh").into_iter().flat_map(str::lines).filter_map(run).collect();
    let [verified, installed, uninstalled] = &outputs[..] else { panic!("{outputs:?}") };
    verified.expect(0, &[]);
    installed.expect(0, &["result_0 = dense<[1.999", "-2.99", "result_1 = dense<1.00"]);
    assert_eq!(installed.stdout, uninstalled.stdout);
}

#[test]
fn the_diagnostic_is_what_the_command_prints() {
    let example = fences("text").into_iter().find(|text| text.starts_with("$ stablehlo-verify"));
    let (command, shown) = example.unwrap().strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    assert_eq!(run(command).unwrap().stderr.trim_end(), shown.trim_end());
}

#[test]
fn the_lit_examples_pass() {
    let flags = ["--split-input-file", "--verify-diagnostics", "examples/lit/invalid.mlir"];
    run_in(root(), VERIFY, &flags).expect(0, &[]);
    run_in(root(), INTERP, &["examples/lit/computes.mlir"]).expect(0, &[]);
}
