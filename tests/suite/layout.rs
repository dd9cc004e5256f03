//! What only a run of the layout, indexing and interop ops can find: broken rules, and open behaviour.

use std::fs;

use crate::support::{INTERP, Output, run_in};

fn run(body: &str, flags: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let program = format!("func.func @main() {{\n{body}\nreturn\n}}");
    fs::write(folder.path().join("main.mlir"), program).unwrap();
    run_in(folder.path(), INTERP, &[&["main.mlir", "--format", "short"], flags].concat())
}

/// Defines `%name` so that the verifier cannot see its value.
fn hidden(name: &str, value: &str, ty: &str) -> String {
    format!(
        "%{name}_literal = stablehlo.constant dense<{value}> : tensor<{ty}>
         %{name} = stablehlo.optimization_barrier %{name}_literal : tensor<{ty}>\n"
    )
}

/// Defines `%x`, three elements under a dynamic type, and `%one`.
const ROW: &str = "%row = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
    %x = tensor.cast %row : tensor<3xi32> to tensor<?xi32>
    %one = stablehlo.constant dense<1> : tensor<i32>\n";

#[track_caller]
fn assert_breaks(code: &str, body: &str) {
    for engine in ["reference", "fast"] {
        let output = run(&format!("{ROW}{body}"), &["--engine", engine]);
        assert_eq!(output.exit, 1, "{output:?}");
        assert!(
            output.stderr.contains(code) && output.stderr.contains("at run time"),
            "{output:?}"
        );
    }
}

#[test]
fn run_time_sizes_are_held_to_the_rules() {
    assert_breaks("reshape.C2", "%0 = stablehlo.reshape %x : (tensor<?xi32>) -> tensor<4xi32>");
    assert_breaks("slice.C3", "%0 = stablehlo.slice %x [0:4] : (tensor<?xi32>) -> tensor<4xi32>");
    assert_breaks(
        "broadcast_in_dim.C5",
        "%0 = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<?xi32>) -> tensor<4xi32>",
    );
    assert_breaks(
        "dynamic_slice.C4",
        "%0 = stablehlo.dynamic_slice %x, %one, sizes = [4] : (tensor<?xi32>, tensor<i32>) -> tensor<4xi32>",
    );
    assert_breaks(
        "concatenate.C6",
        "%0 = stablehlo.concatenate %x, %x, dim = 0
           : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32, #stablehlo.bounds<5>>",
    );
}

