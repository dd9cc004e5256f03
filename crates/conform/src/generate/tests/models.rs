//! Cases that are cut from a model.

use super::*;

const MODEL: &str = r#"
func.func @main(%x: tensor<3x130xf32>, %w: tensor<130x7xf32>, %n: tensor<5xui8>, %any: tensor<?xf32>) -> tensor<3x7xf32> {
  %a = stablehlo.log %x : tensor<3x130xf32>
  %b = stablehlo.log %a {note.of_mine} : tensor<3x130xf32>
  %c = stablehlo.dot %b, %w : (tensor<3x130xf32>, tensor<130x7xf32>) -> tensor<3x7xf32>
  %d = func.call @inner(%c) : (tensor<3x7xf32>) -> tensor<3x7xf32>
  %e = stablehlo.custom_call @mine(%d) : (tensor<3x7xf32>) -> tensor<3x7xf32>
  %f = stablehlo.not %n : tensor<5xui8>
  %g = stablehlo.subtract %n, %f : tensor<5xui8>
  %h = stablehlo.tanh %any : tensor<?xf32>
  return %e : tensor<3x7xf32>
}
func.func private @inner(%x: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %start = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> tensor<f32>
  %sum = stablehlo.reduce(%x init: %start) applies stablehlo.add across dimensions = [1]
      : (tensor<3x7xf32>, tensor<f32>) -> tensor<3xf32>
  %bits = stablehlo.bitcast_convert %x : (tensor<3x7xf32>) -> tensor<3x7xui32>
  %same = stablehlo.bitcast_convert %bits : (tensor<3x7xui32>) -> tensor<3x7xf32>
  %y = stablehlo.log %x : tensor<3x7xf32>
  return %y : tensor<3x7xf32>
}"#;

fn cases_of(filter: &Filter) -> Result<ModelCases> {
    let model = Program::parse(MODEL).unwrap();
    ModelCases::new(model.verified().clone(), model.entry(None).unwrap(), 1, filter)
}

fn all(cases: &ModelCases) -> Vec<(String, Contents)> {
    (0..cases.count()).map(|number| cases.case(number).unwrap().unwrap()).collect()
}

#[test]
fn each_distinct_op_gets_one_case_of_its_own_shapes() {
    let cases = cases_of(&Filter::default()).unwrap();
    assert_eq!(Vec::from_iter(cases.left_out()), ["custom_call", "tanh"]);
    let cases = all(&cases);
    let names = Vec::from_iter(cases.iter().map(|(name, _)| &name[6..]));
    let inner = "broadcast_in_dim reduce bitcast_convert bitcast_convert log";
    assert_eq!(names.join(" "), format!("log dot not subtract {inner}"));
    let shapes = |at: usize| Vec::from_iter(cases[at].1.arrays.inputs.iter().map(Tensor::shape));
    assert_eq!(shapes(1), [[3, 130], [130, 7]]);
    assert_eq!(shapes(5), [[3, 7]], "the initial value stays a constant");
    for (name, contents) in &cases {
        let (program, inputs) = (parsed(contents), &contents.arrays.inputs);
        let main = program.entry(Some("main")).unwrap();
        let (results, _) =
            proposal::run(program.verified(), main, inputs, &[], &proposal::sanitized())
                .expect(name);
        assert_eq!(results, contents.arrays.results, "{name}");
        assert!(results[0].numbers().all(|it| it.parts().0.is_finite()), "{name}");
    }
}

#[test]
fn filters_narrow_the_cases_of_a_model() {
    let count = |filter| cases_of(&filter).map(|cases| cases.count()).ok();
    assert_eq!(count(Filter { ops: vec!["log".to_owned()], ..Filter::default() }), Some(2));
    assert_eq!(count(Filter { types: vec![Scalar::U8], ..Filter::default() }), Some(2));
    assert_eq!(count(Filter { without: vec!["add".to_owned()], ..Filter::default() }), Some(8));
    assert_eq!(count(Filter { types: vec![Scalar::F64], ..Filter::default() }), None);
}
