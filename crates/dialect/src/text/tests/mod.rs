//! Tests of reading and printing together. `tests/verify/syntax.mlir` has a case for each rule.

mod properties;

use std::collections::{BTreeSet, HashMap};

use super::{parse_attribute, parse_type, read};
use crate::definition::Form;
use crate::print;
use ir::diagnostic::{Finding, Kind};
use ir::{Module, OpId};

fn parsed(text: &str) -> (Module, Option<OpId>, Vec<Finding>) {
    let (mut module, mut diagnostics) = (Module::default(), Vec::new());
    let root = read(text, 0..text.len(), &mut module, &mut diagnostics);
    (module, root, diagnostics)
}

fn valid(text: &str) -> (Module, OpId) {
    let (module, root, diagnostics) = parsed(text);
    assert_eq!(diagnostics, [], "{text}");
    (module, root.unwrap())
}

/// Everything that a module means, one line for each op, without the printer's help.
fn outline(module: &Module, root: OpId) -> Vec<String> {
    let mut numbers = HashMap::new();
    let describe = |id| {
        let op: &ir::Operation = &module[id];
        let mut values = |values: &[_]| -> Vec<_> {
            let mut number = |value| {
                let next = numbers.len();
                *numbers.entry(value).or_insert(next)
            };
            values.iter().map(|&value| (number(value), module.type_of(value))).collect()
        };
        let (operands, results) =
            (values(&Vec::from_iter(op.operand_values())), values(&op.results));
        let regions = op.regions.iter().map(|&region| {
            let blocks = module[region].blocks.iter().map(|&block| &module[block]);
            blocks.map(|block| (values(&block.arguments), block.ops.len())).collect::<Vec<_>>()
        });
        let mut attributes: Vec<_> = op.attributes.iter().map(ToString::to_string).collect();
        attributes.sort();
        let place = op.location.and_then(|location| module.describe_location(location));
        format!(
            "{} {operands:?} {results:?} {:?} {attributes:?} {place:?}",
            op.name,
            Vec::from_iter(regions)
        )
    };
    module.walk(root).map(describe).collect()
}

fn assert_prints_losslessly(module: &Module, root: OpId) {
    let (reread, new_root) = valid(&print::module(module, root));
    assert_eq!(outline(&reread, new_root), outline(module, root));
}

fn function(body: &str) -> String {
    let arguments = "%s: tensor<f32>, %v: tensor<2xf32>, %m: tensor<2x2xf32>, %c: tensor<2xcomplex<f32>>, \
                     %p: tensor<i1>, %i: tensor<i32>";
    format!("func.func @main({arguments}) {{\n{body}\nreturn\n}}\n")
}

/// Programs in pairs: pretty forms, and the same in generic form.
fn form_pairs() -> impl Iterator<Item = (String, String)> {
    let pairs =
        include_str!("forms.mlir").split("\n\n").filter_map(|pair| pair.split_once("\n// is\n"));
    pairs.map(|(pretty, generic)| (function(pretty), function(generic)))
}

/// The code of each diagnostic, and the text that it marks.
fn faults(text: &str) -> Vec<(String, &str)> {
    let fault = |found: &Finding| (found.rule.to_string(), &text[found.span.unwrap().range()]);
    parsed(text).2.iter().map(fault).collect()
}

fn only_fault(text: &str) -> Finding {
    let [diagnostic] = parsed(text).2.try_into().unwrap();
    diagnostic
}

#[test]
fn pretty_forms_mean_their_generic_forms_and_print_losslessly() {
    assert!(form_pairs().count() > 20);
    for (pretty, generic) in form_pairs() {
        let ((module, root), (expected, expected_root)) = (valid(&pretty), valid(&generic));
        assert_eq!(outline(&module, root), outline(&expected, expected_root));
        assert_prints_losslessly(&module, root);
    }
}

