//! Compiled code gives the reference engine's bits, and can be stopped.

mod programs;

use std::sync::Arc;
use std::time::Duration;

use dialect::verify::VerifiedModule;
use ir::OpId;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scalar::{Number, Scalar};

use super::Translation;
use crate::fast::hot::IS_EAGER;
use crate::fast::tests::verified;
use crate::testing::{Entries, run_with};
use crate::{Engine, Executable, Feeds, Layout, Random, Settings, Tensor, Values};
use programs::Generator;

/// Ordinary numbers among those at the edges, NaNs with signs and payloads too.
fn edgy_tensor(random: &mut Random, layout: &Layout) -> Tensor {
    let (scalar, mut tensor) = (layout.scalar.part(), random.tensor(layout));
    let floats = [
        0.0,
        -0.0,
        1.0,
        -1.5,
        2.5,
        3e9,
        -3e9,
        2e19,
        1e-40,
        1e-310,
        f64::INFINITY,
        f64::NEG_INFINITY,
    ];
    let rarity = [2, 8, 200][random.word() as usize % 3];
    for bytes in tensor.bytes_mut().chunks_exact_mut(scalar.size()) {
        let choice = random.word() as usize;
        match scalar.integer_range() {
            _ if !random.word().is_multiple_of(rarity) => {}
            Some((least, most)) => {
                let edges = [least, most, -1, scalar.bits().into(), choice as i128];
                scalar.write(Number::Integer(scalar.wrap(edges[choice % 5])), bytes);
            }
            None if choice.is_multiple_of(5) => bytes.fill(0xFF),
            None => scalar.write(Number::Float(floats[choice % floats.len()]), bytes),
        }
    }
    tensor.normalized()
}

/// Each op of the function that has regions must compile.
fn assert_same_bits(module: VerifiedModule, function: OpId, seed: u64) {
    let (text, mut random) = (dialect::print::op(&module, module.root()), Random::new(seed));
    let compiled = module.children(function).filter(|&id| !module[id].regions.is_empty());
    for id in compiled.collect::<Vec<_>>() {
        assert!(Translation::of(&module, id).is_some(), "an op has no translation in\n{text}");
    }
    let parameters = &module.entry_block(module[function].regions[0]).unwrap().arguments;
    let layouts =
        Vec::from_iter(parameters.iter().map(|&it| Layout::of(module.type_of(it)).unwrap()));
    let executable = Executable::new(Arc::new(module));
    IS_EAGER.set(true);
    for _ in 0..3 {
        let arguments: Values =
            layouts.iter().map(|it| edgy_tensor(&mut random, it).into()).collect();
        let [expected, found] = [Engine::Reference, Engine::Fast].map(|engine| {
            let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
            let settings = Settings { engine, ..Settings::default() };
            executable.run(function, arguments.clone(), feeds, &settings, &mut Vec::new()).unwrap()
        });
        for (index, (expected, found)) in expected.iter().zip(&found).enumerate() {
            assert_eq!(found.tensor(), expected.tensor(), "result {index} of\n{text}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::with_cases(std::env::var("PROPTEST_CASES").map_or(24, |it| it.parse().unwrap()))
    })]

    #[test]
    fn random_loops_give_the_reference_bits(seed: u64) {
        let (module, function) = Generator::program(seed, Generator::repeat);
        assert_same_bits(module, function, seed);
    }

    #[test]
    fn ops_with_random_bodies_give_the_reference_bits(seed: u64) {
        let (module, function) = Generator::program(seed, Generator::with_body);
        assert_same_bits(module, function, seed);
    }
}

#[test]
fn written_programs_give_the_reference_bits() {
    for source in include_str!("cases.mlir").split("// -----") {
        let (module, function) = verified(source);
        assert_same_bits(module, function, 1);
    }
}

/// An endless loop, with `inner` in its body.
fn counting(inner: &str) -> String {
    format!(
        "func.func @main() -> tensor<i64> {{
           %zero = stablehlo.constant dense<0> : tensor<i64>
           %one = stablehlo.constant dense<1> : tensor<i64>
           %many = stablehlo.constant dense<50000> : tensor<i64>
           %last = stablehlo.while(%i = %zero) : tensor<i64> cond {{
             %more = stablehlo.compare GE, %i, %zero : (tensor<i64>, tensor<i64>) -> tensor<i1>
             stablehlo.return %more : tensor<i1>
           }} do {{
             %is_early = stablehlo.compare LT, %i, %many : (tensor<i64>, tensor<i64>) -> tensor<i1>
             {inner}
             %next = stablehlo.add %i, %one : tensor<i64>
             stablehlo.return %next : tensor<i64>
           }}
           return %last : tensor<i64>
         }}"
    )
}

#[test]
fn a_timeout_ends_a_compiled_loop_inside_another() {
    let endless = "%never = stablehlo.while(%again = %is_early) : tensor<i1> cond { stablehlo.return %again : tensor<i1> }
                   do { stablehlo.return %again : tensor<i1> }";
    IS_EAGER.set(true);
    let settings = Settings { timeout: Some(Duration::from_millis(200)), ..Settings::default() };
    for inner in ["", endless] {
        let fault = run_with(&counting(inner), &settings).unwrap_err();
        assert_eq!(fault.rule, spec::rule::limit::timeout);
    }
}

#[test]
fn a_fault_an_interrupt_and_a_panic_in_a_handler_each_end_a_loop_that_has_become_hot() {
    let source = counting(
        "stablehlo.custom_call @watch(%is_early) {has_side_effect = true} : (tensor<i1>) -> ()",
    );
    let run = |late: fn(&crate::Call, &crate::Interrupt) -> crate::Result<()>| {
        let mut settings = Settings::default();
        let interrupt = settings.interrupt.clone();
        settings.custom_calls.register("watch", move |call| {
            if call.tensor(0)?.is_true() { Ok(()) } else { late(call, &interrupt) }
                .map(|()| Values::new())
        });
        run_with(&source, &settings).unwrap_err()
    };
    assert!(run(|call, _| Err(call.mismatch("an early trip"))).message.contains("an early trip"));
    let interrupted = run(|_, interrupt| {
        interrupt.raise();
        Ok(())
    });
    assert_eq!(interrupted.rule, spec::rule::run::interrupted);
    let panic =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(|_, _| panic!("late"))));
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"late"));
}

#[test]
fn only_a_long_loop_is_compiled() {
    for (trips, is_compiled) in [(100, false), (20_000, true)] {
        let source = counting("")
            .replace("GE, %i, %zero", "LT, %i, %many")
            .replace("50000", &trips.to_string());
        let statistics = Arc::new(crate::Statistics::default());
        let settings = Settings { statistics: Some(statistics.clone()), ..Settings::default() };
        let expected = Tensor::from_number(Scalar::I64, Number::Integer(trips));
        assert_eq!(run_with(&source, &settings).unwrap()[0], expected.into());
        assert_eq!(statistics.to_string().contains("while (compiled)"), is_compiled);
    }
}
