//! Programs whose time or memory could grow faster than their size. Memory is held to a limit, and time by counting
//! the ops that run.

use std::sync::Arc;

use kernels::reduce::RUN;
use scalar::Scalar;

use super::tests::{assert_same_bits, random_tensor, run};
use crate::testing::run_with;
use crate::{Engine, Settings, Statistics, Values};

fn fits(source: &str, max_memory: usize) -> bool {
    run_with(source, &Settings { max_memory: Some(max_memory), ..Settings::default() }).is_ok()
}

#[test]
fn an_update_in_nested_branches_in_a_loop_makes_no_copy() {
    let source = r#"!big = tensor<100000xi32>
      !i = tensor<i32>
      func.func @main() -> !big {
        %zero = stablehlo.constant dense<0> : !i
        %three = stablehlo.constant dense<3> : !i
        %one = stablehlo.constant dense<1> : !i
        %zeros = stablehlo.constant dense<0> : !big
        %r:2 = stablehlo.while(%n = %zero, %all = %zeros) : !i, !big cond {
          %more = stablehlo.compare LT, %n, %three : (!i, !i) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        } do {
          %new = "stablehlo.case"(%n) ({ stablehlo.return %all : !big }, {
            %yes = stablehlo.compare EQ, %n, %one : (!i, !i) -> tensor<i1>
            %inner = "stablehlo.if"(%yes) ({
              %part = stablehlo.reshape %n : (!i) -> tensor<1xi32>
              %updated = stablehlo.dynamic_update_slice %all, %part, %n : (!big, tensor<1xi32>, !i) -> !big
              stablehlo.return %updated : !big
            }, { stablehlo.return %all : !big }) : (tensor<i1>) -> !big
            stablehlo.return %inner : !big
          }) : (!i) -> !big
          %next = stablehlo.add %n, %one : !i
          stablehlo.return %next, %new : !i, !big
        }
        return %r#1 : !big
      }"#;
    assert!(fits(source, 600_000));
    assert_same_bits(source, &Values::new());
}

