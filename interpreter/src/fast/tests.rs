//! Programs that need one particular plan give the reference engine's bits. Random programs come from the generator of
//! the conformance tool, whose tests hold them.

use std::sync::Arc;

use dialect::verify::{Options, VerifiedModule, verify};
use ir::{Module, OpId};
use kernels::parallel::with_eager_threads;
use scalar::Scalar;

use crate::Random;
use crate::runtime::value::one;
use crate::testing::Entries;
use crate::{Engine, Executable, Feeds, Layout, Settings, Value, Values};

/// Fixed, so that work is shared out on a machine with one core too.
const THREADS: usize = 3;

pub(super) fn verified(source: &str) -> (VerifiedModule, OpId) {
    let (mut module, mut diagnostics) = (Module::default(), Vec::new());
    let root = dialect::text::read(source, 0..source.len(), &mut module, &mut diagnostics).unwrap();
    let module = verify(module, root, Options::default(), &mut diagnostics)
        .unwrap_or_else(|_| panic!("{source}\n{diagnostics:?}"));
    let function = module.children(root).next().unwrap();
    (module, function)
}

pub(super) fn run(source: &str, arguments: &Values, engine: Engine) -> Values {
    let (module, function) = verified(source);
    let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
    Executable::new(Arc::new(module))
        .run(
            function,
            arguments.clone(),
            feeds,
            &Settings { engine, threads: THREADS, ..Settings::default() },
            &mut Vec::new(),
        )
        .unwrap()
}

pub(super) fn random_tensor(seed: u64, scalar: Scalar, shape: &[usize]) -> Value {
    Random::new(seed).tensor(&Layout::new(scalar, shape).unwrap()).into()
}

pub(super) fn assert_same_bits(source: &str, arguments: &Values) {
    let (expected, fast) =
        (run(source, arguments, Engine::Reference), || run(source, arguments, Engine::Fast));
    assert!(fast() == expected, "the engines differ on\n{source}");
    assert!(
        with_eager_threads(THREADS, fast) == expected,
        "threads change the result of\n{source}"
    );
}

#[test]
fn ops_fused_into_a_product_give_the_reference_bits() {
    let source = "func.func @main(%a: tensor<260x2xf64>, %b: tensor<2x259xf64>, %bias: tensor<259xf64>) -> tensor<260x259xf64> {
        %p = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<260x2xf64>, tensor<2x259xf64>) -> tensor<260x259xf64>
        %rows = stablehlo.broadcast_in_dim %bias, dims = [1] : (tensor<259xf64>) -> tensor<260x259xf64>
        %sum = stablehlo.add %p, %rows : tensor<260x259xf64>
        %r = stablehlo.multiply %sum, %p : tensor<260x259xf64>
        return %r : tensor<260x259xf64>
    }";
    assert_same_bits(
        source,
        &[&[260, 2][..], &[2, 259], &[259]]
            .into_iter()
            .map(|shape| random_tensor(1, Scalar::F64, shape))
            .collect(),
    );
}

#[test]
fn a_fusion_writes_out_the_values_that_later_ops_need() {
    let source = "func.func @main(%a: tensor<90x101xf32>) -> (tensor<90x101xi1>, tensor<90xf32>, tensor<101x90xf32>) {
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %square = stablehlo.multiply %a, %a : tensor<90x101xf32>
        %grows = stablehlo.compare GT, %square, %a : (tensor<90x101xf32>, tensor<90x101xf32>) -> tensor<90x101xi1>
        %most = stablehlo.select %grows, %square, %a : tensor<90x101xi1>, tensor<90x101xf32>
        %sums = stablehlo.reduce(%most init: %zero) applies stablehlo.add across dimensions = [1]
            : (tensor<90x101xf32>, tensor<f32>) -> tensor<90xf32>
        %turned = stablehlo.transpose %square, dims = [1, 0] : (tensor<90x101xf32>) -> tensor<101x90xf32>
        return %grows, %sums, %turned : tensor<90x101xi1>, tensor<90xf32>, tensor<101x90xf32>
    }";
    let (module, function) = verified(source);
    let plan = super::builder::plan(&module, module[function].regions[0]);
    let results: Vec<usize> =
        plan.routines[0].nodes.iter().map(|node| node.results.len()).collect();
    assert_eq!(results, [3]);
    assert_same_bits(source, &one(random_tensor(1, Scalar::F32, &[90, 101])));
}

