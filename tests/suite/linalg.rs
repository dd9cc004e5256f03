//! What a run of the products, reductions and random ops reports: open behaviour, and faults that only a run can find.

use crate::support::{assert_quiet, assert_reports};

fn sort(keys: &str, is_stable: bool) -> String {
    format!(
        r#"%keys = stablehlo.constant dense<{keys}> : tensor<3xf32>
        %sorted = "stablehlo.sort"(%keys) <{{is_stable = {is_stable}}}> ({{
        ^bb0(%a: tensor<f32>, %b: tensor<f32>):
          %before = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
          stablehlo.return %before : tensor<i1>
        }}) : (tensor<3xf32>) -> tensor<3xf32>
        check.expect_eq %sorted, %sorted : tensor<3xf32>"#
    )
}

fn top_one(values: &str) -> String {
    format!(
        "%a = stablehlo.constant dense<{values}> : tensor<3xi32>
         %top:2 = chlo.top_k(%a, k = 1, is_stable = false) : tensor<3xi32> -> (tensor<1xi32>, tensor<1xi32>)
         check.expect_eq %top#1, %top#1 : tensor<1xi32>"
    )
}

fn cholesky(value: &str) -> String {
    format!(
        "%a = stablehlo.constant dense<{value}> : tensor<1x1xf32>
         %factor = stablehlo.cholesky %a : tensor<1x1xf32>
         check.expect_almost_eq %factor, %factor : tensor<1x1xf32>"
    )
}

fn rng(name: &str) -> String {
    format!(
        "%{name}_a = stablehlo.constant dense<0> : tensor<i64>
         %{name}_b = stablehlo.constant dense<1000000000000> : tensor<i64>
         %{name}_shape = stablehlo.constant dense<1> : tensor<1xi32>
         %{name} = stablehlo.rng %{name}_a, %{name}_b, %{name}_shape, distribution = UNIFORM
             : (tensor<i64>, tensor<i64>, tensor<1xi32>) -> tensor<1xi64>\n"
    )
}

#[test]
fn open_behaviour_is_reported() {
    assert_reports(&sort("[0.0, 1.0, -0.0]", false), 0, "different elements tie");
    assert_reports(&top_one("[5, 1, 5]"), 0, "elements tie");
    assert_reports(&cholesky("-1.0"), 0, "not positive definite");
    assert_reports(
        &(rng("x") + "check.expect_eq %x, %x : tensor<1xi64>"),
        0,
        "own numbers for `rng`",
    );
}

#[test]
fn defined_behaviour_is_not_reported() {
    assert_quiet(&sort("[0.0, 1.0, -0.0]", true));
    assert_quiet(&sort("[2.0, 1.0, 2.0]", false));
    assert_quiet(&top_one("[1, 5, 1]"));
    assert_quiet(&cholesky("4.0"));
}

#[test]
fn each_rng_has_other_numbers() {
    assert_reports(
        &(rng("x") + &rng("y") + "check.expect_eq %x, %y : tensor<1xi64>"),
        1,
        "check.expect_eq",
    );
}

#[test]
fn run_time_sizes_are_held_to_the_rules() {
    let body = "%a = stablehlo.constant dense<1.0> : tensor<2xf32>
         %b = stablehlo.constant dense<1.0> : tensor<3xf32>
         %any = stablehlo.convert %a : (tensor<2xf32>) -> tensor<?xf32>
         %dot = stablehlo.dot_general %any, %b, contracting_dims = [0] x [0]
             : (tensor<?xf32>, tensor<3xf32>) -> tensor<f32>
         check.expect_eq %dot, %dot : tensor<f32>";
    assert_reports(body, 1, "dot_general.C10");
}
