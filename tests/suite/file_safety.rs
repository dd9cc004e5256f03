//! No file is lost: outputs stay apart from inputs, and a file that changes under a run is noticed.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::os::unix::fs::{FileExt, FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{INTERP, Output, Scratch, i32_npy, identity, run_in};

const SEND: &str = r#"func.func @main(%x: tensor<i32>, %t: !stablehlo.token) -> tensor<i32> {
  %y = stablehlo.negate %x : tensor<i32>
  %sent = "stablehlo.outfeed"(%y, %t) : (tensor<i32>, !stablehlo.token) -> !stablehlo.token
  return %y : tensor<i32>
}"#;

fn sender() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.mlir", SEND).write("x.npy", i32_npy("()", &[5]));
    scratch
}

/// In `script`, `$0` is the interpreter.
fn shell(scratch: &Scratch, script: &str) -> Output {
    run_in(&scratch.path("."), "sh", &["-c", script, INTERP])
}

fn holds_minus_five(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY") && bytes.ends_with(&(-5_i32).to_le_bytes())
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let scratch = sender();
    let setup = "mkdir in linked; cp x.npy in/result_0.npy; cp x.npy in/outfeed_0.npy; ln x.npy hard.npy
        ln -s x.npy soft.npy; ln -s ../x.npy linked/result_0.npy; ln -s in alias; ln -s new/result_0.npy dangling";
    shell(&scratch, setup).expect(0, &[]);
    let contents = || shell(&scratch, "find . -printf '%p %i %s %C@\n' | grep -v '^. '").stdout;
    let before = contents();
    for arguments in [
        "p.mlir --input x.npy --outfeed p.mlir",
        "- --input x.npy --outfeed p.mlir < p.mlir",
        "p.mlir --input x.npy --outfeed \"$PWD/in/../x.npy\"",
        "p.mlir --input x.npy --outfeed hard.npy",
        "p.mlir --input soft.npy --outfeed x.npy",
        "p.mlir --input x.npy --outfeed soft.npy",
        "p.mlir --input x.npy --infeed in/outfeed_0.npy --output-dir in",
        "p.mlir --input in/result_0.npy --output-dir alias",
        "p.mlir --input in/result_0.npy --output-dir in/new/..",
        "p.mlir --input x.npy --output-dir linked",
        "p.mlir --input x.npy --expect in --output-dir alias",
        "p.mlir --input x.npy --output-dir new --outfeed new/outfeed_7.npy",
        "p.mlir --input x.npy --output-dir new --outfeed dangling",
        "p.mlir --input x.npy --output-dir 'new{process}/..' --replicas 2",
    ] {
        shell(&scratch, &format!("\"$0\" {arguments}")).expect(2, &["would write over"]);
        assert_eq!(contents(), before, "{arguments}");
    }
    shell(&scratch, "\"$0\" p.mlir --input x.npy --outfeed log > log")
        .expect(2, &["standard output"]);
    scratch
        .run(INTERP, "p.mlir --input x.npy --outfeed new --output-dir new/d")
        .expect(2, &["folder"]);
}

#[test]
fn inputs_may_lie_beside_the_outputs() {
    let scratch = sender();
    let two = identity("i32").replacen("%x: tensor<i32>", "%x: tensor<i32>, %y: tensor<i32>", 1);
    scratch.write("two.mlir", two);
    for name in ["input_0.npy", "input_1.npy", "result_1.npy", "outfeed_0.npy"] {
        scratch.write(name, i32_npy("()", &[5]));
    }
    let run = |input| {
        scratch.run(INTERP, &format!("two.mlir --input {input} --random-inputs 1 --output-dir ."))
    };
    run("input_1.npy").expect(2, &["would write over `input_1.npy`"]);
    for input in ["input_0.npy", "result_1.npy", "outfeed_0.npy"] {
        run(input).expect(0, &[]);
    }
    scratch.run(INTERP, "p.mlir --input x.npy --output-dir a/b --outfeed a/all.npy").expect(0, &[]);
}

