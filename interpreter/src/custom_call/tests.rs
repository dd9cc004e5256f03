use ir::diagnostic::Kind;
use scalar::Scalar;

use crate::runtime::value::one;
use crate::testing::{Entries, integer, load, run, run_with};
use crate::{Call, Feeds, Settings, Tensor, Value, Values};

/// A `@main` that returns the result of `call`, which sees `%no`, `%seven` and the shape `%shape`.
fn calling(call: &str, result: &str) -> String {
    format!(
        "func.func @main() -> {result} {{
           %no = stablehlo.constant dense<false> : tensor<i1>
           %seven = stablehlo.constant dense<7> : tensor<i32>
           %shape = stablehlo.constant dense<[3]> : tensor<1xi32>
           %result = stablehlo.custom_call {call} -> {result}
           return %result : {result}
         }}"
    )
}

fn with_fill() -> Settings {
    let mut settings = Settings::default();
    settings.custom_calls.register("fill", |call: &mut Call| {
        let [seed] = call.tensors()?;
        let value = seed.integer(0) * call.integer("factor")?;
        Ok(one(integer(value as i32).splat(&call.result(0)?.shape)))
    });
    settings
}

#[test]
fn a_handler_finds_its_settings_in_any_spelling() {
    for settings in [
        "api_version = 4 : i32, backend_config = {factor = 2 : ui8}",
        r#"backend_config = "", mhlo.backend_config = {factor = 2 : i64}"#,
        "factor = 2 : i32",
    ] {
        let program =
            calling(&format!("@fill(%seven) {{{settings}}} : (tensor<i32>)"), "tuple<tensor<i32>>");
        let results = run_with(&program, &with_fill()).unwrap();
        assert_eq!(results, one(Value::Tuple([integer(14).into()].into())));
    }
}

#[test]
fn shape_operands_size_the_results() {
    let call =
        "@fill(%seven, %shape) {factor = 1, indices_of_shape_operands = dense<1> : tensor<1xi64>}
        : (tensor<i32>, tensor<1xi32>)";
    let results = run_with(&calling(call, "tensor<?xi32>"), &with_fill()).unwrap();
    assert_eq!(results, one(Tensor::from_vec(Scalar::I32, &[3], vec![7; 3])));
}

#[test]
fn a_call_in_an_unknown_form_cannot_be_judged() {
    for (call, result) in [
        ("@fill(%seven) : (tensor<i32>)", "tensor<i32>"),
        ("@fill(%seven) {factor = 1} : (tensor<i32>)", "tensor<f32>"),
        ("@Sharding(%seven, %seven) : (tensor<i32>, tensor<i32>)", "tensor<i32>"),
        ("@mhlo.erf(%seven) : (tensor<i32>)", "tensor<i32>"),
        ("@mhlo.topk(%shape) {k = 2} : (tensor<1xi32>)", "tensor<2xi32>"),
        ("@TopK(%shape) : (tensor<1xi32>)", "tensor<2xi32>"),
        ("@TopK(%seven) : (tensor<i32>)", "tensor<i32>"),
        ("@Qr(%shape) : (tensor<1xi32>)", "tensor<1xi32>"),
        (r#"@Eigh(%shape) {backend_config = "1"} : (tensor<1xi32>)"#, "tensor<1xi32>"),
        ("@stablehlo.dynamic_reduce_window() : ()", "tensor<i32>"),
        ("@stablehlo.dynamic_approx_top_k() : ()", "tensor<i32>"),
    ] {
        let fault = run_with(&calling(call, result), &with_fill()).unwrap_err();
        assert_eq!(
            (fault.kind, fault.rule.label()),
            (Kind::CannotJudge, "target_signature"),
            "{call}"
        );
    }
}

#[test]
fn a_python_callback_is_skipped_with_one_warning_unless_it_has_results() {
    let (executable, main) = load(
        "func.func @print() {
           %token = stablehlo.create_token : !stablehlo.token
           %next = stablehlo.custom_call @xla_ffi_python_cpu_callback(%token) : (!stablehlo.token) -> !stablehlo.token
           return
         }
         func.func @main() {
           call @print() : () -> ()
           call @print() : () -> ()
           return
         }",
    );
    let (settings, mut notices) = (Settings::default(), Vec::new());
    assert!(executable.unsupported(main, &settings).is_empty());
    let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
    executable.run(main, Values::new(), feeds, &settings, &mut notices).unwrap();
    assert_eq!(
        Vec::from_iter(notices.iter().map(|notice| notice.rule.label())),
        ["python_callback"]
    );

    let (executable, main) = load(&calling("@xla_ffi_python_cpu_callback() : ()", "tensor<i32>"));
    assert_eq!(executable.unsupported(main, &settings).len(), 1);
}

