//! `--expect`, with a stated and with a derived tolerance.

use serde_json::Value;

use crate::support::{INTERP, Output, Scratch, i32_npy, identity, npy};

fn f32_npy(values: &[f32]) -> Vec<u8> {
    npy(
        "'<f4'",
        "False",
        &format!("({},)", values.len()),
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

fn judge(program: &str, input: &[u8], expected: &[u8], flags: &str) -> Output {
    let scratch = Scratch::new();
    scratch.write("p.mlir", program).write("x.npy", input).write("y.npy", expected);
    scratch.run(INTERP, format!("p.mlir --input x.npy --expect y.npy {flags}").trim())
}

fn with_body(ty: &str, body: &str) -> String {
    format!("func.func @main(%x: {ty}) -> {ty} {{\n{}\nreturn %r : {ty}\n}}", body.replace('T', ty))
}

#[test]
fn a_stated_tolerance_is_kept_to() {
    let exit = |expected: [f32; 2], flags| {
        judge(&identity("2xf32"), &f32_npy(&[100.0, f32::NAN]), &f32_npy(&expected), flags).exit
    };
    assert_eq!(
        ["--atol 0.5", "--atol 0.4", "--rtol 0.01", "--rtol 0.001"]
            .map(|flags| exit([100.5, f32::NAN], flags)),
        [0, 1, 0, 1]
    );
    assert_eq!(
        ["--ulp 2", "--ulp 1", "--atol 0"]
            .map(|flags| exit([100_f32.next_up().next_up(), f32::NAN], flags)),
        [0, 1, 1]
    );
    assert_eq!(exit([100.0, 0.0], "--atol 1e30"), 1, "no tolerance makes a number a NaN");
}

#[test]
fn a_derived_tolerance_follows_what_rounding_does_to_the_program() {
    let cancels = with_body(
        "tensor<2xf32>",
        "%big = stablehlo.constant dense<1000.0> : T\n%up = stablehlo.add %x, %big : T\n%r = stablehlo.subtract %up, %big : T",
    );
    let (input, near) = (f32_npy(&[0.123_456, 0.654_321]), f32_npy(&[0.123_5, 0.654_321]));
    judge(&cancels, &input, &near, "").expect(0, &[]);
    judge(&identity("2xf32"), &input, &near, "").expect(1, &["1 of 2 elements", "[0]", "0.1235"]);
    judge(&cancels, &input, &f32_npy(&[0.123_456, 0.66]), "").expect(1, &["[1]"]);
}

#[test]
fn a_huge_element_hides_no_fault_in_a_small_one() {
    let squares = with_body(
        "tensor<3xf32>",
        "%p = stablehlo.multiply %x, %x : T\n%r = stablehlo.add %p, %x : T",
    );
    let input = [1.1e10, 1.1, 1.3];
    let [huge, a, b] = input.map(|x: f32| x * x + x);
    judge(&squares, &f32_npy(&input), &f32_npy(&[huge.next_up(), a, b]), "").expect(0, &[]);
    judge(&squares, &f32_npy(&input), &f32_npy(&[huge, a + 0.001, b]), "").expect(1, &[]);
}

#[test]
fn an_f64_program_gets_its_tolerance_from_noisy_runs() {
    let program = with_body(
        "tensor<f64>",
        "%e = stablehlo.exponential %x : T\n%one = stablehlo.constant dense<1.0> : T\n%r = stablehlo.subtract %e, %one : T",
    );
    let file = |value: f64| npy("'<f8'", "False", "()", &value.to_le_bytes());
    judge(&program, &file(1e-6), &file(1e-6_f64.exp_m1()), "").expect(0, &[]);
    judge(&program, &file(1e-6), &file(1e-6), "").expect(1, &[]);
}

#[test]
fn a_transform_of_whole_numbers_may_round() {
    let program = "func.func @main(%x: tensor<6xf32>) -> tensor<4xf32> {
        %f = stablehlo.fft %x, type = RFFT, length = [6] : (tensor<6xf32>) -> tensor<4xcomplex<f32>>
        %r = stablehlo.abs %f : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
        return %r : tensor<4xf32>
    }";
    let with_leak =
        |leak| judge(program, &f32_npy(&[1.0; 6]), &f32_npy(&[6.0, leak, 0.0, 0.0]), "");
    with_leak(2e-7).expect(0, &[]);
    with_leak(1e-4).expect(1, &[]);
}

#[test]
fn a_product_may_be_more_precise_than_its_algorithm() {
    let program = with_body(
        "tensor<1xf32>",
        "%r = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [] x [], algorithm =
           <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1,
           rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (T, T) -> T",
    );
    judge(&program, &f32_npy(&[1.1]), &f32_npy(&[1.21]), "").expect(0, &[]);
    judge(&program, &f32_npy(&[1.1]), &f32_npy(&[1.3]), "").expect(1, &[]);
}

#[test]
fn a_product_summed_in_its_narrow_type_is_not_called_wrong() {
    let program = "func.func @main(%x: tensor<9xf32>) -> tensor<1xf32> {
        %h = stablehlo.convert %x : (tensor<9xf32>) -> tensor<9xf16>
        %ones = stablehlo.constant dense<1.0> : tensor<9x1xf16>
        %sum = stablehlo.dot %h, %ones : (tensor<9xf16>, tensor<9x1xf16>) -> tensor<1xf16>
        %r = stablehlo.convert %sum : (tensor<1xf16>) -> tensor<1xf32>
        return %r : tensor<1xf32>
    }";
    // In f16 each 1 is lost beside 2048.
    let input = f32_npy(&[2048.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let exits =
        [2056.0, 2048.0, 1900.0].map(|sum| judge(program, &input, &f32_npy(&[sum]), "").exit);
    assert_eq!(exits, [0, 3, 1]);
}

#[test]
fn the_sign_of_an_eigenvector_is_not_judged_but_that_of_an_eigenvalue_is() {
    let returning = |result: &str| {
        let body = format!(
            "%a = stablehlo.constant dense<[[1.0, 0.0], [0.0, 2.0]]> : tensor<2x2xf32>
             %vectors, %values, %info = stablehlo.custom_call @lapack_ssyevd_ffi(%a) {{
               mhlo.backend_config = {{mode = 86 : ui8, uplo = 76 : ui8}}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
               result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]
             }} : (tensor<2x2xf32>) -> (tensor<2x2xf32>, T, tensor<i32>)
             %sums = stablehlo.dot %x, %vectors : (T, tensor<2x2xf32>) -> T
             %r = stablehlo.multiply {result}, %x : T"
        );
        with_body("tensor<2xf32>", &body)
    };
    let ones = f32_npy(&[1.0, 1.0]);
    judge(&returning("%sums"), &ones, &f32_npy(&[1.0, -1.0]), "").expect(3, &[]);
    judge(&returning("%values"), &ones, &f32_npy(&[1.0, -2.0]), "").expect(1, &[]);
}

#[test]
fn a_failure_gives_its_figures_to_scripts() {
    let divides = with_body("tensor<2xi32>", "%r = stablehlo.divide %x, %x : T");
    let input = i32_npy("(2,)", &[3, 0]);
    judge(&divides, &input, &i32_npy("(2,)", &[1, 0]), "").expect(0, &["run.open_behaviour"]);
    let output = judge(&divides, &input, &i32_npy("(2,)", &[2, 0]), "--format json");
    let first: Value = serde_json::from_str(output.stdout.lines().next().unwrap()).unwrap();
    let figures = &first["mismatch"];
    assert_eq!(
        (output.exit, &figures["index"][0], &figures["computed"]),
        (1, &0.into(), &"1".into())
    );
}

#[test]
fn a_pass_is_explained_and_reported() {
    let scratch = Scratch::new();
    let program = with_body("tensor<2xf32>", "%r = stablehlo.exponential %x : T");
    scratch.write("p.mlir", program).write("x.npy", f32_npy(&[0.0, 1.0]));
    scratch.write("y.npy", f32_npy(&[1.0, std::f32::consts::E.next_up()]));
    let output = scratch.run(INTERP, "p.mlir --input x.npy --expect y.npy --report r.json");
    output.expect(0, &["result_0: pass", "largest error 2.38e-7", "50% of the allowance"]);
    let report: Value =
        serde_json::from_slice(&std::fs::read(scratch.path("r.json")).unwrap()).unwrap();
    assert_eq!(
        (&report["verdict"], &report["tensors"][0]["allowance_used"]),
        (&"pass".into(), &0.5.into())
    );
    scratch
        .run(INTERP, "p.mlir --input x.npy --expect y.npy --report y.npy")
        .expect(2, &["would write over"]);
}

#[test]
fn a_profile_file_sets_the_accuracy_of_one_function() {
    let scratch = Scratch::new();
    let program = with_body("tensor<2xf32>", "%r = stablehlo.tanh %x : T");
    scratch.write("p.mlir", program).write("x.npy", f32_npy(&[0.5, 1.0]));
    scratch.write("y.npy", f32_npy(&[0.5_f32.tanh() + 4e-5, 1_f32.tanh()]));
    scratch.write(
        "chip.toml",
        "\u{feff}extends = [\"tf32\"]\r\n[functions]\r\ntanh = { atol = 1e-4 }\r\n",
    );
    let exit = |profile: &str| {
        scratch
            .run(INTERP, &format!("p.mlir --input x.npy --expect y.npy --profile {profile}"))
            .exit
    };
    assert_eq!(["chip.toml", "tf32", "tf33", "absent.toml"].map(exit), [0, 1, 2, 2]);
}

#[test]
fn another_element_type_is_refused_and_nothing_but_nan_draws_a_warning() {
    let double = npy("'<f8'", "False", "(1,)", &1_f64.to_le_bytes());
    judge(&identity("1xf32"), &f32_npy(&[1.0]), &double, "").expect(2, &["`f64`", "tensor<1xf32>"]);
    let nan = f32_npy(&[f32::NAN]);
    judge(&identity("1xf32"), &nan, &nan, "").expect(0, &["expect.only_nan"]);
}

#[test]
fn expected_files_are_all_there_and_never_written_over() {
    let scratch = Scratch::new();
    scratch.write("p.mlir", identity("i32")).write("x.npy", i32_npy("()", &[1]));
    scratch.run(INTERP, "p.mlir --input x.npy --output-dir out").expect(0, &[]);
    scratch.run(INTERP, "p.mlir --input x.npy --expect out").expect(0, &[]);
    scratch.run(INTERP, "p.mlir --input x.npy --expect .").expect(2, &["1 result"]);
    for flags in [
        "--expect out --output-dir ./out/",
        "--expect out/result_0.npy --output-dir out",
        "--expect x.npy --outfeed x.npy",
    ] {
        scratch
            .run(INTERP, &format!("p.mlir --input x.npy {flags}"))
            .expect(2, &["would write over"]);
    }
}
