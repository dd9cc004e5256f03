//! The flags and exit codes of `stablehlo-interp`.

use crate::support::{INTERP, Scratch, i32_npy, identity, run_in};

fn with_program(text: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.mlir", text);
    scratch
}

#[test]
fn the_entry_is_main_or_the_only_function_or_named() {
    let function = |name: &str| {
        format!(
            "func.func @{name}() -> tensor<i8> {{\n%c = stablehlo.constant dense<{}> : tensor<i8>\nreturn %c : tensor<i8>\n}}\n",
            name.len()
        )
    };
    with_program(&function("f")).run(INTERP, "p.mlir").expect(0, &["dense<1>"]);
    with_program(&(function("f") + &function("main")))
        .run(INTERP, "p.mlir")
        .expect(0, &["dense<4>"]);
    let two = with_program(&(function("f") + &function("step")));
    two.run(INTERP, "p.mlir").expect(2, &["@main"]);
    two.run(INTERP, "p.mlir --entry step").expect(0, &["dense<4>"]);
    two.run(INTERP, "p.mlir --entry stpe").expect(2, &["did you mean `@step`"]);
}

#[test]
fn a_module_of_self_tests_runs_them_all() {
    let test = |expected: u8| {
        format!(
            "func.func @t{expected}() {{\n%c = stablehlo.constant dense<1> : tensor<i8>\ncheck.expect_eq_const %c, dense<{expected}> : tensor<i8>\nreturn\n}}\n"
        )
    };
    with_program(&(test(1) + &test(2))).run(INTERP, "p.mlir").expect(1, &["check.expect_eq"]);
}

#[test]
fn arguments_may_be_literals() {
    let scratch = with_program(&identity("2xf32"));
    run_in(
        &scratch.path("."),
        INTERP,
        &["p.mlir", "--args", "[dense<[1.5, 2.0]> : tensor<2xf32>]"],
    )
    .expect(0, &["[1.5, 2.0]"]);
    scratch.run(INTERP, "p.mlir --args [1]").expect(2, &["--args"]);
}

#[test]
fn all_that_cannot_be_run_is_listed_before_the_run() {
    let program = "func.func @main() {
        %a = stablehlo.custom_call @first() : () -> tensor<f32>
        %b = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
        return
    }";
    with_program(program).run(INTERP, "p.mlir").expect(3, &["first", "elided"]);
}

#[test]
fn time_memory_and_depth_end_in_cannot_judge() {
    let endless = "func.func @main() {
        %yes = stablehlo.constant dense<true> : tensor<i1>
        %r = stablehlo.while(%more = %yes) : tensor<i1> cond { stablehlo.return %more : tensor<i1> } do { stablehlo.return %more : tensor<i1> }
        return
    }";
    let large = "func.func @main() -> tensor<99999999xi32> {\n%r = stablehlo.iota dim = 0 : tensor<99999999xi32>\nreturn %r : tensor<99999999xi32>\n}";
    for engine in ["fast", "reference"] {
        with_program(endless)
            .run(INTERP, &format!("p.mlir --timeout 0.05 --engine {engine}"))
            .expect(3, &["timeout"]);
        with_program(large)
            .run(INTERP, &format!("p.mlir --max-memory 16M --engine {engine}"))
            .expect(3, &["memory"]);
        with_program("func.func @main() {\ncall @main() : () -> ()\nreturn\n}")
            .run(INTERP, &format!("p.mlir --engine {engine}"))
            .expect(3, &["limit"]);
    }
}

#[test]
fn each_process_of_a_grid_has_its_own_files() {
    let scratch = with_program(
        r#"func.func @main(%x: tensor<1xi32>) -> tensor<2xi32> {
          %all = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<1xi32>) -> tensor<2xi32>
          return %all : tensor<2xi32>
        }"#,
    );
    scratch.write("x0.npy", i32_npy("(1,)", &[7])).write("x1.npy", i32_npy("(1,)", &[8]));
    scratch
        .run(INTERP, "p.mlir --replicas 2 --input x{process}.npy --output-dir out")
        .expect(0, &["[7, 8]"]);
    assert_eq!(scratch.list("out"), ["process_0", "process_1"]);
}

#[test]
fn a_probe_stays_in_its_folder_and_can_be_checked_later() {
    let program =
        |op: &str| format!("func.func @main(%x: tensor<i32>) {{\n{op} : tensor<i32>\nreturn\n}}");
    let scratch = with_program(&program(r#"%y = interpreter.probe %x, probe_id = "../a,b""#));
    scratch.write("check.mlir", program(r#"check.expect_serialized_eq %x, probe_id = "../a,b""#));
    scratch.write("1.npy", i32_npy("()", &[1])).write("2.npy", i32_npy("()", &[2]));
    scratch.run(INTERP, "p.mlir --input 1.npy --probe-output-dir probes").expect(0, &[]);
    assert_eq!(scratch.list("probes"), ["index.csv", "probe1.npy"]);
    scratch.run(INTERP, "check.mlir --input 1.npy --probe-output-dir probes").expect(0, &[]);
    scratch
        .run(INTERP, "check.mlir --input 2.npy --probe-output-dir probes")
        .expect(1, &["check.expect_serialized_eq"]);
}

#[test]
fn sanitize_marks_open_behaviour_and_stats_show_each_op() {
    let scratch = with_program(
        "func.func @main() -> (tensor<1xi32>, tensor<1xi32>) {
          %zero = stablehlo.iota dim = 0 : tensor<1xi32>
          %r = stablehlo.divide %zero, %zero : tensor<1xi32>
          %mapped = \"stablehlo.map\"(%r) ({
          ^body(%x: tensor<i32>):
            %first = stablehlo.create_token : !stablehlo.token
            %sent = \"stablehlo.outfeed\"(%x, %first) : (tensor<i32>, !stablehlo.token) -> !stablehlo.token
            stablehlo.return %x : tensor<i32>
          }) {dimensions = array<i64: 0>} : (tensor<1xi32>) -> tensor<1xi32>
          return %r, %mapped : tensor<1xi32>, tensor<1xi32>
        }",
    );
    assert_eq!(scratch.run(INTERP, "p.mlir").stderr, "");
    scratch.run(INTERP, "p.mlir --sanitize").expect(0, &["dense<-1>", "run.open_behaviour"]);
    scratch.run(INTERP, "p.mlir --stats --repeat 3").expect(
        0,
        &["stablehlo.divide (fusion)", "stablehlo.map (fallback)", "read-write pool", "3 runs"],
    );
}
