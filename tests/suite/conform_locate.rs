//! `stablehlo-conform locate`, on back ends that change the text of a program before our interpreter runs it.

use serde_json::Value;

use crate::backends::{FAULTY, HONEST};
use crate::support::{Output, Scratch};

/// Applies a script of `sed` to each program.
fn editing(script: &str) -> String {
    format!("program=$1; shift\nsed -E '{script}' \"$program\" | \"$INTERP\" - \"$@\"")
}

fn locate(scratch: &Scratch, program: &str, flags: &str, script: &str) -> (Output, Value) {
    scratch.write("model.mlir", program);
    let call = format!("locate model.mlir --random-inputs 1 --json report.json{flags}");
    let output = scratch.conform(&call, script);
    let report =
        std::fs::read(scratch.path("report.json")).unwrap_or_else(|_| panic!("{output:?}"));
    (output, serde_json::from_slice(&report).unwrap())
}

fn lines(report: &Value, list: &str) -> Vec<u64> {
    report[list].as_array().unwrap().iter().map(|op| op["line"].as_u64().unwrap()).collect()
}

/// The `maximum` on line 27 is in a branch in a call in a loop, and runs from the third trip on.
const NESTED: &str = r#"func.func @main(%x: tensor<4x64xf32>, %w: tensor<64x64xf32>) -> tensor<4x64xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<4x64xf32>
  cond {
    %end = stablehlo.constant dense<5> : tensor<i32>
    %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %p = stablehlo.dot_general %v, %w, contracting_dims = [1] x [0] : (tensor<4x64xf32>, tensor<64x64xf32>) -> tensor<4x64xf32>
    %q = func.call @layer(%p, %i) : (tensor<4x64xf32>, tensor<i32>) -> tensor<4x64xf32>
    stablehlo.return %next, %q : tensor<i32>, tensor<4x64xf32>
  }
  %1 = func.call @layer(%0#1, %zero) : (tensor<4x64xf32>, tensor<i32>) -> tensor<4x64xf32>
  return %1 : tensor<4x64xf32>
}
func.func private @layer(%v: tensor<4x64xf32>, %i: tensor<i32>) -> tensor<4x64xf32> {
  %two = stablehlo.constant dense<2> : tensor<i32>
  %early = stablehlo.compare LT, %i, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %s = stablehlo.sine %v : tensor<4x64xf32>
  %0 = "stablehlo.if"(%early) ({
    %n = stablehlo.negate %s : tensor<4x64xf32>
    stablehlo.return %n : tensor<4x64xf32>
  }, {
    %c = stablehlo.cosine %v : tensor<4x64xf32>
    %m = stablehlo.maximum %s, %c : tensor<4x64xf32> loc("layer/pick")
    stablehlo.return %m : tensor<4x64xf32>
  }) : (tensor<i1>) -> tensor<4x64xf32>
  return %0 : tensor<4x64xf32>
}"#;

#[test]
fn a_right_back_end_is_not_blamed() {
    let scratch = Scratch::new();
    let program = NESTED.replace("@main", "@model");
    let (output, report) = locate(&scratch, &program, " --entry model", HONEST);
    output.expect(0, &["in 2 runs of the back end: 0 wrong, 0 in doubt; the outputs pass"]);
    assert_eq!(report["judged"], 43);
    assert!(!scratch.path("model.located").exists());
}

#[test]
fn the_wrong_op_is_named_and_left_as_a_case() {
    let scratch = Scratch::new();
    let (output, report) = locate(&scratch, NESTED, "", FAULTY);
    output.expect(1, &["locate.bound", "all 256 elements", "in 3 of 3 executions; this is trip 2"]);
    assert_eq!(lines(&report, "wrong"), [27]);
    assert_eq!(report["wrong"][0]["origin"], "layer/pick");
    assert_eq!(scratch.text("model.located/program.mlir").matches("stablehlo.").count(), 1);
    scratch.conform("locate model.located", FAULTY).expect(1, &["model.located-2"]);
    scratch.conform("locate model.located", HONEST).expect(0, &[]);
}

