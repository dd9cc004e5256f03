use stablehlo_oracle::{
    Diagnostic, ElementType, ErrorKind, Inputs, Module, RunOptions, Source, VerifyOptions, verify,
};

use super::verdict;

const TWICE: &str = "func.func @twice(%x: tensor<i32>) -> tensor<i32> {
  %y = stablehlo.add %x, %x : tensor<i32>
  return %y : tensor<i32>
}";
const MAIN: &str = "module @wrapper {
  func.func @main(%x: tensor<i32>) -> tensor<i32> {
    %y = call @twice(%x) : (tensor<i32>) -> tensor<i32>
    return %y : tensor<i32>
  }
}";
const FAILING: &str = "func.func @fails(%x: tensor<i32>) {

  check.expect_eq_const %x, dense<7> : tensor<i32>
  return
}";

fn place(diagnostic: &Diagnostic) -> (&str, usize) {
    (diagnostic.file(), diagnostic.position().unwrap().line)
}

#[test]
fn new_functions_call_earlier_ones() {
    let mut unit = Module::parse(TWICE).unwrap();
    let before = unit.clone();
    unit.run([1.into()]).unwrap();
    let defined = unit.define(MAIN).unwrap();
    assert_eq!(defined, [unit.entry_function(None).unwrap()]);
    assert_eq!(unit.run([21.into()]).unwrap().results, [42.into()]);
    assert_eq!(before.functions().len(), 1);
    assert_eq!(Module::parse(unit.to_string()).unwrap().functions(), unit.functions());
}

#[test]
fn a_failed_define_leaves_the_unit_as_it_was() {
    let mut unit = Module::parse(Source::new("first", TWICE)).unwrap();
    let printed = unit.to_string();
    for wrong in [&MAIN.replace("i32", "f32"), "func.func @main( {", "\u{FEFF}]", TWICE] {
        let error = unit.define(Source::new("second", wrong)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.diagnostics().iter().all(|found| found.file() == "second"), "{error:?}");
        assert_eq!(unit.to_string(), printed);
    }
    assert_eq!(unit.define(MAIN).unwrap().len(), 1);
}

#[test]
fn diagnostics_point_into_their_own_source() {
    let mut unit = Module::default();
    for (name, text) in [("a", TWICE), ("b", FAILING), ("c", MAIN)] {
        unit.define(Source::new(name, text)).unwrap();
    }
    let failed = unit.run_with([1.into()], &RunOptions::default().entry("fails")).unwrap_err();
    assert_eq!(place(&failed.diagnostics()[0]), ("b", 3));

    let clash = unit.define(Source::new("d", format!("\n{TWICE}"))).unwrap_err();
    assert_eq!(place(&clash.diagnostics()[0]), ("d", 2));
    let first = clash.diagnostics()[0].labels().pop().unwrap();
    assert_eq!((&*first.file, first.start.line, &*first.message), ("a", 1, "first defined here"));
    let report = clash.diagnostics()[0].report();
    assert!(report.contains("[d:2:1]") && report.contains("[a:1:1]"), "{report}");

    let (cut, alone) = (&TWICE[..70], verify(&TWICE[..70]));
    let added = Module::parse(FAILING).unwrap().define(cut).unwrap_err();
    assert_eq!(added.diagnostics()[0].labels(), alone[0].labels());
}

#[test]
fn a_later_source_gets_the_places_that_it_would_have_alone() {
    let earlier = Module::parse("func.func private @earlier_than_any()").unwrap();
    let places = |found: &[Diagnostic]| Vec::from_iter(found.iter().map(Diagnostic::labels));
    let mut compared = 0;
    for file in crate::support::files_under("tests/verify", "mlir") {
        for text in std::fs::read_to_string(&file).unwrap().split("// -----") {
            // `define` leaves a module around the ops out, and with it what is wrong with that.
            if let (false, Err(alone)) = (text.contains("module"), Module::parse(text)) {
                let added = earlier.clone().define(text).unwrap_err();
                assert_eq!(places(added.diagnostics()), places(alone.diagnostics()), "{text}");
                compared += 1;
            }
        }
    }
    assert!(compared > 300);
}

#[test]
fn each_warning_is_kept_once_and_options_hold() {
    let mut unit = Module::parse(Source::new("marked", format!("\u{FEFF}{TWICE}"))).unwrap();
    unit.define(Source::new("blank", "")).unwrap();
    unit.define(MAIN).unwrap();
    assert_eq!(Vec::from_iter(unit.warnings().iter().map(place)), [("marked", 1), ("blank", 1)]);

    let foreign = r#""my.op"() : () -> ()"#;
    assert!(unit.define(foreign).is_err());
    let options = VerifyOptions::default().allow_unregistered_dialects(true);
    assert_eq!(Module::parse_with(TWICE, options).unwrap().define(foreign).unwrap(), []);
}

#[test]
fn a_portable_artifact_can_be_added_and_added_to() {
    let artifact =
        crate::support::root().join("crates/dialect/tests/artifacts/classic.1.17.0.mlirbc");
    let alone = Module::parse(Source::open(&artifact).unwrap()).unwrap().functions();
    let mut unit = Module::parse(FAILING).unwrap();
    assert_eq!(unit.define(Source::open(&artifact).unwrap()).unwrap(), alone);
    unit.define(TWICE).unwrap();
    let unfed = unit.run_with(Inputs::new(), &RunOptions::default().entry(&alone[0].name));
    assert_eq!(unfed.unwrap_err().diagnostics()[0].file(), artifact.to_str().unwrap());
}

#[test]
fn functions_list_their_types() {
    let text = "func.func private @f(tuple<tensor<?x2xbf16>, !stablehlo.token>) -> tensor<*xi1>";
    let module = Module::parse(text).unwrap();
    let function = &module.functions()[0];
    let [tensor] = &function.inputs[0].tensors()[..] else { panic!("{function}") };
    assert_eq!(tensor.element_type(), Some(ElementType::BF16));
    assert_eq!((tensor.shape(), function.results[0].shape()), (Some(vec![None, Some(2)]), None));
    assert_eq!(verdict(module.entry_function(Some("g"))), (ErrorKind::BadData, "run.entry".into()));
}