#[test]
fn the_sections_of_a_file_do_not_write_over_each_other() {
    let scratch = sender();
    let probe = |id| {
        let op = format!("%y = interpreter.probe %x, probe_id = \"{id}\" : tensor<i32>\nreturn");
        identity("i32").replace("return", &op)
    };
    scratch.write("p.mlir", [probe("a"), probe("b")].join("// -----\n"));
    let run =
        |flag| scratch.run(INTERP, &format!("p.mlir --split-input-file --input x.npy {flag} d"));
    run("--output-dir").expect(2, &["would write over `d/result_0.npy`"]);
    assert!(!scratch.path("d").exists());
    run("--probe-output-dir").expect(0, &[]);
    assert_eq!(
        scratch.text("d/index.csv"),
        "a,tensor<i32>,d/probe1.npy\nb,tensor<i32>,d/probe2.npy\n"
    );
}

#[test]
fn a_link_is_written_through_and_a_file_keeps_its_permissions() {
    let scratch = sender();
    fs::create_dir(scratch.path("store")).unwrap();
    scratch.write("store/old", "old");
    fs::set_permissions(scratch.path("store/old"), fs::Permissions::from_mode(0o640)).unwrap();
    for name in ["old", "new"] {
        symlink(format!("store/{name}"), scratch.path(name)).unwrap();
        scratch.run(INTERP, &format!("p.mlir --input x.npy --outfeed {name}")).expect(0, &[]);
        assert!(scratch.path(name).is_symlink());
        assert!(holds_minus_five(&fs::read(scratch.path("store").join(name)).unwrap()));
    }
    assert_eq!(scratch.list("store"), ["new", "old"]);
    assert_eq!(scratch.path("old").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    symlink("loop", scratch.path("loop")).unwrap();
    scratch.run(INTERP, "p.mlir --input x.npy --outfeed loop").expect(2, &["cannot write `loop`"]);
}

#[test]
fn a_pipe_is_written_to_and_stays() {
    let scratch = sender();
    let script = "mkfifo pipe; timeout 60 cat pipe > got & \"$0\" p.mlir --input x.npy --outfeed pipe && wait";
    shell(&scratch, script).expect(0, &[]);
    assert!(scratch.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(holds_minus_five(&fs::read(scratch.path("got")).unwrap()));

    let script = "{ echo first; \"$0\" p.mlir --input x.npy --format json --outfeed /dev/fd/1; echo last; } > log";
    shell(&scratch, script).expect(0, &[]);
    let log = fs::read(scratch.path("log")).unwrap();
    assert!(holds_minus_five(
        log.strip_prefix(b"first\n").unwrap().strip_suffix(b"last\n").unwrap()
    ));
}

/// Prints until the pipe to us is full, and reads its argument only after that.
const STALLS: &str = "func.func @main(%x: tensor<100000xi32>) -> tensor<100000xi32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %n = stablehlo.constant dense<20000> : tensor<i32>
  %end = stablehlo.while(%i = %zero) : tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    interpreter.print %i : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j : tensor<i32>
  }
  %ends = stablehlo.broadcast_in_dim %end, dims = [] : (tensor<i32>) -> tensor<100000xi32>
  %y = stablehlo.add %x, %ends : tensor<100000xi32>
  return %y : tensor<100000xi32>
}";

/// Starts `command`, and calls `change` in the middle of its run.
fn disturb(scratch: &Scratch, arguments: &str, change: impl FnOnce()) -> Output {
    let mut command = Command::new(INTERP);
    command.args(arguments.split(' ')).current_dir(scratch.path("."));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    change();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Output { exit: output.status.code().unwrap_or(-1), stdout, stderr }
}