#[test]
fn batches_keep_within_the_memory_and_find_the_same() {
    let program = NESTED.replace("<4x64", "<512x64").replace("dense<5>", "dense<20>");
    let (output, report) = locate(&Scratch::new(), &program, " --max-memory 12M", FAULTY);
    output.expect(1, &["in 18 of 18 executions"]);
    assert_eq!(lines(&report, "wrong"), [27]);
    assert!(report["runs"].as_u64() > Some(4), "{report}");
}

#[test]
fn dynamic_shapes_and_feeds_are_reached() {
    let program = NESTED.replace("<4x64", "<?x64");
    let scratch = Scratch::new();
    scratch.case("inputs", NESTED, "{}");
    let inputs = " --input suite/inputs/input_0.npy --input suite/inputs/input_1.npy";
    assert_eq!(lines(&locate(&scratch, &program, inputs, FAULTY).1, "wrong"), [27]);

    let fed = r#"func.func @main(%b: tensor<4x64xf32>) {
      %t = stablehlo.after_all : !stablehlo.token
      %a:2 = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<4x64xf32>, !stablehlo.token)
      %m = stablehlo.maximum %a#0, %b : tensor<4x64xf32>
      %u = "stablehlo.outfeed"(%m, %a#1) : (tensor<4x64xf32>, !stablehlo.token) -> !stablehlo.token
      return
    }"#;
    let infeed = " --infeed suite/inputs/result_0.npy";
    locate(&scratch, fed, infeed, HONEST).0.expect(0, &["the outputs pass"]);
    assert_eq!(lines(&locate(&scratch, fed, infeed, FAULTY).1, "wrong"), [4]);
}

#[test]
fn a_crash_or_a_refusal_names_the_op() {
    for (ending, exit, list) in [("kill -KILL $$", 1, "wrong"), ("exit 3", 3, "unjudged")] {
        let script = format!(r#"grep -q cosine "$1" && {ending}; {HONEST}"#);
        let (output, report) = locate(&Scratch::new(), NESTED, "", &script);
        output.expect(exit, &["locate.failure", "`stablehlo.cosine`"]);
        assert_eq!(lines(&report, list), [26]);
    }
    let scratch = Scratch::new();
    scratch.write("model.mlir", NESTED);
    scratch.conform("locate model.mlir --random-inputs 1", "exit 9").expect(2, &["has no op"]);
}

#[test]
fn a_fault_that_needs_fusion_is_narrowed_to_its_group() {
    let ops = ["negate", "abs", "sine", "cosine", "negate", "tanh"].iter().zip(1..);
    let ops: String = ops
        .map(|(op, at)| format!("%v{at} = stablehlo.{op} %v{} : tensor<64xf32>\n", at - 1))
        .collect();
    let program = format!(
        "func.func @main(%v0: tensor<64xf32>) -> tensor<64xf32> {{\n{ops}return %v6 : tensor<64xf32>\n}}"
    );
    let fuses = r#"grep -q 'stablehlo.sine' "$1" && ! grep -q 'return.*,' "$1""#;
    let script = format!("if {fuses}; then\n{}\nelse {HONEST}; fi", editing("s/cosine/tan/"));
    let (output, report) = locate(&Scratch::new(), &program, "", &script);
    output.expect(1, &["locate.group", "a group of 2 ops", "needs fusion"]);
    assert_eq!(lines(&report, "wrong"), [4, 5]);
}

#[test]
fn a_product_of_rounded_operands_needs_its_profile() {
    let rounded = editing(
        r"s/^( *)(%[0-9a-z_]+) = stablehlo.dot_general (%[0-9a-z_]+), (.*: \((tensor<[^>]*>).*)/\2x = stablehlo.reduce_precision \3, format = e8m10 : \5\n\2 = stablehlo.dot_general \2x, \4/; s/%([0-9]+)x/%x\1/g",
    );
    let scratch = Scratch::new();
    let (output, report) = locate(&scratch, NESTED, "", &rounded);
    output.expect(3, &["pass `--profile tf32`"]);
    assert_eq!(lines(&report, "unjudged"), [11]);
    locate(&scratch, NESTED, " --profile tf32", &rounded).0.expect(0, &[]);
    assert_eq!(lines(&locate(&scratch, NESTED, " --profile ieee", &rounded).1, "wrong"), [11]);
}

#[test]
fn open_elements_are_not_judged() {
    let program = "func.func @main(%a: tensor<8xi32>) -> tensor<8xi32> {
      %zero = stablehlo.constant dense<0> : tensor<8xi32>
      %0 = stablehlo.divide %a, %zero : tensor<8xi32>
      return %0 : tensor<8xi32>
    }";
    let (output, _) = locate(&Scratch::new(), program, "", &editing("s/divide/multiply/"));
    output.expect(0, &["0 wrong, 0 in doubt"]);
}