#[test]
fn a_long_sum_keeps_few_of_its_terms_alive() {
    // Each term is used by the sum alone, or by the next product too.
    for is_chained in [false, true] {
        let mut source = "!t = tensor<65536x1xf32>
          func.func @main() -> !t {
            %d0 = stablehlo.iota dim = 0 : !t
            %s0 = stablehlo.negate %d0 : !t
            %w = stablehlo.constant dense<0.5> : tensor<1x1xf32>\n"
            .to_owned();
        for term in 1..=24 {
            let (last, factor) = (term - 1, if is_chained { term - 1 } else { 0 });
            source += &format!(
                "%d{term} = stablehlo.dot %d{factor}, %w : (!t, tensor<1x1xf32>) -> !t
                 %s{term} = stablehlo.add %s{last}, %d{term} : !t\n"
            );
        }
        assert!(fits(&(source + "return %s24 : !t }"), 12 << 18));
    }
}

/// A window over pairs, whose body calls a function and is neither associative nor commutative.
fn windows(shape: &[usize], places: &[usize], init: i32, attributes: &str) -> String {
    let [input, result] = [shape, places]
        .map(|sizes| sizes.iter().map(|size| format!("{size}x")).collect::<String>());
    format!(
        r#"!i = tensor<i32>
        !f = tensor<f32>
        func.func @main(%x: tensor<{input}i32>, %y: tensor<{input}f32>) -> (tensor<{result}i32>, tensor<{result}f32>) {{
          %init = stablehlo.constant dense<{init}> : !i
          %zero = stablehlo.constant dense<0.0> : !f
          %r:2 = "stablehlo.reduce_window"(%x, %y, %init, %zero) ({{
          ^body(%a: !i, %p: !f, %b: !i, %q: !f):
            %mixed = func.call @mix(%a, %b) : (!i, !i) -> !i
            %keeps = stablehlo.compare GT, %a, %b : (!i, !i) -> tensor<i1>
            %kept = stablehlo.select %keeps, %p, %q : tensor<i1>, !f
            stablehlo.return %mixed, %kept : !i, !f
          }}) {{{attributes}}} : (tensor<{input}i32>, tensor<{input}f32>, !i, !f) -> (tensor<{result}i32>, tensor<{result}f32>)
          return %r#0, %r#1 : tensor<{result}i32>, tensor<{result}f32>
        }}
        func.func private @mix(%a: !i, %b: !i) -> !i {{
          %odd = stablehlo.constant dense<31> : !i
          %scaled = stablehlo.multiply %a, %odd : !i
          %sum = stablehlo.xor %scaled, %b : !i
          return %sum : !i
        }}"#
    )
}

/// The engines agree, and the fast one does not run the body op by op.
fn check(source: &str, shape: &[usize], body_op: &str) {
    let arguments: Values = [Scalar::I32, Scalar::F32]
        .map(|scalar| random_tensor(5, scalar, shape))
        .into_iter()
        .collect();
    assert_same_bits(source, &arguments);
    let (executable, main) = crate::testing::load(source);
    let statistics = Arc::new(Statistics::default());
    let settings = Settings { statistics: Some(statistics.clone()), ..Settings::default() };
    let feeds =
        crate::Feeds { infeed: &mut crate::testing::Entries::default(), outfeed: &mut Vec::new() };
    executable.run(main, arguments, feeds, &settings, &mut Vec::new()).unwrap();
    assert!(!statistics.to_string().contains(body_op), "{statistics}");
}

#[test]
fn cumulative_windows_with_any_body_have_a_kernel() {
    for (length, columns, init, is_reversed) in
        [(7, 3, 0, false), (7, 3, 0, true), (7, 3, 1, false), (513, 1, 0, true)]
    {
        let padding = if is_reversed { [0, length - 1] } else { [length - 1, 0] };
        let attributes = format!(
            "window_dimensions = array<i64: 1, {length}>, padding = dense<[[0, 0], {padding:?}]> : tensor<2x2xi64>"
        );
        let shape = [columns, length];
        check(&windows(&shape, &shape, init, &attributes), &shape, "select");
    }
}

/// The reference engine would take long, so some results are worked out here, level by level.
#[test]
fn long_cumulative_windows_keep_the_order_of_runs() {
    let mix = |a: i32, b: i32| a.wrapping_mul(31) ^ b;
    let fold = |start: i32, terms: &[i32]| {
        let mut level = terms.to_vec();
        let Some(first) = level.first_mut() else { return start };
        *first = mix(start, *first);
        while level.len() > 1 {
            level = level.chunks(RUN).filter_map(|run| run.iter().copied().reduce(mix)).collect();
        }
        level[0]
    };
    for (length, init) in [(66_100, 0), (800, 1), (66_100, 1)] {
        let attributes = format!(
            "window_dimensions = array<i64: {length}>, padding = dense<[[{}, 0]]> : tensor<1x2xi64>",
            length - 1
        );
        let arguments: Values = [Scalar::I32, Scalar::F32]
            .map(|scalar| random_tensor(5, scalar, &[length]))
            .into_iter()
            .collect();
        let results =
            run(&windows(&[length], &[length], init, &attributes), &arguments, Engine::Fast);
        let [terms, sums] =
            [&arguments, &results].map(|values| values[0].tensor().as_slice::<i32>());
        let places = [0, 1, 255, 256, 511, 512, 700, 768, 65_535, 65_536, 65_792, length - 1];
        for place in places.into_iter().filter(|&place| place < length) {
            let start = fold(init, &vec![init; length - 1 - place]);
            assert_eq!(sums[place], fold(start, &terms[..=place]), "{place} of {length}");
        }
    }
}

#[test]
fn windows_over_several_inputs_have_a_kernel() {
    let pooling = "window_dimensions = array<i64: 3, 2, 1>, window_strides = array<i64: 2, 1, 1>,
        base_dilations = array<i64: 1, 2, 1>, window_dilations = array<i64: 1, 3, 1>,
        padding = dense<[[1, 1], [-1, 2], [0, 0]]> : tensor<3x2xi64>";
    check(&windows(&[7, 5, 3], &[4, 7, 3], 1, pooling), &[7, 5, 3], "select");
    // Several runs, which are evenly spaced or not.
    check(&windows(&[810], &[11], 1, "window_dimensions = array<i64: 800>"), &[810], "select");
    check(
        &windows(&[30, 31], &[2, 2], 1, "window_dimensions = array<i64: 29, 30>"),
        &[30, 31],
        "select",
    );
}

#[test]
fn custom_calls_that_sort_or_reduce_windows_have_a_kernel() {
    let source = r#"!x = tensor<4x40xi32>
      !y = tensor<4x40xf32>
      !i = tensor<i32>
      !f = tensor<f32>
      !pair = tensor<2xi32>
      func.func @main(%x: !x, %y: !y) -> (tensor<4x5xi32>, tensor<4x3xi32>, tensor<4x3xi32>, !y) {
        %zero = stablehlo.constant dense<0> : !i
        %init = stablehlo.constant dense<0.5> : !f
        %ties = stablehlo.floor %y : !y
        %approximate:2 = stablehlo.custom_call @ApproxTopK(%ties, %x, %init, %zero) {called_computations = [@greater],
          mhlo.backend_config = {reduction_dim = 1, top_k = 5}} : (!y, !x, !f, !i) -> (tensor<4x5xf32>, tensor<4x5xi32>)
        %least:2 = stablehlo.custom_call @mhlo.topk(%ties) {mhlo.attributes = {k = 3, largest = false}}
          : (!y) -> (tensor<4x3xf32>, tensor<4x3xi32>)
        %greatest:2 = stablehlo.custom_call @TopK(%ties) {called_computations = [@greater]}
          : (!y) -> (tensor<4x3xf32>, tensor<4x3xi32>)
        %ones = stablehlo.constant dense<1> : !pair
        %sizes = stablehlo.constant dense<[1, 40]> : !pair
        %padding = stablehlo.constant dense<[[0, 0], [39, 0]]> : tensor<2x2xi32>
        %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%y, %init, %sizes, %ones, %ones, %ones, %padding)
          {called_computations = [@angle]} : (!y, !f, !pair, !pair, !pair, !pair, tensor<2x2xi32>) -> !y
        return %approximate#1, %least#1, %greatest#1, %sums : tensor<4x5xi32>, tensor<4x3xi32>, tensor<4x3xi32>, !y
      }
      func.func private @greater(%a: !f, %b: !f, %i: !i, %j: !i) -> tensor<i1> {
        %is = stablehlo.compare GT, %a, %b : (!f, !f) -> tensor<i1>
        return %is : tensor<i1>
      }
      func.func private @angle(%a: !f, %b: !f) -> !f {
        %angle = stablehlo.atan2 %b, %a : !f
        return %angle : !f
      }"#;
    check(source, &[4, 40], "compare");
    check(source, &[4, 40], "atan2");
}
