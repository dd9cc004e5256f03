//! A case for each distinct op of a user's model, on made-up operands of the op's own shapes and types.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Layout, Tensor};
use ir::diagnostic::Finding;
use ir::{Attribute, NamedAttribute, OpId, ValueId};
use scalar::{Number, Scalar};
use spec::rule;

use super::dice::Dice;
use super::domain::{Domain, is_portable_result};
use super::filter::{Filter, Without, check_op_name, short_name};
use super::graph::Built;
use super::ops;
use crate::Result;
use crate::suite::{Contents, Description};

/// An initial value, an exponent or a list of sizes is part of what an op does, so it stays as it is.
const MOST_KEPT_ELEMENTS: usize = 16;
const MOST_BYTES: usize = 1 << 30;

/// The kinds of operands that are tried, until the spec defines the op on them.
#[derive(Clone, Copy)]
enum Data {
    /// Floats of either sign. Indices go to the ends of the first operand.
    Wide,
    Positive,
    /// Integers of the first operand are no less than those of the others.
    Falling,
    /// Indices that are all different.
    Distinct,
    Bits,
}

const LADDER: [Data; 5] = [Data::Wide, Data::Positive, Data::Falling, Data::Distinct, Data::Bits];

pub struct ModelCases {
    module: Arc<VerifiedModule>,
    entry: OpId,
    seed: u64,
    /// The first of each kind, in the order of the text.
    ops: Vec<OpId>,
    /// The names of ops that cannot stand alone.
    left_out: BTreeSet<String>,
}

impl ModelCases {
    /// The filter's `kind` and `size` play no part.
    pub fn new(
        module: Arc<VerifiedModule>,
        entry: OpId,
        seed: u64,
        filter: &Filter,
    ) -> Result<ModelCases> {
        let without = Without::new(&filter.without)?;
        filter.ops.iter().try_for_each(|name| check_op_name(name))?;
        let mut cases = ModelCases {
            module: module.clone(),
            entry,
            seed,
            ops: Vec::new(),
            left_out: BTreeSet::new(),
        };
        let (mut pending, mut seen) = (vec![module.root()], HashSet::new());
        while let Some(op) = pending.pop() {
            let name = short_name(&module[op].name);
            let is_wanted = (filter.ops.is_empty()
                || filter.ops.iter().any(|it| short_name(it) == name))
                && (filter.types.is_empty()
                    || cases.scalar(op).is_some_and(|it| filter.types.contains(&it)));
            match module.op(op) {
                Op::Elementwise(ElementwiseOp::Constant(_)) => {}
                Op::Function(_) | Op::Sharding(_) | Op::Check(_) | Op::Interop(_) => {
                    pending.extend(module.children(op).rev());
                }
                Op::Control(_) if !matches!(name, "custom_call" | "infeed" | "outfeed") => {
                    pending.extend(module.children(op).rev());
                }
                _ if !is_wanted
                    || without.bars(&module, op)
                    || cases.reads_barred(op, &without) => {}
                _ if !cases.stands_alone(op) => _ = cases.left_out.insert(name.to_owned()),
                _ => cases.ops.extend(seen.insert(cases.key(op)).then_some(op)),
            }
        }
        if cases.ops.is_empty() {
            let message = "the model has no such op of static shapes that can run on its own";
            return Err(Finding::bad_data(rule::suite::filter, message));
        }
        Ok(cases)
    }

    pub fn count(&self) -> usize {
        self.ops.len()
    }