#[test]
fn run_time_shape_operands_are_held_to_the_rules() {
    let vector = |name, value: i64| hidden(name, &value.to_string(), "1xi64");
    let reshape =
        "%0 = stablehlo.dynamic_reshape %x, %n : (tensor<?xi32>, tensor<1xi64>) -> tensor<?xi32>";
    assert_breaks("dynamic_reshape.C2", &(vector("n", 4) + reshape));
    assert_breaks("dynamic_reshape.output_shape", &(vector("n", -1) + reshape));

    let slice = |range: [i64; 3]| {
        let values = [vector("a", range[0]), vector("b", range[1]), vector("c", range[2])];
        values.concat()
            + "%0 = stablehlo.real_dynamic_slice %x, %a, %b, %c
                 : (tensor<?xi32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xi32>"
    };
    assert_breaks("real_dynamic_slice.range", &slice([i64::MIN, i64::MAX, 1]));
    assert_breaks("real_dynamic_slice.range", &slice([1, 4, 2]));
    assert_breaks("real_dynamic_slice.strides", &slice([0, 2, 0]));

    let pad = "%0 = stablehlo.dynamic_pad %x, %one, %n, %n, %n
        : (tensor<?xi32>, tensor<i32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xi32>";
    assert_breaks("dynamic_pad.C3", &(vector("n", -1) + pad));
    assert_breaks("dynamic_pad.C4", &(vector("n", i64::MAX) + pad));

    let resize = "%0 = stablehlo.set_dimension_size %row, %n, dim = 0 : (tensor<3xi32>, tensor<i32>) -> tensor<?xi32>";
    assert_breaks("set_dimension_size.size_range", &(hidden("n", "4", "i32") + resize));
}

#[test]
fn ops_of_other_dialects_stop_where_they_have_no_result() {
    let index = |value: i64| format!("%i = arith.constant {value} : index\n");
    assert_breaks("interop.in_range", &(index(1) + "%0 = tensor.dim %x, %i : tensor<?xi32>"));
    assert_breaks("interop.in_range", &(index(3) + "%0 = tensor.extract %x[%i] : tensor<?xi32>"));
    assert_breaks("interop.divisor", &(index(0) + "%0 = arith.divsi %i, %i : index"));
    assert_breaks(
        "interop.cast",
        "%0 = tensor.cast %x : tensor<?xi32> to tensor<?xi32, #stablehlo.bounds<2>>",
    );
    assert_breaks("interop.cast", "%0 = tensor.cast %x : tensor<?xi32> to tensor<4xi32>");
    assert_breaks(
        "interop.condition",
        "%a = shape.shape_of %x : tensor<?xi32> -> tensor<1xindex>
         %b = shape.const_shape [2] : tensor<1xindex>
         %0 = shape.cstr_broadcastable %a, %b : tensor<1xindex>, tensor<1xindex>",
    );
}

/// What `--sanitize` says about a run that succeeds.
fn sanitized(body: &str) -> String {
    let output = run(&format!("{ROW}{body}"), &["--sanitize"]);
    assert_eq!(output.exit, 0, "{output:?}");
    output.stderr
}

/// Three windows of `width` elements go into `%row`. `merged` is `%new` or `%sum`.
fn scatter(indices: &str, updates: &str, width: usize, merged: &str, promise: &str) -> String {
    sanitized(&format!(
        r#"%indices = stablehlo.constant dense<{indices}> : tensor<3xi32>
        %updates = stablehlo.constant dense<{updates}> : tensor<3x{width}xi32>
        %0 = "stablehlo.scatter"(%row, %indices, %updates) ({{
        ^bb0(%old: tensor<i32>, %new: tensor<i32>):
          %sum = stablehlo.add %old, %new : tensor<i32>
          stablehlo.return {merged} : tensor<i32>
        }}) {{{promise} scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
          scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}}
          : (tensor<3xi32>, tensor<3xi32>, tensor<3x{width}xi32>) -> tensor<3xi32>"#
    ))
}

#[test]
fn sanitize_reports_overlapping_updates_only_if_their_order_matters() {
    assert!(scatter("[1, 1, 1]", "[[5], [6], [5]]", 1, "%new", "").contains("order matters"));
    assert_eq!(scatter("[1, 1, 1]", "[[5], [6], [7]]", 1, "%sum", ""), "");
    assert_eq!(scatter("[1, 1, 1]", "5", 1, "%new", ""), "");
}

#[test]
fn sanitize_reports_false_promises() {
    let both = "unique_indices = true, indices_are_sorted = true,";
    assert!(scatter("[0, 2, 2]", "5", 1, "%sum", both).contains("unique_indices"));
    assert!(scatter("[0, 2, 1]", "5", 1, "%sum", both).contains("indices_are_sorted"));
    assert_eq!(scatter("[0, 7, 7]", "5", 1, "%sum", both), "");

    let gather = |indices: &str| {
        sanitized(&format!(
            r#"%indices = stablehlo.constant dense<{indices}> : tensor<2xi32>
            %0 = "stablehlo.gather"(%row, %indices) {{indices_are_sorted = true, slice_sizes = array<i64: 1>,
              dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0],
              index_vector_dim = 1>}} : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>"#
        ))
    };
    assert!(gather("[2, 1]").contains("indices_are_sorted"));
    assert_eq!(gather("[9, 2]"), "", "the starts are compared after clamping");
}

#[test]
fn sanitize_reports_a_window_that_is_partly_out_of_range() {
    assert!(scatter("[0, 2, 9]", "5", 2, "%sum", "").contains("partly out of range"));
    assert_eq!(scatter("[0, -2, 3]", "5", 2, "%sum", ""), "");
}

#[test]
fn sanitize_reports_a_dimension_that_grows() {
    let resize = |size: usize| {
        sanitized(&format!(
            "%size = stablehlo.constant dense<{size}> : tensor<i32>
             %bounded = tensor.cast %row : tensor<3xi32> to tensor<?xi32, #stablehlo.bounds<5>>
             %0 = stablehlo.set_dimension_size %bounded, %size, dim = 0
               : (tensor<?xi32, #stablehlo.bounds<5>>, tensor<i32>) -> tensor<?xi32>"
        ))
    };
    assert!(resize(4).contains("grows"));
    assert_eq!(resize(2), "");
}