#[test]
fn a_failed_shape_assertion_fills_in_its_message() {
    let call = r#"@shape_assertion(%no, %seven) {error_message = "{0} is odd"} : (tensor<i1>, tensor<i32>)"#;
    let fault = run(&calling(call, "tuple<>")).unwrap_err();
    assert_eq!((fault.kind, fault.message.as_str()), (Kind::BadData, "7 is odd"));
}

#[test]
fn all_obstacles_that_a_run_can_reach_are_listed() {
    let (executable, main) = load(
        r#"func.func private @declared()
           func.func private @unreached() {
             stablehlo.custom_call @ignored() : () -> ()
             return
           }
           func.func private @helper() {
             stablehlo.custom_call @mystery() : () -> ()
             call @helper() : () -> ()
             return
           }
           func.func @main() {
             %weights = stablehlo.constant dense_resource<__elided__> : tensor<4xf32>
             stablehlo.custom_call @fill() : () -> ()
             "other.op"() : () -> ()
             stablehlo.composite "my.helper" {decomposition = @helper} : () -> ()
             call @declared() : () -> ()
             return
           }"#,
    );
    let unsupported = executable.unsupported(main, &with_fill());
    assert_eq!(unsupported.len(), 4, "{unsupported:?}");
    for (reason, cause) in unsupported.iter().zip(["@declared", "@mystery", "elided", "other.op"]) {
        assert!(reason.kind == Kind::CannotJudge && reason.message.contains(cause), "{reason:?}");
    }
}

#[test]
fn the_library_of_another_platform_is_no_obstacle() {
    let unsupported = |constant: &str, after: &str| {
        let (executable, main) = load(&format!(
            r#"func.func private @on_gpu() {{
                 stablehlo.custom_call @cusolver() : () -> ()
                 return
               }}
               func.func @main(%platform: tensor<i64> {{jax.global_constant = "{constant}"}}) {{
                 %index = stablehlo.convert %platform : (tensor<i64>) -> tensor<i32>
                 %branch = "stablehlo.case"(%index) ({{
                   stablehlo.return %index : tensor<i32>
                 }}) : (tensor<i32>) -> tensor<i32>
                 "stablehlo.case"(%branch) ({{
                   stablehlo.return
                 }}, {{
                   func.call @on_gpu() : () -> ()
                   stablehlo.return
                 }}) : (tensor<i32>) -> ()
                 {after}
                 return
               }}"#
        ));
        executable.unsupported(main, &Settings::default()).len()
    };
    assert_eq!(unsupported("_platform_index", ""), 0);
    assert_eq!(unsupported("_platform_index", "call @on_gpu() : () -> ()"), 1);
    assert_eq!(unsupported("batch", ""), 1);
}

#[test]
fn a_handler_replaces_a_target_that_has_a_kernel() {
    for target in ["mhlo.erf", "Qr"] {
        let results =
            if target == "Qr" { "tensor<9x9xf32>, tensor<9xf32>" } else { "tensor<9x9xf32>" };
        let count = results.split(',').count();
        let program = format!(
            "func.func @main() -> tensor<9x9xf32> {{
               %x = stablehlo.constant dense<2.0> : tensor<9x9xf32>
               %y:{count} = stablehlo.custom_call @{target}(%x) : (tensor<9x9xf32>) -> ({results})
               return %y#0 : tensor<9x9xf32>
             }}"
        );
        let mut settings = Settings::default();
        settings.custom_calls.register(target, |call: &mut Call| {
            let zeros = |index| Ok(Tensor::zeros(Scalar::F32, &call.result(index)?.shape).into());
            (0..call.result_types().len()).map(zeros).collect()
        });
        let zeros = one(Tensor::zeros(Scalar::F32, &[9, 9]));
        assert_eq!(run_with(&program, &settings).unwrap(), zeros);
        assert_ne!(run_with(&program, &Settings::default()).unwrap(), zeros);
    }
}
