//! A run keeps its limits inside an op, and its bits in any floating-point mode.

use std::hint::black_box;
use std::time::Duration;

use ndarray::{ArrayD, IxDyn};
use scalar::FloatMode;
use stablehlo_oracle::ErrorKind::CannotJudge;
use stablehlo_oracle::{Candidate, ElementType, Engine, Inputs, RunOptions, Tensor, Tolerance};

use super::{unary, verdict};

const ENGINES: [Engine; 2] = [Engine::Fast, Engine::Reference];

fn ramp(shape: &[usize]) -> Tensor {
    let count: usize = shape.iter().product();
    let elements = (0..count).map(|at| (at * 7919 % 10_007) as f32).collect();
    ArrayD::from_shape_vec(IxDyn(shape), elements).unwrap().into()
}

#[test]
fn a_timeout_ends_one_long_op() {
    let conv = "convolution(%x, %x) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
        window = {pad = [[499999, 500000]]} {batch_group_count = 1, feature_group_count = 1} : (!t, !t) -> !t";
    let sort = r#"sort"(%x) ({ ^less(%a: tensor<f32>, %b: tensor<f32>):
        %c = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
        stablehlo.return %c : tensor<i1> }) {dimension = 0} : (!t) -> !t"#;
    let solve = r#"triangular_solve"(%x, %x) {left_side = true, lower = true, unit_diagonal = true,
        transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (!t, !t) -> !t"#;
    let cases: [(&[usize], &str, &str); 5] = [
        (&[2000, 2000], "f32", "dot_general %x, %x, contracting_dims = [1] x [0] : (!t, !t) -> !t"),
        (&[1, 1, 1_000_000], "f32", conv),
        (&[6_000_000], "f32", sort),
        (&[1000, 1000], "f32", solve),
        (&[400_009], "complex<f32>", "fft %x, type = FFT, length = [400009] : (!t) -> !t"),
    ];
    for (shape, element, op) in cases {
        let sizes: String = shape.iter().map(|size| format!("{size}x")).collect();
        let quote = if op.contains('"') { "\"" } else { "" };
        let module =
            unary(&format!("tensor<{sizes}{element}>"), &format!("%y = {quote}stablehlo.{op}"));
        let input = match element {
            "f32" => ramp(shape),
            _ => ramp(shape).cast(ElementType::from_name(element).unwrap()),
        };
        for engine in ENGINES {
            let options =
                RunOptions::default().engine(engine).threads(1).timeout(Duration::from_millis(20));
            let error = module.run_with([input.clone()], &options).unwrap_err();
            let found = &error.diagnostics()[0];
            // A timeout that is noticed only at the end belongs to no op.
            assert_eq!(
                (found.code().as_str(), found.op().is_some()),
                ("limit.timeout", true),
                "{op}"
            );
        }
    }
}

#[test]
fn a_run_that_ends_late_is_no_success() {
    let module = unary("tensor<f32>", "%y = stablehlo.custom_call @slow(%x) : (!t) -> !t");
    let options =
        RunOptions::default().timeout(Duration::from_millis(1)).custom_call("slow", |call| {
            std::thread::sleep(Duration::from_millis(5));
            Ok(call.operands.clone())
        });
    let outcome = module.run_with([Tensor::from(1.0_f32)], &options);
    assert_eq!(verdict(outcome), (CannotJudge, "limit.timeout".into()));
}

#[test]
fn the_memory_limit_bounds_the_sum_of_live_tensors() {
    let alive = "%a = stablehlo.add %x, %x : !t
        %b = stablehlo.add %a, %x : !t
        %c = stablehlo.add %b, %x : !t
        %y, %b2, %c2 = stablehlo.optimization_barrier %a, %b, %c : !t, !t, !t";
    let (module, input) = (unary("tensor<25000xf32>", alive), ramp(&[25_000]));
    for engine in ENGINES {
        let run = |most| {
            module.run_with([input.clone()], &RunOptions::default().engine(engine).max_memory(most))
        };
        // Neither the results nor the idle buffers of earlier runs change what fits.
        let earlier: Vec<_> = (0..4).map(|_| run(350_000).unwrap()).collect();
        assert_eq!(verdict(run(250_000)), (CannotJudge, "limit.memory".into()));
        drop(earlier);
    }
}

