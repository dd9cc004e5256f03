//! What is printed reads back the same, and no text makes the reader panic.

use std::sync::Arc;

use grammar::Rule;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use scalar::{Number, Scalar};

use super::{assert_prints_losslessly, form_pairs, parse_attribute, parsed, valid};
use crate::text::lines::Lines;
use crate::text::recovery::token_end;
use crate::text::tree::Tree;
use ir::{
    Attribute, Bytes, Elements, Float, Module, NamedAttribute, Payload, Shape, TensorType, Type,
};

fn types() -> impl Strategy<Value = Type> {
    let tensor = (vec(proptest::option::of(0_i64..300), 0..4), select(Scalar::ALL))
        .prop_map(|(dims, scalar)| TensorType::new(dims.into_iter().collect(), scalar).into());
    prop_oneof![4 => tensor, 1 => Just(Type::Token)].prop_recursive(2, 6, 3, |inner| {
        vec(inner, 0..3).prop_map(|parts| Type::Tuple(parts.into()))
    })
}

/// Literals of every element type with any bits, short enough to be listed or long enough for hex.
fn literals() -> impl Strategy<Value = Attribute> {
    let sizes = prop_oneof![vec(0_usize..4, 0..4), Just(vec![300])];
    (select(Scalar::ALL), sizes, vec(any::<u64>(), 1..20)).prop_map(|(scalar, sizes, codes)| {
        let part = scalar.part();
        let length = sizes.iter().product::<usize>() * scalar.size();
        let bytes = codes
            .iter()
            .cycle()
            .flat_map(|&code| part.wrap(code.into()).to_le_bytes().into_iter().take(part.size()));
        let payload = Payload::Inline(Bytes::copy_of(&Vec::from_iter(bytes.take(length))));
        Attribute::Elements(Arc::new(Elements {
            ty: TensorType::new(Shape::of_sizes(&sizes), scalar),
            payload,
        }))
    })
}

fn numbers() -> impl Strategy<Value = Attribute> {
    (select(Scalar::ALL), any::<[u8; 8]>()).prop_map(|(scalar, bytes)| {
        let scalar = scalar.part();
        match scalar.read(&scalar.wrap(u64::from_le_bytes(bytes).into()).to_le_bytes()) {
            Number::Integer(value) if scalar.is_boolean() => Attribute::Bool(value != 0),
            Number::Integer(value) => Attribute::Integer(value, scalar.into()),
            Number::Float(value) if !value.is_nan() => {
                Attribute::Float(Float(value), scalar.into())
            }
            _ => Attribute::Unit,
        }
    })
}

fn attributes() -> impl Strategy<Value = Attribute> {
    let name = || vec(any::<char>(), 1..4).prop_map(String::from_iter);
    let leaf = prop_oneof![
        literals(),
        numbers(),
        types().prop_map(|ty| Attribute::Type(Arc::new(ty))),
        vec(any::<u8>(), 0..6).prop_map(|bytes| Attribute::String(bytes.into())),
        vec(any::<i64>(), 0..3).prop_map(Attribute::i64_array),
        vec(name(), 1..3)
            .prop_map(|path| Attribute::Symbol(path.into_iter().map(Into::into).collect())),
    ];
    leaf.prop_recursive(2, 8, 3, move |inner| {
        let entries = btree_map(name(), inner.clone(), 0..3).prop_map(|entries| {
            entries.into_iter().map(|(name, value)| NamedAttribute::new(name, value)).collect()
        });
        prop_oneof![
            vec(inner, 0..3).prop_map(|items| Attribute::Array(items.into())),
            entries.prop_map(Attribute::Dictionary)
        ]
    })
}

/// Sample programs with a few tokens dropped, or replaced by others of the same program.
fn damaged_programs() -> impl Strategy<Value = String> {
    let samples: Vec<String> = form_pairs().flat_map(<[String; 2]>::from).collect();
    (select(samples), vec((any::<Index>(), proptest::option::of(any::<Index>())), 1..4)).prop_map(
        |(text, edits)| {
            let starts = std::iter::successors(Some(0), |&at| {
                Some(token_end(&text, at)).filter(|&end| end < text.len())
            });
            let mut tokens: Vec<&str> = starts.map(|at| &text[at..token_end(&text, at)]).collect();
            for (place, source) in edits {
                let place = place.index(tokens.len());
                tokens[place] = source.map_or("", |source| *source.get(&tokens));
            }
            tokens.concat()
        },
    )
}

/// Reading ends with a module or a reason, marks only real text, and what it accepts prints losslessly.
fn assert_is_handled(text: &str) {
    let (module, root, diagnostics) = parsed(text);
    for diagnostic in &diagnostics {
        let mut spans =
            diagnostic.span.into_iter().chain(diagnostic.labels.iter().map(|label| label.span));
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{diagnostic:?}");
    }
    if diagnostics.is_empty() {
        assert_prints_losslessly(&module, root.unwrap());
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_attribute_reads_back_as_it_was(attribute in attributes()) {
        prop_assert_eq!(parse_attribute(&attribute.to_string(), &mut Module::default()), Ok(attribute));
    }

    #[test]
    fn a_module_reads_back_as_it_was(
        (pretty, _) in select(Vec::from_iter(form_pairs())),
        notes in vec((any::<Index>(), attributes()), 0..4),
    ) {
        let (mut module, root) = valid(&pretty);
        let ops: Vec<_> = module.walk(root).collect();
        for (number, (op, note)) in notes.into_iter().enumerate() {
            module[*op.get(&ops)].attributes.push(NamedAttribute::new(format!("my.note{number}"), note));
        }
        assert_prints_losslessly(&module, root);
    }

    #[test]
    fn a_pattern_gives_the_tree_of_its_line(text in damaged_programs(), digits in 0_usize..600, run in "[0-9]{1,4}") {
        let text = text.replace(['1', '2'], &run);
        let text = text.replace("\"0x", &format!("\"0x{}", "0".repeat(digits)));
        let mut lines = Lines::default();
        for start in text.match_indices('\n').map(|(newline, _)| newline + 1) {
            let head = Tree::parse(Rule::statement, &text, start);
            prop_assert_eq!(&lines.parse(Rule::statement, &text, start), &head);
            let Ok(head) = head else { continue };
            let head = head.root(&text);
            let name = head.children().last().map_or("", |name| name.text());
            let rule = crate::ops::definition(name).map_or(Rule::generic_form, |op| op.syntax());
            prop_assert_eq!(lines.parse(rule, &text, head.end()), Tree::parse(rule, &text, head.end()));
        }
    }

    #[test]
    fn a_damaged_program_is_handled(text in damaged_programs()) {
        assert_is_handled(&text);
    }

    #[test]
    fn a_program_that_is_cut_or_garbled_is_handled(text in damaged_programs(), at in any::<Index>(), noise in vec(any::<char>(), 0..4)) {
        let (before, after) = text.split_at(at.index(text.len()));
        assert_is_handled(before);
        assert_is_handled(&[before, &String::from_iter(noise), after].concat());
    }
}
