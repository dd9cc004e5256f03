//! `stablehlo-conform equiv`. Each section of the files in tests/equiv has a function `@before` and one `@after`.

use std::fs;

use crate::support::{INTERP, Output, Scratch, assert_none, i32_npy, identity, root};

const CONFORM: &str = env!("CARGO_BIN_EXE_stablehlo-conform");
const ALIASES: &str = "!f = tensor<4xf32>  !i = tensor<4xi32>  !p = tensor<4xi1>
    !s = tensor<f32>  !n = tensor<i32>  !t = !stablehlo.token\n";

fn equiv(scratch: &Scratch, [before, after]: [&str; 2], flags: &str) -> Output {
    scratch.write("before.mlir", before).write("after.mlir", after);
    scratch.run(CONFORM, format!("equiv before.mlir after.mlir {flags}").trim_end())
}

fn check(file: &str, exit: i32, timeout: u32) {
    let text = fs::read_to_string(root().join("tests/equiv").join(file)).unwrap();
    assert_none(text.split("// -----").filter_map(|section| {
        let field = |name| section.lines().find_map(|line| line.strip_prefix(name));
        let programs =
            ["@before", "@after"].map(|it| ALIASES.to_owned() + &section.replace(it, "@main"));
        let flags = format!("--timeout {timeout} {}", field("// flags: ").unwrap_or_default());
        let output = equiv(&Scratch::new(), programs.each_ref().map(String::as_str), &flags);
        let wanted = field("// finds: ").unwrap_or("this is no proof");
        let says = output.stdout.contains(wanted) || output.stderr.contains(wanted);
        (output.exit != exit || !says).then(|| format!("{section}{output:?}"))
    }));
}

fn function(name: &str, op: &str) -> String {
    format!(
        "func.func {name}(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {{
           %r = stablehlo.{op} %x, %y : tensor<2xi32>
           return %r : tensor<2xi32>
         }}\n"
    )
}

#[test]
fn wrong_rewrites_are_found() {
    check("wrong.mlir", 1, 120);
}

#[test]
fn right_rewrites_draw_no_finding() {
    // A whole search is slow without optimisation, and false findings come early.
    check("right.mlir", 0, 2);
}

#[test]
fn a_counterexample_is_a_case_that_only_the_first_program_passes() {
    let (scratch, programs) = (Scratch::new(), [function("@f", "or"), function("@f", "xor")]);
    let programs = programs.each_ref().map(String::as_str);
    let first = equiv(&scratch, programs, "");
    first.expect(1, &["before: result_0 = ", "after:  result_0 = dense<[0, 0]>"]);
    for (program, exit) in [("program", 0), ("rewritten", 1)] {
        let call = format!("@/{program}.mlir --input @/input_0.npy @/input_1.npy --expect @");
        scratch.run(INTERP, &call.replace('@', "before.counterexample")).expect(exit, &[]);
    }
    let second = equiv(&scratch, programs, "");
    second.expect(1, &["before.counterexample-2", &first.stdout]);
    equiv(&scratch, programs, "--output-dir .").expect(2, &["not empty"]);
}

#[test]
fn given_inputs_stay_as_they_are() {
    let (scratch, programs) = (Scratch::new(), [function("@f", "or"), function("@f", "xor")]);
    let with = |x: &[i32]| {
        scratch.write("x.npy", i32_npy(&format!("({},)", x.len()), x));
        equiv(&scratch, programs.each_ref().map(String::as_str), "--input x.npy")
    };
    with(&[0, 0]).expect(0, &["no difference"]);
    with(&[0, 96]).expect(1, &["input_0 = dense<[0, 96]>"]);
    with(&[0]).expect(2, &["x.npy"]);
}

#[test]
fn a_lit_test_is_checked_function_by_function() {
    let file = |op: &str, refused: &str| {
        let first = function("@same", "and") + &function("@changed", op);
        let last = function("private @helper", op) + &function("@\"../up\"", op);
        [first.as_str(), refused, "// no function\n", &last].join("// -----\n")
    };
    let (before, after) = (file("or", "// expected-error @+1 {{no}}\nnonsense\n"), file("xor", ""));
    let scratch = Scratch::new();
    let output = equiv(&scratch, [&before, &after], "--split-input-file --output-dir found");
    output.expect(1, &["@same: found no difference", "after.mlir:5:"]);
    assert_eq!(scratch.list("found"), ["001_changed", "002____up"]);
    equiv(&scratch, [&before, &after], "--split-input-file --entry same").expect(0, &["no proof"]);
    equiv(&scratch, [&before, ""], "--split-input-file").expect(2, &["4 sections before, and 1"]);
}

#[test]
fn what_cannot_be_compared_is_neither_a_finding_nor_a_pass() {
    let (scratch, plain) = (Scratch::new(), identity("2xi32"));
    let with = |ops: &str| plain.replace("return %x", &format!("{ops} : tensor<2xi32>\nreturn %r"));
    let by_zero =
        with("%z = stablehlo.constant dense<0> : tensor<2xi32>\n%r = stablehlo.remainder %z, %z");
    let never = with("%r = stablehlo.not %x : tensor<2xi32>\ncheck.expect_eq %r, %x");
    let unknown = plain.replace("return", "stablehlo.custom_call @theirs() : () -> ()\nreturn");
    for (before, after, exit, part) in [
        (&plain, &identity("2xf32"), 2, "argument 0 is `tensor<2xi32>` before"),
        (&plain, &function("@main", "or"), 2, "1 argument before, and 2 after"),
        (&plain, &String::new(), 2, "no function `@main`"),
        (&String::new(), &plain, 2, "no function to compare"),
        (&plain, &"nonsense".to_owned(), 1, "after.mlir"),
        (&plain, &unknown, 3, "theirs"),
        (&never, &plain, 3, "no input counts"),
        (&by_zero, &by_zero.replace("remainder", "divide"), 3, "no input counts"),
    ] {
        equiv(&scratch, [before, after], "").expect(exit, &[part]);
    }
}

#[test]
fn a_second_program_that_never_ends_cannot_be_judged() {
    let endless = "stablehlo.while() cond {
        %go = stablehlo.constant dense<true> : tensor<i1>
        stablehlo.return %go : tensor<i1>
      } do { stablehlo.return }
      return";
    let (before, after) = (identity("f32"), identity("f32").replace("return", endless));
    equiv(&Scratch::new(), [&before, &after], "--timeout 1")
        .expect(3, &["only the first program ends"]);
}
