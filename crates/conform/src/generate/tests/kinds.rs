//! What each kind of case, each size and each filter promises.

use super::*;

fn generated(filter: Filter, count: u64) -> Vec<(String, Contents)> {
    let generator = Generator::new(3, &filter).unwrap();
    (0..count).map(|number| generator.case(number).unwrap()).collect()
}

fn words(list: &str) -> Vec<String> {
    list.split(' ').map(str::to_owned).collect()
}

fn has_tag(contents: &Contents, tag: &str) -> bool {
    contents.description.tags.iter().any(|it| it == tag)
}

#[test]
fn a_short_suite_covers_the_common_ops_on_f32() {
    let singles = CASES[..100].iter().map(|(_, it)| it).filter(|it| has_tag(it, "single"));
    let on_f32 = singles.filter(|it| it.description.types == ["f32"]);
    let ops = BTreeSet::from_iter(on_f32.map(|it| it.description.ops[0].as_str()));
    for op in ["add", "dot_general", "reduce", "convolution", "gather", "scatter", "tanh", "sort"] {
        assert!(ops.contains(op), "{op}");
    }
}

#[test]
fn a_pattern_comes_with_its_data_as_arguments_and_as_constants() {
    let patterns = Vec::from_iter(CASES.iter().filter(|(_, it)| has_tag(it, "pattern")));
    let mut folded = 0;
    for [(name, first), (_, second)] in patterns.as_chunks().0 {
        assert_eq!(first.description, second.description, "{name}");
        let bits =
            |it: &Contents| Vec::from_iter(it.arrays.results.iter().map(|it| it.bytes().to_vec()));
        assert_eq!(bits(first), bits(second), "{name}");
        assert!(second.arrays.inputs.len() <= first.arrays.inputs.len(), "{name}");
        folded += usize::from(second.arrays.inputs.is_empty() && !first.arrays.inputs.is_empty());
    }
    assert!(folded > patterns.len() / 8);
    for family in &FAMILIES {
        assert!(patterns.iter().any(|(_, it)| has_tag(it, family.name)), "{}", family.name);
    }
}

#[test]
fn large_products_cross_tiles_and_leave_remainders() {
    let (ops, types) = (words("dot_general"), vec![Scalar::F32]);
    let filter =
        Filter { ops, types, kind: Some(Kind::Single), size: Size::Large, ..Filter::default() };
    let cases = generated(filter, 12);
    let inputs = cases.iter().flat_map(|(_, it)| &it.arrays.inputs);
    let sizes = BTreeSet::from_iter(inputs.flat_map(|it| it.shape().iter().copied()));
    let remainders = BTreeSet::from_iter(sizes.range(100..).map(|size| size % 32));
    assert_eq!(remainders, BTreeSet::from([0, 1, 31]));
}

#[test]
fn what_is_barred_is_nowhere_in_a_program() {
    let without = words("add stablehlo.broadcast_in_dim i1 f64 feeds quantized sharded");
    for (_, Contents { program, .. }) in generated(Filter { without, ..Filter::default() }, 130) {
        for barred in [".add ", ".broadcast_in_dim", "xi1>", "<i1>", "f64", "feed", "quant", "sdy."]
        {
            assert!(!program.contains(barred), "{barred} in {program}");
        }
    }
}

#[test]
fn a_sharded_collective_mixes_the_data_of_its_processes() {
    let (ops, types) = (words("all_reduce-sharded"), vec![Scalar::I32]);
    let cases = generated(Filter { ops, types, kind: Some(Kind::Single), ..Filter::default() }, 6);
    assert!(cases.iter().all(|(_, it)| it.program.contains("mhlo.num_partitions")));
    let is_mixed = |it: &Contents| {
        it.arrays.inputs.first().is_some_and(|input| input.bytes() != it.arrays.results[0].bytes())
    };
    assert!(cases.iter().any(|(_, it)| is_mixed(it)));
}

#[test]
fn random_bits_are_expected_only_on_request() {
    let holds_rng = |it: &&Contents| it.program.contains("rng_bit_generator");
    let usual = Vec::from_iter(CASES.iter().map(|(_, it)| it).filter(holds_rng));
    assert!(!usual.is_empty());
    for result in usual.iter().flat_map(|it| &it.arrays.results) {
        assert!(result.scalar() == Scalar::I1 && result.bytes().iter().all(|&it| it == 1));
    }
    let asked = generated(Filter { ops: words("rng_bit_generator-bits"), ..Filter::default() }, 10);
    assert!(asked.iter().all(|(_, it)| it.arrays.results[0].scalar() == Scalar::U64));
}
