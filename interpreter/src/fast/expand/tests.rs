use scalar::{Number, Scalar};

use crate::fast::builder::plan;
use crate::fast::plan::Work;
use crate::fast::tests::{assert_same_bits, random_tensor, verified};
use crate::{Layout, Tensor, Values};

/// Holds `main` to the reference engine on random arguments, and returns how many nodes it takes, none of them the
/// reference engine's.
fn planned_nodes(source: &str) -> usize {
    let (module, function) = verified(source);
    let region = module[function].regions[0];
    let arguments = module.entry_block(region).unwrap().arguments.iter().zip(1..);
    let random = |(&value, seed)| {
        let layout = Layout::of(module.type_of(value)).unwrap();
        random_tensor(seed, layout.scalar, &layout.shape)
    };
    assert_same_bits(source, &arguments.map(random).collect());
    let nodes = &plan(&module, region).routines[0].nodes;
    assert!(!nodes.iter().any(|node| matches!(node.work, Work::Reference)), "{source}");
    nodes.len()
}

#[test]
fn a_product_takes_over_exact_conversions_only() {
    for (narrow, wide, nodes) in [
        ("bf16", "f32", 1),
        ("i8", "bf16", 1),
        ("i1", "f32", 1),
        ("i16", "bf16", 2),
        ("f32", "f16", 2),
    ] {
        let source = format!(
            "func.func @main(%x: tensor<2x33x{wide}>, %w: tensor<35x33x{narrow}>) -> tensor<2x35x{wide}> {{
            %wide = stablehlo.convert %w : (tensor<35x33x{narrow}>) -> tensor<35x33x{wide}>
            %t = stablehlo.transpose %wide, dims = [1, 0] : (tensor<35x33x{wide}>) -> tensor<33x35x{wide}>
            %p = stablehlo.dot %x, %t : (tensor<2x33x{wide}>, tensor<33x35x{wide}>) -> tensor<2x35x{wide}>
            return %p : tensor<2x35x{wide}>
        }}"
        );
        assert_eq!(planned_nodes(&source), nodes);
    }
}

#[test]
fn a_product_is_swapped_for_the_transpose_after_it() {
    let source = |returned: &str, types: &str| {
        format!(
            "func.func @main(%a: tensor<2x33x4xf32>, %b: tensor<2x4x3x5xf32>) -> ({types}) {{
            %p = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [2] x [1]
                : (tensor<2x33x4xf32>, tensor<2x4x3x5xf32>) -> tensor<2x33x3x5xf32>
            %t = stablehlo.transpose %p, dims = [0, 2, 3, 1] : (tensor<2x33x3x5xf32>) -> tensor<2x3x5x33xf32>
            %r = stablehlo.abs %t : tensor<2x3x5x33xf32>
            return {returned} : {types}
        }}"
        )
    };
    assert_eq!(planned_nodes(&source("%r", "tensor<2x3x5x33xf32>")), 1);
    assert_eq!(planned_nodes(&source("%r, %p", "tensor<2x3x5x33xf32>, tensor<2x33x3x5xf32>")), 2);
}

#[test]
fn quantized_products_are_planned() {
    for float in ["f32", "bf16"] {
        let x = format!("tensor<5x7x!quant.uniform<i8:{float}, 0.03:-3>>");
        let w = format!("tensor<7x2x!quant.uniform<i8:{float}:1, {{0.01, 0.007}}>>");
        let p = format!("tensor<5x2x!quant.uniform<i8:{float}:1, {{0.02:4, 0.05}}>>");
        let (floats, result) = (format!("tensor<5x7x{float}>"), format!("tensor<5x2x{float}>"));
        planned_nodes(&format!(
            "func.func @main(%floats: {floats}, %w: {w}) -> ({p}, {result}) {{
            %x = stablehlo.uniform_quantize %floats : ({floats}) -> {x}
            %twice = stablehlo.add %x, %x : {x}
            %p = stablehlo.dot_general %twice, %w, contracting_dims = [1] x [0] : ({x}, {w}) -> {p}
            %hybrid = stablehlo.dot_general %floats, %w, contracting_dims = [1] x [0] : ({floats}, {w}) -> {result}
            return %p, %hybrid : {p}, {result}
        }}"
        ));
    }
}

#[test]
fn quantizing_keeps_its_bits_at_ties_and_at_the_ends_of_the_range() {
    let ends = [f64::NAN, f64::INFINITY, -f64::INFINITY, -0.0, 1e9, -1e9, 2e4, 1e-30];
    let numbers =
        || ends.into_iter().chain((-280..280).map(|it| f64::from(it) / 4.0)).map(Number::Float);
    for scalar in [Scalar::F16, Scalar::BF16, Scalar::F32, Scalar::F64] {
        for (storage, zero_point) in
            [("i4", -2), ("u8<3:201>", 100), ("i16", 301), ("i32", -70001), ("u32", 0)]
        {
            let floats = format!("tensor<568x{scalar}>");
            let stored =
                format!("tensor<568x!quant.uniform<{storage}:{scalar}, 0.5:{zero_point}>>");
            let source = format!(
                "func.func @main(%x: {floats}) -> ({stored}, {floats}) {{
                %q = stablehlo.uniform_quantize %x : ({floats}) -> {stored}
                %y = stablehlo.uniform_dequantize %q : ({stored}) -> {floats}
                return %q, %y : {stored}, {floats}
            }}"
            );
            assert_same_bits(
                &source,
                &Values::from_elem(Tensor::from_numbers(scalar, &[568], numbers()).into(), 1),
            );
        }
    }
}

#[test]
fn batch_norms_are_planned() {
    for (float, shape, axis) in [("f32", "3x5x40", 1), ("f64", "7x2x5", 2), ("bf16", "5", 0)] {
        let (x, v) = (format!("tensor<{shape}x{float}>"), format!("tensor<5x{float}>"));
        let attributes = format!("{{epsilon = 0.001 : f32, feature_index = {axis} : i64}}");
        planned_nodes(&format!(
            "func.func @main(%x: {x}, %g: {x}, %a: {v}, %b: {v}) -> ({x}, {v}, {v}, {x}, {x}, {v}, {v}) {{
            %t:3 = \"stablehlo.batch_norm_training\"(%x, %a, %b) {attributes} : ({x}, {v}, {v}) -> ({x}, {v}, {v})
            %i = \"stablehlo.batch_norm_inference\"(%g, %a, %b, %t#1, %t#2) {attributes} : ({x}, {v}, {v}, {v}, {v}) -> {x}
            %d:3 = \"stablehlo.batch_norm_grad\"(%x, %a, %t#1, %t#2, %g) {attributes}
                : ({x}, {v}, {v}, {v}, {x}) -> ({x}, {v}, {v})
            return %t#0, %t#1, %t#2, %i, %d#0, %d#1, %d#2 : {x}, {v}, {v}, {x}, {x}, {v}, {v}
        }}"
        ));
    }
}
