use stablehlo_oracle::ErrorKind::{BadData, Invalid};
use stablehlo_oracle::ndarray::{Array1, array};
use stablehlo_oracle::{Candidate, Inputs, Module, RunOptions, Tensor, Tolerance};

use super::{unary, verdict};

/// Adds and takes away its infeed, which costs `%x` its low bits, and sends the outcome too.
const CANCELLING: &str = r#"!t = tensor<64xf32>
func.func @main(%x: !t, %t: !stablehlo.token) -> !t {
  %big, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (!t, !stablehlo.token)
  %sum = stablehlo.add %x, %big : !t
  %y = stablehlo.subtract %sum, %big : !t
  %v = "stablehlo.outfeed"(%y, %u) : (!t, !stablehlo.token) -> !stablehlo.token
  return %y : !t
}"#;

#[test]
fn the_derived_tolerance_replays_the_infeed_and_allows_only_rounding() {
    let mut module = Module::default();
    module.define(CANCELLING).unwrap();
    let exact = Array1::linspace(1.0_f32, 2.0, 64);
    let judge = |candidate: Candidate| {
        let inputs = Inputs::new().argument(exact.view()).infeed([Array1::from_elem(64, 4096)]);
        module.compare(inputs, &candidate, &RunOptions::default())
    };
    let right = Candidate::new([exact.view()]);
    judge(right.clone().outfeed([exact.view()])).unwrap();
    let strict = Tolerance::Stated { atol: 0.0, rtol: 0.0, ulp: 8 };
    assert_eq!(verdict(judge(right.clone().tolerance(strict))).0, Invalid);

    let mut wrong = exact.clone();
    wrong[5] += 0.5;
    let error = judge(right.outfeed([wrong])).unwrap_err();
    let found = error.diagnostics()[0].mismatch().unwrap();
    assert_eq!(
        (error.kind(), &*found.tensor, found.count, &*found.index),
        (Invalid, "outfeed_0", 1, &[5][..])
    );
}

#[test]
fn a_candidate_of_another_form_never_passes() {
    let module = unary("tensor<f32>", "%y = stablehlo.negate %x : !t");
    let judge =
        |candidate| verdict(module.compare([1.into()], &candidate, &RunOptions::default())).0;
    assert_eq!(judge(Candidate::new::<Tensor>([])), Invalid);
    assert_eq!(judge(Candidate::new([-1, -1])), Invalid);
    assert_eq!(judge(Candidate::new([array![-1]])), Invalid);
    assert_eq!(judge(Candidate::new([-1]).outfeed([0])), Invalid);
    let no_number = Tolerance::Stated { atol: f64::NAN, rtol: 0.0, ulp: 0 };
    assert_eq!(judge(Candidate::new([5]).tolerance(no_number)), BadData);
}

#[test]
fn open_behaviour_is_named_beside_what_it_leaves_unjudged() {
    let module =
        unary("tensor<i32>", "%q = stablehlo.divide %x, %x : !t\n%y = stablehlo.abs %q : !t");
    let error =
        module.compare([0.into()], &Candidate::new([7]), &RunOptions::default()).unwrap_err();
    assert_eq!(error.diagnostics()[0].code(), "expect.open");
    assert_eq!(error.diagnostics()[1].code(), "run.open_behaviour");
}
