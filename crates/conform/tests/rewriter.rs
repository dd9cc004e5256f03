//! What rewritten programs compute.

use std::sync::Arc;

use arrays::Entries;
use dialect::build::NewOp;
use dialect::rewrite::{Passage, Rewriter};
use interpreter::{Executable, Feeds, Settings, Tensor};
use ir::{Attribute, OpId, Type, ValueId};
use program::Program;
use scalar::Scalar;

/// From 3 it goes through 9, 81 and 6561, and then squares 3 again.
const SQUARES: &str = r#"
func.func @main(%x: tensor<i32>) -> (tensor<i32> {my.name = "last"}) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %end = stablehlo.constant dense<3> : tensor<i32>
  %loop:2 = stablehlo.while(%trip = %zero, %y = %x) : tensor<i32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %trip, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %trip, %one : tensor<i32>
    %z = func.call @square(%y) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %next, %z : tensor<i32>, tensor<i32>
  }
  %picked = "stablehlo.case"(%zero) ({
    %again = func.call @square(%x) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %loop#1 : tensor<i32>
  }, {
    %less = stablehlo.negate %x : tensor<i32>
    stablehlo.return %less : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %picked : tensor<i32>
}
func.func private @square(%x: tensor<i32>) -> tensor<i32> {
  %y = stablehlo.multiply %x, %x : tensor<i32> loc("square")
  return %y : tensor<i32>
}
func.func private @unused(%x: tensor<i32>) -> tensor<i32> {
  %y = func.call @square(%x) : (tensor<i32>) -> tensor<i32>
  return %y : tensor<i32>
}"#;

fn rewriter(text: &str) -> (Rewriter, OpId) {
    let program = Program::parse(text).unwrap();
    (Rewriter::new(program.verified()), program.entry(None).unwrap())
}

fn first(rewriter: &Rewriter, name: &str) -> OpId {
    rewriter.walk(rewriter.root()).find(|&op| rewriter[op].name.ends_with(name)).unwrap()
}

fn result(rewriter: &Rewriter, name: &str) -> ValueId {
    rewriter[first(rewriter, name)].results[0]
}

fn from_three(rewriter: Rewriter, main: OpId) -> Vec<Vec<i64>> {
    let executable = Executable::new(Arc::new(rewriter.finish().unwrap()));
    let arguments = [Tensor::from_vec(Scalar::I32, &[], vec![3]).into()].into_iter().collect();
    let feeds = Feeds { infeed: &mut Entries::new(std::iter::empty()), outfeed: &mut Vec::new() };
    let results = executable.run(main, arguments, feeds, &Settings::default(), &mut Vec::new());
    results.unwrap().iter().map(|value| value.as_tensor().unwrap().integers()).collect()
}

#[test]
fn inner_values_come_out_of_calls_branches_and_each_trip() {
    let (mut rewriter, main) = rewriter(SQUARES);
    let wanted = ["multiply", "negate"].map(|name| result(&rewriter, name));
    let exposed = rewriter.expose(main, wanted, &|_| 0..3).unwrap();
    let [repeat, call, case] = ["while", "call", "case"].map(|name| first(&rewriter, name));
    assert_eq!(
        Vec::from_iter(exposed.iter().map(|it| it.value)),
        [wanted[0], wanted[0], wanted[1]]
    );
    assert_eq!(exposed[0].path, [Passage::Loop(repeat, 0..3), Passage::Call(call)]);
    assert_eq!(exposed[2].path, [Passage::Branch(case, 1)]);
    assert_eq!(from_three(rewriter, main), [&[6561][..], &[9, 81, 6561], &[9], &[0]]);
}

#[test]
fn only_the_trips_that_are_asked_for_are_kept() {
    for (trips, expected) in [(0..1, &[9][..]), (1..2, &[81]), (1..3, &[81, 6561])] {
        let (mut rewriter, main) = rewriter(SQUARES);
        let wanted = [result(&rewriter, "call")];
        rewriter.expose(main, wanted, &|_| trips.clone()).unwrap();
        assert_eq!(from_three(rewriter, main)[1], expected);
    }
}

#[test]
fn a_peeled_trip_and_an_inlined_call_keep_their_meaning_and_location() {
    let (mut rewriter, main) = rewriter(SQUARES);
    let (in_loop, product) = (result(&rewriter, "call"), result(&rewriter, "multiply"));
    let peeled = rewriter.peel(first(&rewriter, "while")).unwrap().get(in_loop);
    let call = rewriter.definer(peeled).unwrap();
    let body = rewriter[rewriter.callee(call).unwrap()].regions[0];
    let inlined = rewriter.inline(call, body).unwrap().get(product);
    let location = rewriter[rewriter.definer(inlined).unwrap()].location.unwrap();
    assert_eq!(rewriter.location_name(location), Some("square"));
    rewriter.expose(main, [inlined], &|_| 0..0).unwrap();
    assert_eq!(from_three(rewriter, main), [[6561], [9]]);
}

#[test]
fn an_op_that_is_cut_out_takes_its_operands_as_arguments() {
    for (name, functions) in [("multiply", 1), ("call", 2)] {
        let (mut rewriter, main) = rewriter(SQUARES);
        let op = first(&rewriter, name);
        let operand = rewriter[op].operands[0].value;
        assert_eq!(rewriter.isolate(main, &[op]).unwrap(), [operand]);
        assert_eq!(rewriter.children(rewriter.root()).count(), functions);
        assert_eq!(from_three(rewriter, main), [[9]]);
    }
}

#[test]
fn the_users_of_a_filtered_result_get_what_the_filter_gives() {
    let (mut rewriter, main) = rewriter(SQUARES);
    let halve = |builder: &mut dialect::build::Builder, square| {
        let two = builder.integer(2)?;
        builder.one(NewOp::new("divide", [square, two]))
    };
    rewriter.filter_result(first(&rewriter, "multiply"), 0, halve).unwrap();
    assert_eq!(from_three(rewriter, main), [[32]]);
}

#[test]
fn shapes_follow_a_changed_attribute() {
    let (mut rewriter, _) = rewriter(
        "func.func @main(%x: tensor<2x3xi32>) {
           %y = stablehlo.transpose %x, dims = [0, 1] : (tensor<2x3xi32>) -> tensor<2x3xi32>
           return
         }",
    );
    let op = first(&rewriter, "transpose");
    rewriter.set_attribute(op, "permutation", Attribute::integers(&[1, 0]));
    assert_eq!(rewriter.clone().finish().unwrap_err().rule.to_string(), "transpose.C3");
    rewriter.infer_shapes(op).unwrap();
    assert_eq!(*rewriter.type_of(rewriter[op].results[0]), Type::tensor(&[3, 2], Scalar::I32));
    rewriter.finish().unwrap();
}
