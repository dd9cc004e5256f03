//! The generator's promises, and properties of the whole project on the programs that it makes.

mod engines;
mod kinds;
mod models;

use std::sync::LazyLock;

use interpreter::{Engine, Settings, Tensor};

use super::*;
use program::Program;

static CASES: LazyLock<Vec<(String, Contents)>> = LazyLock::new(|| {
    let generator = Generator::new(7, &Filter::default()).unwrap();
    (0..500).map(|number| generator.case(number).unwrap()).collect()
});

fn parsed(contents: &Contents) -> Program {
    let program = Program::parse(&contents.program).expect(&contents.program);
    assert!(program.warnings().is_empty(), "{}", contents.program);
    program
}

fn assert_gives_expected_bits(settings: &Settings) {
    let bits = |tensors: &[Tensor]| {
        Vec::from_iter(tensors.iter().map(|it| (it.ty(), it.bytes().to_vec())))
    };
    for (name, contents) in CASES.iter() {
        let (arrays, program) = (&contents.arrays, parsed(contents));
        let main = program.entry(None).unwrap();
        let (results, outfeed) =
            proposal::run(program.verified(), main, &arrays.inputs, &arrays.infeed, settings)
                .expect(name);
        assert_eq!(bits(&results), bits(&arrays.results), "{name}\n{}", contents.program);
        assert_eq!(bits(&outfeed), bits(&arrays.outfeed), "{name}\n{}", contents.program);
    }
}

#[test]
fn the_fast_engine_gives_the_bits_of_the_reference() {
    assert_gives_expected_bits(&Settings { engine: Engine::Fast, ..Settings::default() });
}

#[test]
fn a_printed_program_means_the_same_and_meets_no_open_behaviour() {
    assert_gives_expected_bits(&proposal::sanitized());
}

#[test]
fn printing_and_parsing_gives_the_same_module() {
    for (_, contents) in CASES.iter() {
        assert_eq!(parsed(contents).to_string(), contents.program);
    }
}

#[test]
fn every_op_has_a_case_that_holds_it() {
    assert!(ops::all().count() >= 100);
    for recipe in ops::all().filter(|recipe| recipe.role != Role::OnRequest) {
        let (name, form) = ops::op_and_form(recipe.name);
        let tests_it = |Contents { description, .. }: &&Contents| {
            description.ops == [name]
                && description.tags[0] == "single"
                && form.is_none_or(|form| description.tags.iter().any(|tag| tag == form))
        };
        let module = parsed(CASES.iter().map(|(_, it)| it).find(tests_it).expect(recipe.name));
        let module = module.verified();
        let is_it = |op: ir::OpId| module[op].name.trim_start_matches("stablehlo.") == name;
        assert!(module.walk(module.root()).any(is_it), "{}", recipe.name);
    }
}

#[test]
fn every_op_can_be_drawn_on_each_type_that_it_takes() {
    for recipe in ops::all() {
        for &scalar in Scalar::ALL.iter().filter(|&&scalar| (recipe.takes)(scalar)) {
            let filter = Filter {
                ops: vec![recipe.name.to_owned()],
                types: vec![scalar],
                ..Filter::default()
            };
            let (_, contents) =
                Generator::new(1, &filter).unwrap().case(0).unwrap_or_else(|_| panic!("{scalar}"));
            assert_eq!(contents.description.types, [scalar.name()]);
        }
    }
}

#[test]
fn integer_sums_and_products_never_overflow() {
    for (terms, factors) in [(2, 1), (1, 2), (5, 2), (1, 9)] {
        let domain = domain::Domain::for_sums(Scalar::I8, terms, factors);
        for value in -128..=127_i128 {
            let tensor = Tensor::from_number(Scalar::I8, scalar::Number::Integer(value));
            let fits = value.abs().pow(factors as u32) * terms as i128 <= 127;
            assert_eq!(domain.admits(&tensor, true), fits, "{terms} {factors} {value}");
        }
    }
}

#[test]
fn sums_of_narrow_floats_are_exact_in_their_own_type() {
    for (scalar, terms) in
        [(Scalar::F16, 3), (Scalar::F16, 200), (Scalar::BF16, 3), (Scalar::BF16, 70)]
    {
        let domain = domain::Domain::for_accumulation(scalar, terms, 2);
        let is_exact =
            |x: f64| Tensor::from_number(scalar, scalar::Number::Float(x)).number(0).parts().0 == x;
        let [lhs, rhs] = [1, 2]
            .map(|seed| domain.draw(&mut Dice::new(seed, 0), scalar, &[terms], false).unwrap());
        let products = lhs.numbers().zip(rhs.numbers()).map(|(a, b)| a.parts().0 * b.parts().0);
        // No order of the terms can reach more than the sum of their magnitudes.
        let mut total = 0.0;
        for product in products {
            total += product.abs();
            assert!(is_exact(product) && is_exact(total), "{scalar} {terms}");
        }
        assert!(total > 0.0);
        assert!(!domain.admits(&Tensor::from_number(scalar, scalar::Number::Float(0.3)), true));
    }
}

#[test]
fn no_variance_of_a_batch_is_lost_in_rounding() {
    let ops = vec!["batch_norm_training".to_owned()];
    let generator =
        Generator::new(2, &Filter { ops, kind: Some(Kind::Single), ..Filter::default() });
    let generator = generator.unwrap();
    for number in 0..20 {
        let (name, contents) = generator.case(number).unwrap();
        let variances = contents.arrays.results.last().unwrap();
        assert!(variances.numbers().all(|variance| variance.parts().0 > 0.01), "{name}");
    }
}

#[test]
fn cases_hold_edge_values_but_no_subnormal() {
    let tensors =
        || CASES.iter().flat_map(|(_, it)| it.arrays.inputs.iter().chain(&it.arrays.results));
    let floats: Vec<f32> = tensors()
        .filter(|it| it.scalar() == Scalar::F32)
        .flat_map(|it| it.as_slice().to_vec())
        .collect();
    assert!(tensors().any(Tensor::is_empty));
    assert!(floats.iter().any(|x| x.is_nan()) && floats.contains(&f32::NEG_INFINITY));
    assert!(floats.iter().any(|x| x.to_bits() == (-0.0_f32).to_bits()));
    assert!(!floats.iter().any(|x| x.is_subnormal()));
}

#[test]
fn every_op_has_a_recipe_or_a_reason_to_have_none() {
    let exempt = [
        // What they give is open, or they need something outside the case.
        "custom_call recv rng send",
        // They need a type that no recipe makes: a future or a bounded dimension.
        "async_done async_start set_dimension_size",
        // Next to no back end has them.
        "collective_reduce cross-replica-sum unary_einsum",
        // It comes with every region.
        "return",
    ];
    let exempt: Vec<_> = exempt.iter().flat_map(|names| names.split(' ')).collect();
    for name in dialect::ops::definitions().filter_map(|op| op.name.strip_prefix("stablehlo.")) {
        let has_recipe = ops::all().any(|recipe| recipe.name == name);
        assert_ne!(
            has_recipe,
            exempt.contains(&name),
            "`{name}` needs either a recipe in generate/ops or a reason here"
        );
    }
}
