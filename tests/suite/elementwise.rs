//! What a run of the elementwise ops reports: open behaviour, and faults that only a run can find.

use crate::support::{assert_quiet, assert_reports};

fn binary(op: &str, lhs: &str, rhs: &str, element: &str) -> String {
    format!(
        "%a = stablehlo.constant dense<{lhs}> : tensor<2x{element}>
         %b = stablehlo.constant dense<{rhs}> : tensor<2x{element}>
         %c = stablehlo.{op} %a, %b : tensor<2x{element}>
         check.expect_eq %c, %c : tensor<2x{element}>"
    )
}

fn cast(op: &str, values: &str, from: &str, to: &str) -> String {
    format!(
        "%a = stablehlo.constant dense<{values}> : tensor<2x{from}>
         %b = stablehlo.{op} %a : (tensor<2x{from}>) -> tensor<{to}>
         check.expect_eq %b, %b : tensor<{to}>"
    )
}

#[test]
fn open_behaviour_is_reported_with_its_element() {
    for (body, message) in [
        (binary("divide", "7", "[1, 0]", "ui8"), "division of 7 by zero, at index [1]"),
        (binary("remainder", "-8", "[-1, 2]", "i4"), "-8 by -1 overflows `i4`, at index [0]"),
        (binary("shift_left", "1", "[7, 8]", "i8"), "shift count 8 is out of range"),
        (binary("power", "2", "[1, -1]", "i32"), "negative power -1"),
        (cast("convert", "[1.0, 128.0]", "f32", "2xi8"), "128.0 is out of range for `i8`"),
        (cast("convert", "[1, -1]", "i32", "2xui32"), "-1 is out of range for `ui32`"),
        (cast("convert", "7.0", "f32", "2xf4E2M1FN"), "7.0 is out of range for `f4E2M1FN`"),
        (
            cast("uniform_quantize", "0x7FC00000", "f32", "2x!quant.uniform<i8:f32, 1.0>"),
            "a NaN is quantized",
        ),
    ] {
        assert_reports(&body, 0, message);
    }
}

#[test]
fn defined_behaviour_at_the_edges_is_not_reported() {
    for body in [
        binary("divide", "1.0", "0.0", "f32"),
        binary("divide", "[-128, -127]", "[1, -1]", "i8"),
        binary("power", "[1, -1]", "-3", "i32"),
        cast("convert", "[-0.9, 255.9]", "f32", "2xui8"),
        cast("convert", "1.0e30", "f32", "2xf16"),
    ] {
        assert_quiet(&body);
    }
}

#[test]
fn an_op_without_a_defined_result_cannot_be_judged() {
    assert_reports(
        &binary("remainder", "(1.0, 2.0)", "(3.0, 4.0)", "complex<f32>"),
        3,
        "nothing defines",
    );
}

#[test]
fn run_time_sizes_are_held_to_the_rules() {
    let dynamic = cast("convert", "1", "i32", "?xf32");
    let three = "%c = stablehlo.constant dense<1.0> : tensor<3xf32>";
    let per_axis = "tensor<?x!quant.uniform<i8:f32:0, {1.0}>>";
    for (op, result, code) in [
        ("stablehlo.add %b, %c : (tensor<?xf32>, tensor<3xf32>)", "tensor<3xf32>", "add.C1"),
        (
            "chlo.broadcast_add %b, %c : (tensor<?xf32>, tensor<3xf32>)",
            "tensor<3xf32>",
            "chlo.broadcastable",
        ),
        ("stablehlo.uniform_quantize %b : (tensor<?xf32>)", per_axis, "quant.per_axis"),
    ] {
        let body =
            format!("{dynamic}\n{three}\n%d = {op} -> {result}\ncheck.expect_eq %d, %d : {result}");
        assert_reports(&body, 1, code);
    }
}