#[test]
fn every_op_is_read_from_its_own_form_and_prints_losslessly() {
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/artifacts");
    let mut unseen: BTreeSet<_> = crate::ops::definitions().map(|op| op.name).collect();
    let files = ["every_op.mlir", "other_dialects.mlir"]
        .map(|file| std::fs::read_to_string(tests.join(file)).unwrap());
    for text in &files {
        let (module, root) = valid(text);
        assert_prints_losslessly(&module, root);
        for op in module.walk(root).map(|op| &module[op]) {
            let is_generic = text[op.span.range()].starts_with('"');
            if is_generic == matches!(crate::ops::definition(&op.name).unwrap().form, Form::Generic)
            {
                unseen.remove(op.name.as_str());
            }
        }
    }
    assert!(unseen.is_empty(), "add these to tests/artifacts/every_op.mlir: {unseen:?}");
}

#[test]
fn names_that_are_not_utf8_print_losslessly() {
    for text in [
        r#""builtin.module"() <{sym_name = "a\DF"}> ({ ^bb0: }) : () -> ()"#,
        r#""builtin.module"() <{sym_name = "a", sym_visibility = "\DF"}> ({ ^bb0: }) : () -> ()"#,
        r#""func.func"() <{sym_name = "a\DF", function_type = () -> ()}> ({ func.return }) : () -> ()"#,
        r#""sdy.mesh"() <{sym_name = "a\DF", mesh = #sdy.mesh<["x"=2]>}> : () -> ()"#,
        r#""stablehlo.custom_call"() <{call_target_name = "a\DF"}> : () -> ()"#,
    ] {
        let (module, root) = valid(text);
        assert_prints_losslessly(&module, root);
    }
}

#[test]
fn a_tidy_program_prints_as_it_was_written() {
    let text = r#"module @m attributes {my.flag} {
  func.func private @f(%arg0: tensor<2xi8> {my.name = "x"}) -> (tensor<2xi8> {my.out}) {
    %0 = stablehlo.constant dense_resource<blob> : tensor<2xi8>
    %1 = stablehlo.add %arg0, %0 : tensor<2xi8>
    return %1 : tensor<2xi8>
  }
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x0800000001FF"
    }
  }
#-}
"#;
    let (module, root) = valid(text);
    assert_eq!(print::module(&module, root), text);
    let add = module.walk(root).nth(3).unwrap();
    assert_eq!(print::op(&module, add), "%0 = stablehlo.add %in0, %in1 : tensor<2xi8>");
}

#[test]
fn locations_may_be_defined_after_their_use_and_survive_printing() {
    let text = function("%r = stablehlo.abs %s : tensor<f32> loc(#b)")
        + "#a = loc(\"f.py\":3:4 to :9)\n#b = loc(\"abs\"(callsite(#a at fused<1>[#a, unknown])))";
    let (module, root) = valid(&text);
    let abs = &module[module.walk(root).nth(2).unwrap()];
    assert_eq!(module.describe_location(abs.location.unwrap()).unwrap(), "abs at f.py:3:4");
    assert_prints_losslessly(&module, root);
}

#[test]
fn spans_mark_names_uses_types_and_attributes() {
    let text = function(
        "%r = stablehlo.transpose %m, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<?x2xf32>",
    );
    let (module, root) = valid(&text);
    let op = &module[module.walk(root).nth(2).unwrap()];
    let (operand, result) = (op.operands[0], module[op.results[0]]);
    let spans = [
        op.span,
        operand.span,
        operand.type_span,
        op.attributes[0].span,
        result.span,
        result.type_span,
    ];
    assert_eq!(
        spans.map(|span| &text[span.range()]),
        ["stablehlo.transpose", "%m", "tensor<2x2xf32>", "[1, 0]", "%r", "tensor<?x2xf32>"]
    );
}