#[test]
fn no_report_replaces_an_input() {
    let scratch = Scratch::new();
    scratch.write("model.mlir", NESTED);
    scratch.conform("locate model.mlir --html model.mlir", HONEST).expect(2, &["--html"]);
    assert_eq!(scratch.text("model.mlir"), NESTED);
}

#[test]
fn a_composite_is_entered_and_never_given_further_results() {
    let program = r#"func.func @main(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
      %0 = stablehlo.composite "my.op" %a, %b {decomposition = @inside} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
      return %0 : tensor<8xf32>
    }
    func.func private @inside(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
      %0 = stablehlo.maximum %a, %b : tensor<8xf32>
      %1 = stablehlo.sine %0 : tensor<8xf32>
      return %1 : tensor<8xf32>
    }"#;
    let script = format!("grep -q 'composite.*-> (' \"$1\" && exit 9\n{FAULTY}");
    assert_eq!(lines(&locate(&Scratch::new(), program, "", &script).1, "wrong"), [6]);
}

#[test]
fn an_operand_that_was_used_unrounded_blames_nothing() {
    let program =
        "func.func @main(%a: tensor<256xbf16>, %b: tensor<256xbf16>) -> tensor<256xbf16> {
      %0 = stablehlo.multiply %a, %b : tensor<256xbf16>
      %1 = stablehlo.add %0, %b : tensor<256xbf16>
      return %1 : tensor<256xbf16>
    }";
    let fused = editing("s/stablehlo.add %0,/stablehlo.fma %arg0, %arg1,/");
    locate(&Scratch::new(), program, "", &fused).0.expect(0, &["0 wrong, 0 in doubt"]);
}

#[test]
fn a_term_that_is_left_out_is_recognised() {
    let program = "func.func @main(%a: tensor<16x256xbf16>, %b: tensor<256x16xbf16>) -> tensor<16x16xbf16> {
      %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<16x256xbf16>, tensor<256x16xbf16>) -> tensor<16x16xbf16>
      return %0 : tensor<16x16xbf16>
    }";
    let short = editing(concat!(
        r"/dot_general/{s/%arg0, %arg1/%l, %r/; s/256/255/g; s/^/",
        r"%l = stablehlo.slice %arg0 [0:16, 0:255] : (tensor<16x256xbf16>) -> tensor<16x255xbf16> ",
        r"%r = stablehlo.slice %arg1 [0:255, 0:16] : (tensor<256x16xbf16>) -> tensor<255x16xbf16>/;}"
    ));
    locate(&Scratch::new(), program, "", &short).0.expect(1, &["each sum lacks its last term"]);
}

#[test]
fn a_weight_in_the_program_is_not_asked_back() {
    let weight: String = (0..2048)
        .flat_map(|at| (at as f32).to_le_bytes())
        .map(|byte| format!("{byte:02X}"))
        .collect();
    let program = format!(
        r#"func.func @main(%a: tensor<2048xf32>) -> tensor<2048xf32> {{
          %w = stablehlo.constant dense_resource<weight> : tensor<2048xf32>
          %0 = stablehlo.maximum %a, %w : tensor<2048xf32>
          return %0 : tensor<2048xf32>
        }}
        {{-# dialect_resources: {{ builtin: {{ weight: "0x04000000{weight}" }} }} #-}}"#
    );
    let (_, report) = locate(&Scratch::new(), &program, "", FAULTY);
    assert_eq!((lines(&report, "wrong"), &report["judged"]), (vec![3], &1.into()));
}
