//! The commands among limits, signals and streams that fail.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::support::{INTERP, Output, Scratch, VERIFY, i32_npy, identity, run_in};

const ENGINES: [&str; 2] = ["fast", "reference"];

/// Runs `step` for ever, with a token `%token` and a number `%x` at hand.
fn endless(step: &str) -> Scratch {
    let scratch = Scratch::new();
    let program = format!(
        "func.func @main() {{
          %yes = stablehlo.constant dense<true> : tensor<i1>
          %x = stablehlo.constant dense<7> : tensor<64xi32>
          %token = stablehlo.after_all : !stablehlo.token
          %r = stablehlo.while(%more = %yes) : tensor<i1> cond {{ stablehlo.return %more : tensor<i1> }} do {{
            {step}
            stablehlo.return %more : tensor<i1>
          }}
          return
        }}"
    );
    scratch.write("p.mlir", program);
    scratch
}

const SEND: &str = r#"%sent = "stablehlo.outfeed"(%x, %token) : (tensor<64xi32>, !stablehlo.token) -> !stablehlo.token"#;

/// In `script`, `$0` is `command`.
fn shell(scratch: &Scratch, command: &str, script: &str) -> Output {
    run_in(&scratch.path("."), "sh", &["-c", script, command])
}

#[test]
fn a_full_disk_ends_the_run_and_leaves_no_file() {
    for file in ["sent.npy", "sent.npz"] {
        let scratch = endless(SEND);
        let script = format!("ulimit -f 64; exec \"$0\" p.mlir --outfeed {file}");
        shell(&scratch, INTERP, &script).expect(2, &["cannot write", file]);
        assert_eq!(scratch.list("."), ["p.mlir"]);
    }
}

#[test]
fn an_interrupt_leaves_no_file() {
    let scratch = endless("");
    let mut interp = Command::new(INTERP);
    interp.args(["p.mlir", "--outfeed", "sent.npy"]).current_dir(scratch.path("."));
    let mut child = interp.stderr(Stdio::null()).spawn().unwrap();
    while scratch.list(".").len() < 2 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    shell(&scratch, &child.id().to_string(), "kill -INT $0").expect(0, &[]);
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert_eq!(scratch.list("."), ["p.mlir"]);
}

#[test]
fn a_closed_pipe_ends_a_run_that_prints_for_ever() {
    let scratch = endless("interpreter.print %x : tensor<64xi32>");
    let output = shell(&scratch, INTERP, "{ \"$0\" p.mlir; echo $? >&2; } | head -n 1");
    assert_eq!((output.stdout.lines().count(), &*output.stderr), (1, "2\n"));
}

#[test]
fn a_full_stdout_is_never_a_success() {
    let scratch = Scratch::new();
    scratch.write("p.mlir", identity("i32"));
    for (command, arguments) in
        [(INTERP, "p.mlir --random-inputs 1"), (VERIFY, "p.mlir --print"), (VERIFY, "--help")]
    {
        shell(&scratch, command, &format!("exec \"$0\" {arguments} >/dev/full")).expect(2, &[]);
    }
}

#[test]
fn a_feed_larger_than_the_memory_limit_goes_through() {
    let echo = r#"%entry, %taken = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<4096xi32>, !stablehlo.token)
        %sent = "stablehlo.outfeed"(%entry, %taken) : (tensor<4096xi32>, !stablehlo.token) -> !stablehlo.token"#;
    let scratch = endless(echo);
    scratch.write("feed.npy", i32_npy("(512, 4096)", &vec![1; 512 * 4096]));
    for engine in ENGINES {
        let flags = "--infeed feed.npy --outfeed sent.npy --max-memory 4M";
        let output = scratch.run(INTERP, &format!("p.mlir {flags} --engine {engine}"));
        output.expect(2, &["empty after 512 entries"]);
    }
}

#[test]
fn the_stack_of_a_deep_run_counts_as_memory() {
    let open = "\"stablehlo.case\"(%i) ({\n".repeat(100);
    let close = "stablehlo.return\n}) : (tensor<i32>) -> ()\n".repeat(100);
    let call = "func.call @main(%i) : (tensor<i32>) -> ()\n";
    let scratch = Scratch::new();
    scratch.write(
        "p.mlir",
        format!("func.func @main(%i: tensor<i32>) {{\n{open}{call}{close}return\n}}"),
    );
    for engine in ENGINES {
        let arguments = format!("p.mlir --random-inputs 1 --max-memory 48M --engine {engine}");
        scratch.run(INTERP, &arguments).expect(3, &["limit.memory"]);
    }
}

#[test]
fn memory_that_runs_out_outside_a_tensor_leaves_no_file() {
    let scratch = endless(SEND);
    // The directory of an archive grows with each entry.
    let output = scratch.run(INTERP, "p.mlir --outfeed sent.npz --max-memory 2M");
    output.expect(3, &["limit.memory", "--max-memory"]);
    assert_eq!(scratch.list("."), ["p.mlir"]);
}
