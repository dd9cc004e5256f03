//! Makes a function return inner values too, while its calls, branches and loops stay what they are.

use std::ops::Range;

use ir::limits::with_stack;
use ir::{Attribute, OpId, RegionId, TensorType, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use scalar::Scalar;

use super::Rewriter;
use crate::build::{Builder, NewOp, Result, unfit};
use crate::ops::function::function_type;

/// What one of the new results holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exposed {
    pub value: ValueId,
    /// The way from the entry to the value, outermost first.
    pub path: Vec<Passage>,
}

/// One level of that way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passage {
    /// A `func.call` or a `composite`.
    Call(OpId),
    /// One region of an `if` or a `case`. If another is taken, the result holds zeros.
    Branch(OpId, usize),
    /// The body of a `while`. The result has one more leading dimension, for these trips. The part for a trip that is
    /// not made means nothing.
    Loop(OpId, Range<usize>),
}

/// Each with the value that holds it at the present level.
type Found = Vec<(ValueId, Exposed)>;

struct Exposure<'a> {
    rewriter: &'a mut Rewriter,
    wanted: FxHashSet<ValueId>,
    trips: &'a dyn Fn(OpId) -> Range<usize>,
    /// What each function returns besides its own results; nothing, while it is being changed.
    functions: FxHashMap<OpId, Vec<Exposed>>,
}

impl Rewriter {
    /// Adds results to `entry`, and says what they hold: each of the `wanted` values, once for each way to it through
    /// calls, branches and the bodies of loops. Other regions, and calls that recur, are not entered. `trips` says
    /// which trips of a loop to keep, counted from 0.
    ///
    /// # Errors
    /// A wanted value in a branch or a loop is no tensor of static shape. `inline` and `peel` bring such a value out.
    pub fn expose(
        &mut self,
        entry: OpId,
        wanted: impl IntoIterator<Item = ValueId>,
        trips: &dyn Fn(OpId) -> Range<usize>,
    ) -> Result<Vec<Exposed>> {
        let (wanted, functions) = (wanted.into_iter().collect(), FxHashMap::default());
        let exposed = Exposure { rewriter: self, wanted, trips, functions }.function(entry)?;
        for op in Vec::from_iter(self.walk(self.root())) {
            self.match_callee(op)?;
        }
        Ok(exposed)
    }

    /// Gives a call the results that its function has gained, and returns them.
    fn match_callee(&mut self, op: OpId) -> Result<Vec<ValueId>> {
        let ty = self.callee(op).and_then(|callee| function_type(&self[callee]));
        let gained = ty.and_then(|ty| ty.results.get(self[op].results.len()..)).unwrap_or(&[]);
        self.add_results(op, &Vec::from(gained))
    }

    fn add_results(&mut self, op: OpId, types: &[Type]) -> Result<Vec<ValueId>> {
        let results = self.builder.values(types)?;
        self.builder.module[op].results.extend(results.iter().copied());
        self.builder.record_parts(op);
        self.add_result_attributes(op, types.len());
        Ok(results)
    }

    fn add_result_attributes(&mut self, op: OpId, count: usize) {
        if let Some(given) = self[op].attribute("res_attrs").and_then(Attribute::as_array) {
            let none = std::iter::repeat_n(Attribute::Dictionary([].into()), count);
            let all = Attribute::Array(given.iter().cloned().chain(none).collect());
            self.set_attribute(op, "res_attrs", all);
        }
    }

    fn add_operands(&mut self, op: OpId, values: impl IntoIterator<Item = ValueId>) {
        self.builder.module[op].operands.extend(values.into_iter().map(Into::into));
    }

    fn terminator(&self, region: RegionId) -> Result<OpId> {
        self[self.only_block(region)?].ops.last().copied().ok_or_else(|| unfit("the body is empty"))
    }
}

