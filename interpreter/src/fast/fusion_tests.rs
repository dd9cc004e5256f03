//! Kinds of work that must run in few passes, and still give the reference engine's bits.

use super::tests::{assert_same_bits, random_tensor, verified};
use crate::Layout;

/// Runs `source` on random arguments, and counts the nodes of its plan that touch at least `elements`.
fn passes(source: &str, elements: usize) -> usize {
    let (module, function) = verified(source);
    let body = module[function].regions[0];
    let arguments =
        module.entry_block(body).unwrap().arguments.iter().zip(1..).map(|(&value, seed)| {
            let Layout { scalar, shape } = Layout::of(module.type_of(value)).unwrap();
            random_tensor(seed, scalar, &shape)
        });
    assert_same_bits(source, &arguments.collect());
    let is_large = |value| Layout::of(module.type_of(value)).unwrap().count() >= elements;
    let plan = super::builder::plan(&module, body);
    let touches_much = |node: &&super::plan::Node| {
        let op = &module[node.id];
        op.operand_values().chain(op.results.iter().copied()).any(is_large)
    };
    plan.routines.iter().flat_map(|routine| &routine.nodes).filter(touches_much).count()
}

#[test]
fn a_fold_down_columns_takes_in_its_producers_and_runs_once() {
    let source = "!x = tensor<2x300x7x3xf32>
      !r = tensor<2x7x3xf32>
      func.func @main(%x: !x, %init: tensor<f32>) -> (!r, !r, !r) {
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (!x, tensor<f32>) -> !r
        %again = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (!x, tensor<f32>) -> !r
        %square = stablehlo.multiply %x, %x : !x
        %norm = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [3]
          : (!x, tensor<f32>) -> tensor<2x300x7xf32>
        %spread = stablehlo.broadcast_in_dim %norm, dims = [0, 1, 2] : (tensor<2x300x7xf32>) -> !x
        %unit = stablehlo.divide %x, %spread : !x
        %pull = stablehlo.reduce(%unit init: %init) applies stablehlo.add across dimensions = [1] : (!x, tensor<f32>) -> !r
        return %sum, %again, %pull : !r, !r, !r
      }";
    // Each of the two folds has a second round, over its runs.
    assert_eq!(passes(source, 4000), 4);
}

#[test]
fn a_fold_of_row_sums_follows_them() {
    let source = "func.func @main(%x: tensor<5x8x4xf32>, %init: tensor<f32>) -> tensor<8xf32> {
        %rows = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [2]
          : (tensor<5x8x4xf32>, tensor<f32>) -> tensor<5x8xf32>
        %all = stablehlo.reduce(%rows init: %init) applies stablehlo.add across dimensions = [0]
          : (tensor<5x8xf32>, tensor<f32>) -> tensor<8xf32>
        return %all : tensor<8xf32>
      }";
    assert_eq!(passes(source, 40), 2);
}

#[test]
fn folds_of_long_rows_and_wide_columns_keep_the_order_of_runs() {
    let source = "!x = tensor<3x22000xf32>
      func.func @main(%x: !x, %init: tensor<f32>) -> (tensor<f32>, tensor<3xf32>, tensor<22000xf32>) {
        %square = stablehlo.multiply %x, %x : !x
        %all = stablehlo.reduce(%square init: %init) applies stablehlo.add across dimensions = [0, 1]
          : (!x, tensor<f32>) -> tensor<f32>
        %rows = stablehlo.reduce(%x init: %init) applies stablehlo.minimum across dimensions = [1]
          : (!x, tensor<f32>) -> tensor<3xf32>
        %columns = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0]
          : (!x, tensor<f32>) -> tensor<22000xf32>
        return %all, %rows, %columns : tensor<f32>, tensor<3xf32>, tensor<22000xf32>
      }";
    assert_eq!(passes(source, 66_000), 3 + 2 + 1);
}

#[test]
fn a_stencil_reads_through_its_rolls_and_pads() {
    let source = "!u = tensor<20x150xf64>
      func.func @main(%u: !u, %edge: tensor<f64>) -> !u {
        %last = stablehlo.slice %u [19:20, 0:150] : (!u) -> tensor<1x150xf64>
        %rest = stablehlo.slice %u [0:19, 0:150] : (!u) -> tensor<19x150xf64>
        %down = stablehlo.concatenate %last, %rest, dim = 0 : (tensor<1x150xf64>, tensor<19x150xf64>) -> !u
        %right = stablehlo.pad %u, %edge, low = [0, 2], high = [0, -2], interior = [0, 0] : (!u, tensor<f64>) -> !u
        %sum = stablehlo.add %down, %right : !u
        %r = stablehlo.subtract %sum, %u : !u
        return %r : !u
      }";
    // The short slice is copied.
    assert_eq!(passes(source, 3000), 2);
}

#[test]
fn a_few_trips_of_integer_ops_are_one_pass() {
    let source = "!x = tensor<3001xui32>
      !i = tensor<i32>
      func.func @main(%a: !x, %b: !x) -> !x {
        %two = stablehlo.constant dense<2> : !i
        %r:3 = stablehlo.while(%n = %two, %x = %a, %y = %b) : !i, !x, !x cond {
          %limit = stablehlo.constant dense<7> : !i
          %more = stablehlo.compare LT, %n, %limit : (!i, !i) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        } do {
          %count = stablehlo.convert %n : (!i) -> tensor<ui32>
          %amount = stablehlo.broadcast_in_dim %count, dims = [] : (tensor<ui32>) -> !x
          %sum = stablehlo.add %x, %y : !x
          %left = stablehlo.shift_left %y, %amount : !x
          %right = stablehlo.shift_right_logical %amount, %left : !x
          %both = stablehlo.or %left, %right : !x
          %mixed = stablehlo.xor %sum, %both : !x
          %one = stablehlo.constant dense<1> : !i
          %next = stablehlo.add %n, %one : !i
          stablehlo.return %next, %sum, %mixed : !i, !x, !x
        }
        %bits = stablehlo.subtract %r#1, %r#2 : !x
        return %bits : !x
      }";
    assert_eq!(passes(source, 3001), 1);
}

#[test]
fn tests_that_never_hold_take_no_pass() {
    let source = "!x = tensor<99xui32>
      !b = tensor<99xi1>
      func.func @main(%x: !x, %y: !x, %mask: !b) -> (!x, !b, !b, !b) {
        %zero = stablehlo.constant dense<0> : !x
        %negative = stablehlo.compare LT, %x, %zero : (!x, !x) -> !b
        %always = stablehlo.not %negative : !b
        %never = stablehlo.and %mask, %negative : !b
        %same = stablehlo.and %always, %mask : !b
        %either = stablehlo.or %never, %same : !b
        %all = stablehlo.or %either, %always : !b
        %r = stablehlo.select %never, %x, %y : !b, !x
        return %r, %never, %either, %all : !x, !b, !b, !b
      }";
    assert_eq!(passes(source, 99), 0);
}