#[test]
fn independent_errors_are_all_found_and_their_consequences_are_not() {
    let text = function(
        "%a = stablehlo.add %s %s : tensor<f32>
         %b = stablehlo.add %a, %a : tensor<f32>
         %d = \"stablehlo.abs\"(%b) {x = [1, 2} : (tensor<f32>) -> tensor<f32>
         %e = stablehlo.abs %d : (tensor<f32) -> tensor<f32>
         %f = stablehlo.whlie(%x = %e) : tensor<f32> cond {
           stablehlo.return %p : tensor<i1>
         } do {
           stablehlo.return %x : tensor<f32>
         }
         %g = stablehlo.abs %f : tensor<f32>, tensor<f32>",
    ) + &function("%a = stablehlo.abs %nowhere : tensor<f32>");
    let expected = [
        ("expected", "%s"),
        ("expected", "}"),
        ("expected", ")"),
        ("op_name", "stablehlo.whlie"),
        ("expected", ","),
        ("undefined_value", "%nowhere"),
    ];
    assert_eq!(faults(&text), expected.map(|(rule, marked)| (format!("syntax.{rule}"), marked)));
}

#[test]
fn messages_say_what_was_expected_and_what_was_meant() {
    let missing = only_fault(&function(
        "%r = stablehlo.transpose %m, [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>",
    ));
    assert_eq!(missing.message, "expected `dims`, found `[`");
    let help = |body| only_fault(&function(body)).help.clone().unwrap();
    assert_eq!(
        help("%r = stablehlo.mulitply %s, %s : tensor<f32>"),
        "did you mean `stablehlo.multiply`?"
    );
    assert_eq!(help("%r = stabelhlo.add %s, %s : tensor<f32>"), "did you mean `stablehlo.add`?");
    let misspelt_value =
        "%total = stablehlo.abs %s : tensor<f32> %r = stablehlo.abs %totl : tensor<f32>";
    assert_eq!(help(misspelt_value), "did you mean `%total`?");
}

#[test]
fn the_pretty_form_of_an_unknown_dialect_cannot_be_judged() {
    assert_eq!(only_fault(&function("%r = tosa.abs %s : tensor<f32>")).kind, Kind::CannotJudge);
}

#[test]
fn aliases_are_spelt_out_in_what_is_kept_as_text() {
    let (module, root) = valid(
        "!t = tensor<2xf32>\n#a = [1]\n\"my.op\"() {x = #my.note<!t, #a, \"#a\">} : () -> ()",
    );
    let op = &module[module.walk(root).nth(1).unwrap()];
    assert_eq!(op.attributes[0].to_string(), "x = #my.note<tensor<2xf32>, [1 : i64], \"#a\">");
}

#[test]
fn a_lone_attribute_or_type_must_be_the_whole_text() {
    let list = parse_attribute(" [dense<1> : tensor<i32>] ", &mut Module::default()).unwrap();
    assert_eq!(list.as_array().unwrap().len(), 1);
    assert!(parse_attribute("1 2", &mut Module::default()).is_err());
    assert_eq!(parse_type("tensor< 2 x ? x i8 >").unwrap().to_string(), "tensor<2x?xi8>");
    assert!(parse_type("3").is_err());
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it_on_a_small_stack() {
    let nested = |depth: usize| {
        let wrap = |open: &str, core: &str, close: &str| {
            [&open.repeat(depth), core, &close.repeat(depth)].concat()
        };
        let attribute = |value: String| format!("\"my.op\"() {{x = {value}}} : () -> ()");
        [
            wrap("module {", "", "}"),
            wrap("\"my.op\"() ({", "", "}) : () -> ()"),
            attribute(wrap("[", "", "]")),
            attribute(wrap("{a = ", "1", "}")),
            attribute(wrap("tuple<", "i1", ">")),
            attribute(wrap("(", "i1", ") -> i1")),
            attribute(format!("#my.note{}", wrap("<", "", ">"))),
            attribute(format!("loc({})", wrap("\"f\"(", "unknown", ")"))),
        ]
    };
    let check = move || {
        for text in nested(250) {
            let (module, root) = valid(&text);
            valid(&print::module(&module, root));
        }
        for text in nested(258).into_iter().chain(nested(5000)) {
            assert_eq!(only_fault(&text).rule.to_string(), "limit.nesting");
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}