    /// Ops that get no case, since they have effects, dynamic shapes or very large tensors.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        self.left_out.iter().map(String::as_str)
    }

    /// The name of a case's op.
    pub fn op(&self, number: usize) -> &str {
        short_name(&self.module[self.ops[number]].name)
    }

    /// A case with the name of its folder, unless no operands are found on which the spec defines the op.
    pub fn case(&self, number: usize) -> Result<Option<(String, Contents)>> {
        let (op, name) = (self.ops[number], self.op(number));
        let (module, taken) = self.cut_out(op)?;
        let results = self.module.types_of(&self.module[op].results);
        let description = Description {
            about: format!("`{name}` of the model, giving {}", ir::display::list(&results)),
            tags: vec!["model".to_owned()],
            ops: vec![name.to_owned()],
            types: self.scalar(op).iter().map(Scalar::to_string).collect(),
            ..Description::default()
        };
        let mut dice = Dice::new(self.seed, number as u64);
        let contents = LADDER.into_iter().find_map(|data| {
            let inputs = taken.iter().map(|&value| self.operand(&mut dice, op, value, data));
            let inputs = inputs.collect::<Option<_>>()?;
            let built =
                Built { module: module.clone(), main: self.entry, inputs, infeed: Vec::new() };
            built.case(description.clone()).filter(|it| it.arrays.results.iter().all(is_telling))
        });
        Ok(contents.map(|contents| (format!("{number:05}_{}", name.replace('.', "_")), contents)))
    }

    fn layout(&self, value: ValueId) -> Option<Layout> {
        Layout::of_tensor(self.module.type_of(value).as_tensor()?).ok()
    }

    /// The type that the op works on. That of a condition says nothing.
    fn scalar(&self, op: OpId) -> Option<Scalar> {
        let op = &self.module[op];
        let operands = op.operand_values().skip(usize::from(op.name == "stablehlo.select"));
        let value = operands.chain(op.results.iter().copied()).next()?;
        self.module.type_of(value).element()?.storage()
    }

    fn reads_barred(&self, op: OpId, without: &Without) -> bool {
        let layouts = self.module.used_by(op).filter_map(|value| self.layout(value));
        layouts.map(|layout| layout.scalar).any(|scalar| without.bars_type(scalar))
    }

    fn stands_alone(&self, op: OpId) -> bool {
        let values = self.module.used_by(op).chain(self.module[op].results.iter().copied());
        let mut sizes = values.map(|value| Some(self.layout(value)?.byte_count()));
        let bytes = sizes.try_fold(0_usize, |total, size| total.checked_add(size?));
        !matches!(self.module.op(op), Op::Control(_) | Op::Collective(_) | Op::Unverified)
            && bytes.is_some_and(|bytes| bytes <= MOST_BYTES)
    }

    /// The constant that stays in the place of an operand. JAX broadcasts an initial value to its own shape first.
    fn kept(&self, value: ValueId) -> Option<Vec<OpId>> {
        let (layout, mut ops) = (self.layout(value)?, vec![self.module.definer(value)?]);
        let is_list = layout.scalar.is_integer() && layout.count() <= MOST_KEPT_ELEMENTS;
        if layout.shape.is_empty() && self.module[ops[0]].name == "stablehlo.broadcast_in_dim" {
            ops.insert(0, self.module.definer(self.module[ops[0]].operands[0].value)?);
        }
        let is_constant = matches!(
            self.module.op(ops[0]),
            Op::Elementwise(ElementwiseOp::Constant(elements)) if elements.bytes().is_some()
        );
        (is_constant && (is_list || layout.shape.is_empty())).then_some(ops)
    }

    /// Equal for two ops that differ only in their data, their location and their annotations.
    fn key(&self, op: OpId) -> String {
        let parts = self.module.walk(op).map(|op| {
            let op = &self.module[op];
            let own = op.attributes.iter().filter(|it| !is_annotation(it));
            let values = op.operand_values().chain(op.results.iter().copied());
            let types = Vec::from_iter(values.map(|value| self.module.type_of(value)));
            (&op.name, Vec::from_iter(own.map(|it| (&it.name, &it.value))), types)
        });
        format!("{:?}", Vec::from_iter(parts))
    }

    /// The op as a program, and the values of the model for which that has arguments.
    fn cut_out(&self, op: OpId) -> Result<(Arc<VerifiedModule>, Vec<ValueId>)> {
        // A broadcast scalar is data like any other.
        let keeps = self.module[op].operands.len() > 1 || self.module.reads_operand_values(op);
        let kept = self.module.used_by(op).filter_map(|value| self.kept(value).filter(|_| keeps));
        let mut listed = HashSet::new();
        let ops = Vec::from_iter(kept.flatten().filter(|&it| listed.insert(it)).chain([op]));
        let mut rewriter = Rewriter::new(&self.module);
        let taken = rewriter.isolate(self.entry, &ops)?;
        for op in Vec::from_iter(rewriter.walk(rewriter.root())) {
            let annotations = rewriter[op].attributes.iter().filter(|it| is_annotation(it));
            for name in Vec::from_iter(annotations.map(|it| it.name.clone())) {
                rewriter.remove_attribute(op, &name);
            }
        }
        rewriter.set_attribute(self.entry, "sym_name", Attribute::string("main"));
        rewriter.remove_attribute(self.entry, "sym_visibility");
        Ok((Arc::new(rewriter.finish()?), taken))
    }

    fn operand(&self, dice: &mut Dice, op: OpId, value: ValueId, data: Data) -> Option<Tensor> {
        let (Layout { scalar, shape }, first) =
            (self.layout(value)?, self.module.used_by(op).next()?);
        let is_index = value != first && matches!(self.module.op(op), Op::Indexing(_));
        if value == first
            && matches!(short_name(&self.module[op].name), "cholesky" | "triangular_solve")
        {
            let (batch, matrix) = shape.split_at(shape.len() - 2);
            return Some(ops::dominant(dice, scalar, batch, matrix[0], 1.0));
        }
        // Most integers are the bits of a NaN or of a subnormal.
        if let Op::Elementwise(ElementwiseOp::BitcastConvert) = self.module.op(op)
            && let Some(result) = self.layout(self.module[op].results[0])
            && result.scalar.is_float()
            && result.scalar.bits() == scalar.bits()
        {
            let floats = Domain::MODERATE.draw(dice, result.scalar, &shape, false)?;
            return Some(floats.reinterpreted(scalar, &shape));
        }
        let within = |least, greatest| Domain::ANY.within(least, greatest);
        let domain = match (data, scalar.integer_range().is_some()) {
            (Data::Wide | Data::Distinct, false) => Domain::MODERATE,
            (Data::Positive, false) => Domain::POSITIVE,
            (Data::Falling, false) => within(1, 2),
            (Data::Bits, false) => Domain::MODERATE.coarse().within(0, 1),
            _ if scalar.is_boolean() => Domain::ANY,
            (Data::Wide, true) if is_index => {
                within(0, *self.layout(first)?.shape.iter().max()? as i128)
            }
            (Data::Distinct, true) if is_index => {
                let indices = dice.permutation(shape.iter().product()).into_iter();
                return Some(Tensor::from_numbers(
                    scalar,
                    &shape,
                    indices.map(|it| Number::Integer(it as i128)),
                ));
            }
            (Data::Wide, true) => Domain::for_sums(scalar, 2, 2),
            (Data::Positive | Data::Distinct, true) => within(1, 7),
            (Data::Falling, true) if value == first => within(3, 7),
            (Data::Falling, true) => within(1, 3),
            (Data::Bits, true) => within(0, 1),
        };
        domain.draw(dice, scalar, &shape, scalar.is_integer())
    }
}

/// Such as a sharding, which means nothing once the op is alone.
fn is_annotation(attribute: &NamedAttribute) -> bool {
    attribute.name.contains('.')
}

/// Where an op has given a NaN, its operands were not of the kind that it is meant for.
fn is_telling(result: &Tensor) -> bool {
    is_portable_result(result, false, true) && result.numbers().all(|it| !it.parts().0.is_nan())
}
