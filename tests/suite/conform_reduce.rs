//! `stablehlo-conform reduce`.

use crate::backends::{FAULTY, HONEST, binary};
use crate::support::{INTERP, Scratch, run_in};

/// A chain of 50 ops, on lines 2 to 51. The one on line 32 is a `maximum`.
fn fifty_ops() -> String {
    let ty = "tensor<6x10xf32>";
    let op = |number: usize| {
        let last = number - 1;
        let op = match number {
            31 => format!("maximum %v{last}, %b"),
            _ if number.is_multiple_of(5) => format!("sine %v{last}"),
            _ if number.is_multiple_of(2) => format!("add %v{last}, %b"),
            _ => format!("subtract %v{last}, %v{}", number / 2),
        };
        format!("%v{number} = stablehlo.{op} : {ty}\n")
    };
    let ops: String = (1..=50).map(op).collect();
    format!("func.func @main(%v0: {ty}, %b: {ty}) -> {ty} {{\n{ops}return %v50 : {ty}\n}}")
}

/// Checks that the reduced case is a case, which only the faulty back end fails, and gives its ops.
fn reduce(program: &str, script: &str, parts: &[&str]) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.case("big", program, "{}").conform("run suite", script).expect(1, &["0 pass"]);
    let output = scratch.conform("reduce suite/big --output-dir small/case", script);
    output.expect(0, parts);
    assert_eq!(output.stdout, scratch.text("small/case/report.md"));
    scratch.conform("run small", script).expect(1, &["0 pass"]);
    scratch.conform("run small", HONEST).expect(0, &["1 pass"]);
    let text = scratch.text("small/case/program.mlir");
    let ops = text.split("stablehlo.").skip(1);
    ops.map(|rest| rest.split([' ', '"']).next().unwrap().to_owned()).collect()
}

#[test]
fn fifty_ops_come_down_to_the_faulty_one() {
    let parts = ["from 50 ops to 1", "diverge: stablehlo.maximum at line 32", "tensor<1x1xf32>"];
    assert_eq!(reduce(&fifty_ops(), FAULTY, &parts), ["maximum"]);
}

#[test]
fn a_crash_that_needs_two_ops_keeps_both() {
    let script = format!(r#"grep -q maximum "$1" && grep -q sine "$1" && kill -KILL $$; {HONEST}"#);
    let mut ops = reduce(&fifty_ops(), &script, &["stablehlo.maximum at line 32", "SIGKILL"]);
    ops.sort();
    assert_eq!(ops, ["maximum", "sine"]);
}

#[test]
fn a_fault_is_found_inside_a_call_in_a_loop() {
    let program = "
        func.func @main(%x: tensor<5xf32>) -> tensor<5xf32> {
          %zero = stablehlo.constant dense<0> : tensor<i32>
          %0:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<5xf32>
          cond {
            %end = stablehlo.constant dense<3> : tensor<i32>
            %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %more : tensor<i1>
          } do {
            %one = stablehlo.constant dense<1> : tensor<i32>
            %next = stablehlo.add %i, %one : tensor<i32>
            %w = func.call @step(%v) : (tensor<5xf32>) -> tensor<5xf32>
            stablehlo.return %next, %w : tensor<i32>, tensor<5xf32>
          }
          return %0#1 : tensor<5xf32>
        }
        func.func private @step(%v: tensor<5xf32>) -> tensor<5xf32> {
          %floor = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0]> : tensor<5xf32>
          %0 = stablehlo.maximum %v, %floor : tensor<5xf32>
          %1 = stablehlo.negate %0 : tensor<5xf32>
          return %1 : tensor<5xf32>
        }";
    assert_eq!(reduce(program, FAULTY, &["stablehlo.maximum at line 19"]), ["maximum"]);
}

#[test]
fn shapes_that_follow_from_others_shrink_with_them() {
    let program = "func.func @main(%a: tensor<7xf32>, %b: tensor<4xf32>) -> tensor<11xf32> {
        %0 = stablehlo.concatenate %a, %b, dim = 0 : (tensor<7xf32>, tensor<4xf32>) -> tensor<11xf32>
        return %0 : tensor<11xf32>
    }";
    assert_eq!(reduce(program, r#"grep -q concat "$1" && exit 9"#, &["-> tensor<2xf32>"]).len(), 1);
}

#[test]
fn feeds_give_way_to_arguments_and_results() {
    let program = r#"func.func @main() {
        %t = stablehlo.after_all : !stablehlo.token
        %x:2 = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<8xf32>, !stablehlo.token)
        %n = stablehlo.negate %x#0 : tensor<8xf32>
        %m = stablehlo.maximum %x#0, %n : tensor<8xf32>
        %u = "stablehlo.outfeed"(%m, %x#1) : (tensor<8xf32>, !stablehlo.token) -> !stablehlo.token
        return
    }"#;
    let scratch = Scratch::new();
    scratch.case("fed", program, "{}").case("source", &binary("add"), "{}");
    let folder = scratch.path("suite/fed");
    std::fs::copy(scratch.path("suite/source/input_0.npy"), folder.join("infeed_0.npy")).unwrap();
    run_in(&folder, INTERP, &["program.mlir", "--infeed", "infeed_0.npy", "--output-dir", "."]);
    scratch.conform("run suite", FAULTY).expect(1, &["fed  outfeed_0: 8 of 8"]);
    scratch.conform("reduce suite/fed", FAULTY).expect(0, &["from 5 ops to 1"]);
    assert!(!scratch.list("fed.reduced").iter().any(|name| name.contains("feed")));
}

#[test]
fn nothing_is_written_without_a_fault_or_over_other_files() {
    let scratch = Scratch::new();
    scratch.case("one", &binary("maximum"), "{}");
    scratch.conform("reduce suite/one", HONEST).expect(2, &["nothing to reduce"]);
    assert!(!scratch.path("one.reduced").exists());
    scratch.conform("reduce suite/one --output-dir suite", FAULTY).expect(2, &["not empty"]);
    scratch.conform("reduce suite/one --max-runs 1", FAULTY).expect(0, &["--max-runs"]);
}

#[test]
fn a_fault_that_follows_a_location_is_kept_under_a_loose_tolerance() {
    let program = fifty_ops()
        .replace("sine %v24 : tensor<6x10xf32>", r#"sine %v24 : tensor<6x10xf32> loc("odd")"#);
    let script = r#"program=$1; shift
        sed '/loc(/s/stablehlo.sine/stablehlo.cosine/' "$program" | "$INTERP" - "$@""#;
    let scratch = Scratch::new();
    scratch.case("big", &program, r#"{"atol": 0.01}"#);
    let parts = ["from 50 ops to 1", "diverge: stablehlo.sine at line 26, from odd"];
    scratch.conform("reduce suite/big --output-dir small/case", script).expect(0, &parts);
    scratch.conform("run small", script).expect(1, &["0 pass"]);
}
