//! `Module::equiv`.

use stablehlo_oracle::{ErrorKind, Interrupt, RunOptions, Search, Verdict};

use super::{unary, verdict};

const ZERO: &str = "%y = stablehlo.constant dense<0.0> : !t";

#[test]
fn a_counterexample_gives_both_answers_again() {
    let before = unary("tensor<f32>", "%y = stablehlo.subtract %x, %x : !t");
    let (after, options) = (unary("tensor<f32>", ZERO), RunOptions::default());
    let found = before.equiv(&after, &Search::default(), &options).unwrap();
    assert_eq!(found.diagnostic().unwrap().code(), "conform.equivalent");
    let example = found.counterexample().unwrap();
    assert_eq!(before.run(example.arguments.clone()).unwrap().results, example.before.results);
    assert_eq!(after.run(example.arguments).unwrap().results, example.after.unwrap().results);

    let finite = before.equiv(&after, &Search::default().finite(true), &options).unwrap();
    assert!(finite.verdict() == Verdict::Pass && finite.tried() > 1000);
    let fixed = before.equiv(&after, &Search::default().fix(0, 1.5_f32), &options).unwrap();
    assert_eq!((fixed.verdict(), fixed.tried()), (Verdict::Pass, 1));
}

#[test]
fn a_wrong_call_and_an_interrupt_are_errors() {
    let (module, interrupt) = (unary("tensor<f32>", ZERO), Interrupt::default());
    let options = RunOptions::default().interrupt(&interrupt);
    for search in [Search::default().fix(1, 0.0_f32), Search::default().fix(0, 0.1_f64)] {
        assert_eq!(verdict(module.equiv(&module, &search, &options)).0, ErrorKind::BadData);
    }
    interrupt.raise();
    assert_eq!(verdict(module.equiv(&module, &Search::default(), &options)).1, "run.interrupted");
}