#[test]
fn a_file_that_changes_during_the_run_is_an_error() {
    let cut = |file: fs::File| file.set_len(0).unwrap();
    let rewrite = |file: fs::File| {
        let time = file.metadata().unwrap().modified().unwrap();
        file.write_all_at(b"    ", 200).and_then(|()| file.set_modified(time)).unwrap();
    };
    for name in ["x.npy", "p.mlir"] {
        for change in [cut, rewrite] {
            let scratch = Scratch::new();
            scratch.write("p.mlir", STALLS).write("x.npy", i32_npy("(100000,)", &vec![1; 100_000]));
            let output =
                disturb(&scratch, "p.mlir --input x.npy --output-dir d --outfeed d/f", || {
                    change(fs::File::options().write(true).open(scratch.path(name)).unwrap())
                });
            output.expect(2, &[&format!("`{name}` changed during the run")]);
            assert!(scratch.list("d").is_empty() && !output.stdout.contains("result_0"));
        }
    }
}

#[test]
fn a_file_that_is_replaced_by_rename_has_not_changed() {
    let scratch = Scratch::new();
    scratch.write("p.mlir", STALLS).write("x.npy", i32_npy("(100000,)", &vec![1; 100_000]));
    let output = disturb(&scratch, "p.mlir --input x.npy", || {
        for name in ["x.npy", "p.mlir"] {
            fs::rename(scratch.write("new", "other").path("new"), scratch.path(name)).unwrap();
        }
    });
    output.expect(0, &["20001"]);
}

#[test]
fn touching_an_input_that_was_cut_is_no_crash() {
    let scratch = Scratch::new();
    scratch.write(
        "p.mlir",
        identity("100000xi32")
            .replace("return %x", "%y = stablehlo.abs %x : tensor<100000xi32>\nreturn %y"),
    );
    scratch
        .write("x.npy", i32_npy("(100000,)", &vec![1; 100_000]))
        .write("entry.npy", i32_npy("()", &[1]));
    // The pipe is opened after the argument has been mapped.
    let script = "mkfifo pipe; timeout 60 sh -c '{ : > x.npy; cat entry.npy; } > pipe' &
        exec \"$0\" p.mlir --input x.npy --infeed pipe --outfeed sent.npy";
    shell(&scratch, script).expect(2, &["`x.npy` changed during the run"]);
    assert_eq!(scratch.list("."), ["entry.npy", "p.mlir", "pipe", "x.npy"]);
}

#[test]
fn the_index_of_probes_is_csv_without_formulas() {
    let scratch = sender();
    let with = |op: &str| {
        let op =
            |(at, id)| format!("{} %x, probe_id = \"{id}\" : tensor<i32>\n", op.replace('#', at));
        let ops = [("a", "=1+1"), ("b", "'=1+1"), ("c", r"a,\22b")].map(op).concat();
        identity("i32").replace("return", &(ops + "return"))
    };
    scratch
        .write("p.mlir", with("%# = interpreter.probe"))
        .write("check.mlir", with("check.expect_serialized_eq"));
    scratch.run(INTERP, "p.mlir --input x.npy --probe-output-dir @a,b").expect(0, &[]);
    let index = r#"'=1+1,tensor<i32>,"./@a,b/probe1.npy"
''=1+1,tensor<i32>,"./@a,b/probe2.npy"
"a,""b",tensor<i32>,"./@a,b/probe3.npy"
"#;
    assert_eq!(scratch.text("@a,b/index.csv"), index);
    let check = || scratch.run(INTERP, "check.mlir --input x.npy --probe-output-dir @a,b");
    check().expect(0, &[]);
    // As the first release wrote it.
    let unguarded = index.replace("'=", "=").replace("\"./@", "@").replace("npy\"", "npy");
    scratch.write("@a,b/index.csv", unguarded);
    check().expect(0, &[]);
}

#[test]
fn a_huge_file_that_is_no_program_is_refused_unread() {
    let scratch = Scratch::new();
    for (start, size, exit, message) in [
        (&i32_npy("()", &[1])[..], 3 << 30, 2, "NumPy array"),
        (b"module {", 5 << 30, 3, "limit.source_size"),
    ] {
        let file = fs::File::options().write(true).open(scratch.write("p", start).path("p"));
        file.unwrap().set_len(size).unwrap();
        shell(&scratch, "ulimit -v 2000000; exec \"$0\" p").expect(exit, &[message]);
    }
}
