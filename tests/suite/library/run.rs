use std::time::Duration;

use stablehlo_oracle::ErrorKind::{BadData, CannotJudge};
use stablehlo_oracle::ndarray::{Array2, array};
use stablehlo_oracle::num_complex::Complex;
use stablehlo_oracle::{
    Attribute, ElementType, Engine, Inputs, Interrupt, Module, RunOptions, Tensor,
};

use super::{unary, verdict};

const ECHO: &str = r#"func.func @main(%t: !stablehlo.token) {
  %a, %b, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<i32>, tensor<i32>, !stablehlo.token)
  %v = "stablehlo.outfeed"(%b, %a, %u) : (tensor<i32>, tensor<i32>, !stablehlo.token) -> !stablehlo.token
  return
}"#;
const ENDLESS: &str = "%y = stablehlo.while(%i = %x) : !t cond {
  %true = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.return %true : tensor<i1>
} do { stablehlo.return %i : !t }";

#[test]
fn arrays_of_any_layout_and_type_go_in_and_out() {
    let module = unary("tensor<?x2xf32>", "%y = stablehlo.negate %x : !t");
    let x = array![[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
    for engine in [Engine::Fast, Engine::Reference] {
        let options = RunOptions::default().engine(engine);
        let outputs = module.run_with(Inputs::new().argument(x.t()), &options).unwrap();
        assert_eq!(outputs.results[0].view::<f32>().unwrap(), (-&x.t()).into_dyn());
        assert_eq!(outputs.results[0].view::<i32>(), None);
    }
    let empty = module.run([Array2::<f32>::zeros((0, 2)).into()]).unwrap();
    assert_eq!(empty.results[0].to_array::<bool>().unwrap().shape(), [0, 2]);
    assert_eq!(
        Tensor::from(array![true, false]).to_string(),
        "dense<[true, false]> : tensor<2xi1>"
    );
    assert_eq!(Tensor::from(Complex::new(1.0_f32, 0.0)).to_array::<u8>().unwrap().sum(), 1);
}

#[test]
fn inputs_that_do_not_fit_are_bad_data() {
    let module = unary("tensor<f32>", "%y = stablehlo.negate %x : !t");
    assert_eq!(verdict(module.run([])), (BadData, "data.arguments".into()));
    assert_eq!(verdict(module.run([array![1.0_f32].into()])), (BadData, "data.shape".into()));
    assert_eq!(verdict(module.run([0.1_f64.into()])), (BadData, "data.element_type".into()));
}

#[test]
fn narrow_types_round_on_request_and_keep_their_bits() {
    let third = Tensor::from(1.0 / 3.0).cast(ElementType::BF16);
    assert_eq!(third.as_bytes(), 0x3EAB_u16.to_le_bytes());
    assert_eq!(third, Tensor::from_bytes(ElementType::BF16, &[], [0xAB, 0x3E]).unwrap());
    assert_eq!(Tensor::from(array![2, 0]).cast(ElementType::I1), array![true, false].into());

    let nibbles = Tensor::from_bytes(ElementType::I4, &[2], [0x0F, 0xF9]).unwrap();
    assert_eq!(nibbles.to_array::<i8>().unwrap(), array![-1, -7].into_dyn());
    assert!(nibbles.to_array::<u8>().is_err());
    for (ty, shape) in [
        (ElementType::U4, 1),
        (ElementType::I1, 1),
        (ElementType::I8, 2),
        (ElementType::F64, usize::MAX),
    ] {
        assert!(Tensor::from_bytes(ty, &[shape], [0x20]).is_err(), "{ty}");
    }
}

#[test]
fn the_infeed_is_drawn_only_as_far_as_needed() {
    let (module, mut numbers) = (Module::parse(ECHO).unwrap(), 1..);
    let outputs = module.run(Inputs::new().infeed(&mut numbers)).unwrap();
    assert_eq!((outputs.outfeed, numbers.next()), (vec![2.into(), 1.into()], Some(3)));
    assert_eq!(verdict(module.run(Inputs::new().infeed([1]))), (BadData, "data.infeed".into()));
}

#[test]
fn limits_end_a_run_without_a_verdict() {
    let (endless, interrupt) = (unary("tensor<i32>", ENDLESS), Interrupt::default());
    let run = |module: &Module, options| verdict(module.run_with([1.into()], &options));
    let brief = RunOptions::default().timeout(Duration::from_millis(1));
    assert_eq!(run(&endless, brief), (CannotJudge, "limit.timeout".into()));
    std::thread::scope(|scope| {
        scope.spawn(|| interrupt.raise());
        let options = RunOptions::default().interrupt(&interrupt);
        assert_eq!(run(&endless, options), (CannotJudge, "run.interrupted".into()));
    });

    let iota = |size: u64| {
        let ty = format!("tensor<{size}xi64>");
        let body = format!("%y = stablehlo.iota dim = 0 : {ty}\nreturn %y : {ty}");
        Module::parse(format!("func.func @main(%x: tensor<i32>) -> {ty} {{ {body} }}")).unwrap()
    };
    let out_of_memory = (CannotJudge, "limit.memory".to_owned());
    assert_eq!(run(&iota(1 << 20), RunOptions::default().max_memory(1 << 20)), out_of_memory);
    if cfg!(target_os = "linux") {
        assert_eq!(run(&iota(1 << 50), RunOptions::default()), out_of_memory);
    }
}

#[test]
fn sanitize_warns_of_open_behaviour() {
    let module = unary("tensor<i32>", "%y = stablehlo.divide %x, %x : !t");
    let outputs = module.run_with([0.into()], &RunOptions::default().sanitize(true)).unwrap();
    assert_eq!(outputs.warnings[0].op(), Some("stablehlo.divide"));
}

#[test]
fn each_process_of_a_grid_has_its_own_inputs() {
    let swap = r#"%y = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>} : (!t) -> !t"#;
    let (module, options) = (unary("tensor<i32>", swap), RunOptions::default());
    let inputs = || vec![Inputs::new().argument(10), Inputs::new().argument(20)];
    let outputs = module.run_grid(2, 1, inputs(), &options).unwrap();
    assert_eq!([&outputs[0].results[0], &outputs[1].results[0]], [&20.into(), &10.into()]);
    assert_eq!(verdict(module.run_grid(3, 1, inputs(), &options)).0, BadData);
    assert_eq!(verdict(module.run_grid(0, 1, Vec::new(), &options)).0, BadData);
}

#[test]
fn a_handler_sees_typed_attributes_and_is_held_to_its_results() {
    let module = unary(
        "tensor<bf16>",
        r#"%t = stablehlo.after_all : !stablehlo.token
        %u, %y = stablehlo.custom_call @mine(%t, %x) {api_version = 4 : i32, n = 9, backend_config = {n = 3 : ui8,
          mode = "up", sizes = array<i64: 1, 2>, table = dense<[1.5]> : tensor<1xf32>, inner = {on}, ty = f32}}
          : (!stablehlo.token, !t) -> (!stablehlo.token, !t)"#,
    );
    let options = RunOptions::default().custom_call("mine", |call| {
        assert_eq!((call.integer("n")?, call.string("mode")?), (3, "up"));
        let expected = [
            ("sizes", Attribute::List(vec![Attribute::Integer(1), Attribute::Integer(2)])),
            ("table", Attribute::Tensor(array![1.5_f32].into())),
            ("inner", Attribute::Dictionary([("on".into(), Attribute::Bool(true))].into())),
            ("ty", Attribute::Other("f32".into())),
        ];
        expected.iter().for_each(|(name, value)| assert_eq!(&call.attributes[*name], value));
        match call.operands[0].to_array::<i32>()?.sum() {
            0 => Ok(vec![2.5.into()]),
            1 => Ok(vec![0.1.into()]),
            2 => Ok(Vec::new()),
            _ => Ok(vec![call.float("mode")?.into()]),
        }
    });
    let outputs = module.run_with([0.into()], &options).unwrap();
    assert_eq!(outputs.results, [Tensor::from(2.5).cast(ElementType::BF16)]);
    for (x, why) in
        [(1, "cannot hold"), (2, "0 results, not 1"), (3, "a float as the attribute `mode`")]
    {
        let error = module.run_with([x.into()], &options).unwrap_err();
        assert!(error.kind() == CannotJudge && error.to_string().contains(why), "{error:?}");
    }
    assert_eq!(verdict(module.run([0.into()])), (CannotJudge, "run.unsupported".into()));
}
