use ir::diagnostic::Kind;
use ir::{Attribute, Type};
use scalar::Scalar::{C64, F32, I32};

use super::*;

/// The types that `op` gives on arguments of these types.
fn inferred(
    arguments: &[Type],
    op: impl FnOnce(&mut Builder, &[ValueId]) -> Result<NewOp>,
) -> Result<String> {
    let mut builder = Builder::new().strict();
    let main = builder.function("main", arguments, |builder, arguments| {
        let op = op(builder, arguments)?;
        builder.add(op)
    })?;
    let module = builder.finish()?;
    let results = &ops::function::function_type(&module[main]).unwrap().results;
    Ok(ir::display::list(results).to_string())
}

fn plain(name: &str, arguments: &[Type]) -> String {
    inferred(arguments, |_, values| Ok(NewOp::new(name, values.to_vec()))).unwrap()
}

#[test]
fn results_take_the_elements_that_their_slots_admit() {
    let (floats, flag) = (Type::tensor(&[2], F32), Type::tensor(&[], scalar::Scalar::I1));
    assert_eq!(plain("is_finite", std::slice::from_ref(&floats)), "tensor<2xi1>");
    assert_eq!(plain("abs", &[Type::tensor(&[2], C64)]), "tensor<2xf32>");
    assert_eq!(plain("complex", &[floats.clone(), floats.clone()]), "tensor<2xcomplex<f32>>");
    assert_eq!(plain("select", &[flag, floats.clone(), floats.clone()]), "tensor<2xf32>");
    assert_eq!(plain("outfeed", &[floats.clone(), Type::Token]), "!stablehlo.token");
    assert_eq!(plain("tuple", &[floats, Type::Token]), "tuple<tensor<2xf32>, !stablehlo.token>");
}

#[test]
fn a_reduction_has_a_result_of_lower_rank_for_each_input() {
    let types =
        inferred(&[Type::tensor(&[2, 3], F32), Type::tensor(&[2, 3], I32)], |builder, inputs| {
            let elements = [F32, I32, F32, I32].map(|scalar| Type::tensor(&[], scalar));
            let body = builder.region(&elements, |_, arguments| Ok(arguments[..2].to_vec()))?;
            let initial = [builder.zeros(&elements[0])?, builder.integer(0)?];
            let reduce = NewOp::new("reduce", inputs.to_vec()).operands(initial).region(body);
            Ok(reduce.with("dimensions", Attribute::integers(&[0])))
        });
    assert_eq!(types.unwrap(), "tensor<3xf32>, tensor<3xi32>");
}

#[test]
fn a_call_has_the_results_of_its_function() {
    let types = inferred(&[], |builder, _| {
        builder.function("one", &[], |builder, _| Ok(vec![builder.integer(1)?]))?;
        Ok(NewOp::call("one", []))
    });
    assert_eq!(types.unwrap(), "tensor<i32>");
}

#[test]
fn a_broken_rule_is_named_and_is_no_verdict() {
    let arguments = [Type::tensor(&[2], F32), Type::tensor(&[3], F32)];
    let fault =
        inferred(&arguments, |_, values| Ok(NewOp::new("add", values.to_vec()))).unwrap_err();
    assert_eq!((fault.rule.to_string(), fault.kind), ("add.C1".to_owned(), Kind::CannotJudge));
}

#[test]
fn a_refused_op_leaves_the_program_as_it_was() {
    let types = inferred(&[Type::tensor(&[2], F32)], |builder, values| {
        let refused = builder.region(&[], |builder, _| builder.add(NewOp::new("not", [values[0]])));
        assert!(refused.is_err());
        Ok(NewOp::new("convert", [values[0]]).result_of(I32))
    });
    assert_eq!(types.unwrap(), "tensor<2xi32>");
}

#[test]
fn the_end_finds_a_value_that_is_used_outside_its_region() {
    let fault = inferred(&[], |builder, _| {
        let region = builder.region(&[], |builder, _| Ok(vec![builder.integer(1)?]))?;
        Ok(NewOp::new("negate", builder.returned_by(region)))
    });
    assert_eq!(fault.unwrap_err().rule, rule::structure::dominance);
}