#[test]
fn folds_down_long_columns_give_the_reference_bits() {
    for (scalar, body, rows) in
        [(Scalar::F32, "add", 513), (Scalar::F64, "maximum", 256), (Scalar::I32, "minimum", 267)]
    {
        let element = scalar.name();
        let source = format!(
            "func.func @main(%x: tensor<2x{rows}x19x{element}>, %init: tensor<{element}>) -> tensor<2x19x{element}> {{
            %r = stablehlo.reduce(%x init: %init) applies stablehlo.{body} across dimensions = [1]
                : (tensor<2x{rows}x19x{element}>, tensor<{element}>) -> tensor<2x19x{element}>
            return %r : tensor<2x19x{element}>
        }}"
        );
        let shapes = [&[2, rows, 19][..], &[]];
        assert_same_bits(
            &source,
            &shapes.map(|shape| random_tensor(1, scalar, shape)).into_iter().collect(),
        );
    }
}

#[test]
fn long_cumulative_windows_give_the_reference_bits() {
    for (body, init, padding) in
        [("add", 0.0, [259, 0]), ("subtract", 0.0, [0, 259]), ("add", 0.3, [259, 0])]
    {
        let source = format!(
            "func.func @main(%x: tensor<260x1xf32>) -> tensor<260x1xf32> {{
            %init = stablehlo.constant dense<{init:?}> : tensor<f32>
            %r = \"stablehlo.reduce_window\"(%x, %init) ({{
            ^body(%a: tensor<f32>, %b: tensor<f32>):
                %c = stablehlo.{body} %a, %b : tensor<f32>
                stablehlo.return %c : tensor<f32>
            }}) {{window_dimensions = array<i64: 260, 1>, padding = dense<[{padding:?}, [0, 0]]> : tensor<2x2xi64>}}
                : (tensor<260x1xf32>, tensor<f32>) -> tensor<260x1xf32>
            return %r : tensor<260x1xf32>
        }}"
        );
        assert_same_bits(&source, &one(random_tensor(1, Scalar::F32, &[260, 1])));
    }
}

#[test]
fn argmax_finds_the_first_nan_or_the_first_of_equals() {
    let source = "func.func @main() -> tensor<4xi32> {
        %x = stablehlo.constant dense<[[1.0, 3.0, 3.0], [2.0, 0x7FC00000, 0x7FC00000], [-0.0, 0.0, -1.0], [0xFF800000, 0xFF800000, 0xFF800000]]> : tensor<4x3xf32>
        %at = stablehlo.iota dim = 1 : tensor<4x3xi32>
        %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
        %zero = stablehlo.constant dense<0> : tensor<i32>
        %r:2 = stablehlo.reduce(%x init: %least), (%at init: %zero) across dimensions = [1]
            : (tensor<4x3xf32>, tensor<4x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<4xf32>, tensor<4xi32>)
          reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
            %better = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %nan = stablehlo.compare NE, %a, %a : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %wins = stablehlo.or %better, %nan : tensor<i1>
            %equal = stablehlo.compare EQ, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %earlier = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
            %tie = stablehlo.and %equal, %earlier : tensor<i1>
            %keeps = stablehlo.or %wins, %tie : tensor<i1>
            %value = stablehlo.select %wins, %a, %b : tensor<i1>, tensor<f32>
            %index = stablehlo.select %keeps, %i, %j : tensor<i1>, tensor<i32>
            stablehlo.return %value, %index : tensor<f32>, tensor<i32>
        }
        return %r#1 : tensor<4xi32>
    }";
    for engine in [Engine::Fast, Engine::Reference] {
        assert_eq!(run(source, &Values::new(), engine)[0].tensor().integers(), [1, 1, 0, 0]);
    }
}