impl Exposure<'_> {
    fn function(&mut self, function: OpId) -> Result<Vec<Exposed>> {
        if let Some(exposed) = self.functions.get(&function) {
            return Ok(exposed.clone());
        }
        self.functions.insert(function, Vec::new());
        let body = self.rewriter[function].regions[0];
        let (values, exposed): (Vec<_>, Vec<_>) = self.region(body)?.into_iter().unzip();
        if !values.is_empty() {
            self.rewriter.add_result_attributes(function, values.len());
            self.rewriter.add_operands(self.rewriter.terminator(body)?, values);
            self.rewriter.builder.update_signature(function);
        }
        self.functions.insert(function, exposed.clone());
        Ok(exposed)
    }

    fn region(&mut self, region: RegionId) -> Result<Found> {
        let block = self.rewriter.entry_block(region).cloned().unwrap_or_default();
        let mut found = self.among(&block.arguments);
        for op in block.ops {
            let inner = with_stack(|| match self.rewriter[op].name.as_str() {
                "stablehlo.if" | "stablehlo.case" => self.branches(op),
                "stablehlo.while" => self.repeated(op),
                _ => self.call(op),
            })?;
            found.extend(inner.into_iter().chain(self.among(&self.rewriter[op].results)));
        }
        Ok(found)
    }

    fn among(&self, values: &[ValueId]) -> Found {
        let wanted = values.iter().filter(|value| self.wanted.contains(value));
        wanted.map(|&value| (value, Exposed { value, path: Vec::new() })).collect()
    }

    fn call(&mut self, op: OpId) -> Result<Found> {
        let Some(callee) = self.rewriter.callee(op) else { return Ok(Vec::new()) };
        let exposed = self.function(callee)?.into_iter().map(|it| it.behind(Passage::Call(op)));
        Ok(self.rewriter.match_callee(op)?.into_iter().zip(exposed).collect())
    }

    fn branches(&mut self, op: OpId) -> Result<Found> {
        let (regions, mut found) = (self.rewriter[op].regions.clone(), Vec::new());
        for (index, &region) in regions.iter().enumerate() {
            found.extend(self.region(region)?.into_iter().map(|found| (index, found)));
        }
        let rewriter = &mut *self.rewriter;
        let types = Vec::from_iter(found.iter().map(|(_, (it, _))| rewriter.type_of(*it).clone()));
        for (index, &region) in regions.iter().enumerate() {
            let terminator = rewriter.terminator(region)?;
            let returned = rewriter.before(terminator, |builder| {
                let each = found.iter().zip(&types).map(|((branch, (value, _)), ty)| {
                    if *branch == index { Ok(*value) } else { builder.zeros(ty) }
                });
                each.collect::<Result<Vec<_>>>()
            })?;
            rewriter.add_operands(terminator, returned);
        }
        let exposed =
            found.into_iter().map(|(index, (_, it))| it.behind(Passage::Branch(op, index)));
        Ok(rewriter.add_results(op, &types)?.into_iter().zip(exposed).collect())
    }

    /// The loop carries a row number, and for each value a stack with a row for each kept trip. Starts are clamped, so
    /// earlier trips write the first row before its own trip does, and later ones write a spare row at the end.
    fn repeated(&mut self, op: OpId) -> Result<Found> {
        let (regions, trips) = (self.rewriter[op].regions.clone(), (self.trips)(op));
        let found = if trips.is_empty() { Vec::new() } else { self.region(regions[1])? };
        if found.is_empty() {
            return Ok(found);
        }
        let rewriter = &mut *self.rewriter;
        let mut types = vec![Type::tensor(&[], Scalar::I32)];
        for (value, _) in &found {
            types.push(stacked(rewriter, *value, trips.len() + 1)?.into());
        }
        let start = i32::try_from(trips.start).map_err(|_| unfit("the loop has too many trips"))?;
        let initial = rewriter.before(op, |builder| {
            let row = builder.integer(-start);
            [row]
                .into_iter()
                .chain(types[1..].iter().map(|ty| builder.zeros(ty)))
                .collect::<Result<Vec<_>>>()
        })?;
        rewriter.add_operands(op, initial);
        let mut state = Vec::new();
        for &region in &regions {
            let block = rewriter.only_block(region)?;
            state = types
                .iter()
                .map(|ty| rewriter.builder.argument(block, ty))
                .collect::<Result<_>>()?;
        }
        let terminator = rewriter.terminator(regions[1])?;
        let next = rewriter.before(terminator, |builder| {
            let (row, zero, one) = (state[0], builder.integer(0)?, builder.integer(1)?);
            let mut next = vec![builder.one(NewOp::new("add", [row, one]))?];
            for (&(value, _), &stack) in found.iter().zip(&state[1..]) {
                let ty = stacked(builder, value, 1)?;
                let zeros = std::iter::repeat_n(zero, ty.rank() - 1);
                let update = builder.one(NewOp::new("reshape", [value]).result(ty))?;
                next.push(builder.one(
                    NewOp::new("dynamic_update_slice", [stack, update, row]).operands(zeros),
                )?);
            }
            Ok(next)
        })?;
        rewriter.add_operands(terminator, next);
        let stacks = rewriter.add_results(op, &types)?;
        let kept = rewriter.after(op, |builder| {
            stacks[1..]
                .iter()
                .map(|&stack| first_rows(builder, stack, trips.len()))
                .collect::<Result<Vec<_>>>()
        })?;
        let exposed = found.into_iter().map(|(_, it)| it.behind(Passage::Loop(op, trips.clone())));
        Ok(kept.into_iter().zip(exposed).collect())
    }
}

impl Exposed {
    fn behind(mut self, passage: Passage) -> Exposed {
        self.path.insert(0, passage);
        self
    }
}

fn stacked(module: &ir::Module, value: ValueId, rows: usize) -> Result<TensorType> {
    let ty = module.type_of(value);
    let tensor = ty.as_tensor().filter(|tensor| tensor.shape.is_static());
    let tensor =
        tensor.ok_or_else(|| unfit(format!("cannot keep a `{ty}` for each trip of a loop")))?;
    let shape = [Some(rows as i64)].into_iter().chain(tensor.shape.iter().copied()).collect();
    Ok(TensorType::new(shape, tensor.element.clone()))
}

fn first_rows(builder: &mut Builder, stack: ValueId, rows: usize) -> Result<ValueId> {
    let sizes = builder.type_of(stack).as_tensor().and_then(|tensor| tensor.shape.sizes());
    let mut limits = sizes.expect("a stack has a static shape");
    limits[0] = rows;
    let slice = NewOp::new("slice", [stack])
        .with("start_indices", Attribute::integers(&vec![0; limits.len()]))
        .with("limit_indices", Attribute::integers(&limits))
        .with("strides", Attribute::integers(&vec![1; limits.len()]));
    builder.one(slice)
}