#[test]
fn an_endless_outfeed_of_scalars_runs_out_of_memory() {
    let endless = r#"%t = stablehlo.create_token : !stablehlo.token
        %y = stablehlo.while(%i = %x) : !t cond {
          %true = stablehlo.constant dense<true> : tensor<i1>
          stablehlo.return %true : tensor<i1>
        } do {
          %u = "stablehlo.outfeed"(%i, %t) : (!t, !stablehlo.token) -> !stablehlo.token
          stablehlo.return %i : !t
        }"#;
    let options = RunOptions::default().max_memory(100_000);
    let outcome = unary("tensor<f32>", endless).run_with([Tensor::from(1.0_f32)], &options);
    assert_eq!(verdict(outcome), (CannotJudge, "limit.memory".into()));
}

#[test]
fn an_allocation_that_the_system_refuses_is_cannot_judge() {
    let huge = "%h = stablehlo.iota dim = 0 : tensor<100000000000000000xf32>
        %y, %k = stablehlo.optimization_barrier %x, %h : !t, tensor<100000000000000000xf32>";
    for engine in ENGINES {
        let options = RunOptions::default().engine(engine).max_memory(usize::MAX);
        let outcome = unary("tensor<f32>", huge).run_with([Tensor::from(1.0_f32)], &options);
        assert_eq!(verdict(outcome), (CannotJudge, "limit.memory".into()));
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[test]
fn the_callers_flush_to_zero_mode_reaches_only_their_own_code() {
    let flushes = || (black_box(f32::from_bits(1)) * black_box(2.0)).to_bits() == 0;
    let body = r#"%literal = stablehlo.constant dense<1.4e-45> : !t
        %t = stablehlo.create_token : !stablehlo.token
        %fed, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (!t, !stablehlo.token)
        %same = stablehlo.custom_call @same(%x) : (!t) -> !t
        %sum = stablehlo.add %same, %literal : !t
        %y = stablehlo.add %sum, %fed : !t"#;
    let (least, thrice) =
        (Tensor::from(f64::from(f32::from_bits(1))), Tensor::from(f32::from_bits(3)));
    let (wide, text) = (thrice.cast(ElementType::F64), thrice.to_string());
    FloatMode::FLUSHING.during(|| {
        let module = unary("tensor<f32>", body);
        assert!(module.to_string().contains("e-45"));
        for (engine, replicas) in ENGINES.into_iter().zip([1, 2]) {
            let options = RunOptions::default().engine(engine).custom_call("same", move |call| {
                assert!(flushes());
                Ok(call.operands.clone())
            });
            let infeed = || std::iter::repeat(least.clone()).inspect(|_| assert!(flushes()));
            let inputs = (0..replicas).map(|_| Inputs::from([least.clone()]).infeed(infeed()));
            let outputs = module.run_grid(replicas, 1, inputs.collect(), &options).unwrap();
            assert_eq!(outputs[replicas - 1].results[0], thrice);
        }
        assert_eq!((thrice.cast(ElementType::F64), thrice.to_string()), (wide.clone(), text));
        assert_eq!(Tensor::from(thrice.to_array::<f64>().unwrap()), wide);
        let judge = |result: f32| {
            let candidate = Candidate::new(vec![Tensor::from(result)]);
            let identity = unary("tensor<f32>", "%y = stablehlo.reshape %x : (!t) -> !t");
            identity
                .compare(
                    [wide.clone()],
                    &candidate.tolerance(Tolerance::Stated { atol: 0.0, rtol: 0.0, ulp: 0 }),
                    &RunOptions::default(),
                )
                .is_ok()
        };
        assert!(judge(f32::from_bits(3)) && !judge(f32::from_bits(4)));
        assert!(flushes());
    });
}
