//! Matches inputs to a function's arguments: tuples are flattened, and tokens need none.

mod faults;

use dialect::ops::Op;
use dialect::ops::function::FunctionOp;
use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{Module, OpId, Shape, Span, TensorType, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::rule;

use super::weights::Weights;
use super::{Array, conform};
use interpreter::Random;
use interpreter::{Layout, Result, Tensor, Value, Values};

/// One input, not yet held against a type.
pub enum Argument {
    Stored(Array),
    /// With a name for messages.
    Given(String, Tensor),
}

/// The tensors that a function takes, and what has been found for each so far.
pub struct Arguments<'m> {
    module: &'m VerifiedModule,
    function: OpId,
    types: Vec<&'m Type>,
    slots: Vec<Slot<'m>>,
    /// The keys of the weights that no argument has taken; `None` if no weights were given.
    spare_keys: Option<Vec<String>>,
}

struct Slot<'m> {
    ty: &'m Type,
    span: Span,
    /// From the argument's location.
    name: Option<&'m str>,
    /// The key that the weights lack, though they fill other leaves of the same parameter.
    missing_key: Option<String>,
    is_weight: bool,
    tensor: Option<Tensor>,
}

impl<'m> Arguments<'m> {
    pub fn of(module: &'m VerifiedModule, function: OpId) -> Arguments<'m> {
        let (values, passed_on) =
            (parameters(module, function), names_in_callees(module, function));
        let slots = values.iter().flat_map(|&value| {
            let ty = module.type_of(value);
            let name = name_of(module, value)
                .or_else(|| passed_on.get(&value).copied())
                .filter(|_| !matches!(ty, Type::Tuple(_)));
            let span = module[value].type_span;
            ty.leaves().filter(|leaf| !leaf.is_token()).map(move |ty| Slot {
                ty,
                span,
                name,
                missing_key: None,
                is_weight: false,
                tensor: None,
            })
        });
        Arguments {
            module,
            function,
            types: values.iter().map(|&value| module.type_of(value)).collect(),
            slots: slots.collect(),
            spare_keys: None,
        }
    }

    /// The type of each tensor, and what has been found for it.
    pub fn slots(&self) -> impl Iterator<Item = (&'m Type, Option<&Tensor>)> {
        self.slots.iter().map(|slot| (slot.ty, slot.tensor.as_ref()))
    }

    /// Fills each open argument whose location names one of `arrays`, which are those of all files of weights. Arrays
    /// that none names are ignored.
    pub fn bind_by_name(&mut self, arrays: &[(String, Array)]) -> Result<()> {
        let (weights, mut taken) = (Weights::new(arrays), FxHashSet::default());
        let names: Vec<_> = self.open().map(|slot| slot.name).collect();
        for (slot, missing_key) in self.open().zip(weights.missing_keys(&names)) {
            slot.missing_key = missing_key;
            let found = slot.name.map(|name| weights.named(name)).unwrap_or_default();
            slot.is_weight = !found.is_empty();
            for (key, array) in found.iter().copied() {
                let earlier = slot.tensor.take();
                slot.fill(Argument::Stored(array.clone()))?;
                if earlier.is_some() && earlier != slot.tensor {
                    return Err(slot.ambiguous(&found[0].1, array));
                }
                taken.insert(key);
            }
        }
        let keys = arrays.iter().map(|(key, _)| key);
        self.spare_keys = Some(keys.filter(|key| !taken.contains(key)).cloned().collect());
        Ok(())
    }

    /// Fills the open arguments from the first on. A missing weight takes an input only if there is one for each open
    /// argument, since the input is otherwise meant for a later one.
    pub fn bind_in_order(&mut self, inputs: Vec<Argument>) -> Result<()> {
        let open = self.open().count();
        if inputs.len() > open {
            return Err(self.too_many(self.slots.len() - open + inputs.len()));
        }
        if inputs.len() < open
            && self.open().take(inputs.len()).any(|slot| slot.is_missing_weight())
        {
            return self.missing_weights().map_or(Ok(()), Err);
        }
        let spare_keys = self.spare_keys.as_deref();
        let open = self.slots.iter_mut().filter(|slot| slot.tensor.is_none());
        open.zip(inputs).try_for_each(|(slot, input)| {
            slot.fill(input).map_err(|fault| slot.not_among_weights(fault, spare_keys))
        })
    }

    /// Makes up the open arguments, and returns each with its position among the inputs.
    pub fn make_up(&mut self, seed: u64) -> Result<Vec<(usize, Tensor)>> {
        let (mut seeds, mut made) = (Random::new(seed), Vec::new());
        for (position, slot) in self.slots.iter_mut().enumerate() {
            // Each has its own stream, so that giving one input changes no other.
            let mut random = Random::new(seeds.word());
            if slot.tensor.is_none() {
                if !slot.ty.is_static() {
                    let message = format!(
                        "cannot make up an input of type `{}`, whose shape is not static",
                        slot.ty
                    );
                    return Err(Finding::bad_data(rule::data::arguments, message).at(slot.span));
                }
                made.push((
                    position,
                    slot.tensor.insert(random.tensor(&Layout::of(slot.ty)?)).clone(),
                ));
            }
        }
        Ok(made)
    }

    pub fn finish(mut self) -> Result<Values> {
        if let Some(fault) = self.missing_weights().or_else(|| self.missing_input()) {
            return Err(fault);
        }
        let mut tensors = self.slots.iter_mut().filter_map(|slot| slot.tensor.take());
        let mut leaf = |ty: &Type| {
            Ok(if ty.is_token() {
                Value::Token
            } else {
                tensors.next().map_or(Value::Token, Value::Tensor)
            })
        };
        self.types.iter().map(|ty| Value::assemble(ty, &mut leaf)).collect()
    }

    fn open(&mut self) -> impl Iterator<Item = &mut Slot<'m>> {
        self.slots.iter_mut().filter(|slot| slot.tensor.is_none())
    }
}

impl Slot<'_> {
    fn is_missing_weight(&self) -> bool {
        self.missing_key.is_some() && self.tensor.is_none()
    }

    fn fill(&mut self, input: Argument) -> Result<()> {
        let rank = match &input {
            Argument::Stored(array) => array.shape().len(),
            Argument::Given(_, tensor) => tensor.rank(),
        };
        let wanted = tensor_type(self.ty, rank).map_err(|fault| fault.at(self.span))?;
        let tensor = match input {
            Argument::Stored(array) => array.read(&wanted),
            Argument::Given(name, tensor) => conform(&name, tensor, &wanted),
        };
        self.tensor = Some(tensor.map_err(|fault| fault.at(self.span))?);
        Ok(())
    }
}

fn parameters(module: &Module, function: OpId) -> &[ValueId] {
    module.entry_block(module[function].regions[0]).map_or(&[], |block| &block.arguments)
}

fn name_of(module: &Module, value: ValueId) -> Option<&str> {
    module.location_name(module[value].location?)
}

/// What the functions that `function` calls name its values. With symbolic shapes, JAX's entry only checks the sizes and
/// calls the function that has the names.
fn names_in_callees(module: &VerifiedModule, function: OpId) -> FxHashMap<ValueId, &str> {
    let mut names = FxHashMap::default();
    for op in module.children(function) {
        if let Op::Function(FunctionOp::Call { callee }) = module.op(op) {
            let pairs = module[op].operand_values().zip(parameters(module, *callee));
            names
                .extend(pairs.filter_map(|(value, &inner)| Some((value, name_of(module, inner)?))));
        }
    }
    names
}

/// The tensor type that holds a value of `ty`; `rank` serves where the type has none.
pub fn tensor_type(ty: &Type, rank: usize) -> Result<TensorType> {
    match ty {
        Type::Tensor(tensor) => Ok(tensor.clone()),
        Type::Unranked(element) => {
            Ok(TensorType::new((0..rank).map(|_| None).collect(), element.clone()))
        }
        Type::Element(element) => Ok(TensorType::new(Shape::default(), element.clone())),
        Type::Buffer(buffer) => Ok(TensorType::new(buffer.shape.clone(), buffer.element.clone())),
        _ => Err(no_array_holds(ty)),
    }
}

/// The tensors among a function's results, flattened as its arguments are, each with its declared type.
pub fn result_tensors(
    module: &Module,
    function: OpId,
    results: &[Value],
) -> Result<Vec<(Tensor, TensorType)>> {
    let types = dialect::ops::function::function_type(&module[function])
        .into_iter()
        .flat_map(|ty| &ty.results);
    let leaves = results.iter().flat_map(Value::leaves).zip(types.flat_map(Type::leaves));
    let tensor = |(value, ty): (&Value, &Type)| match value {
        Value::Tensor(tensor) => {
            Ok((tensor.clone(), tensor_type(ty, tensor.rank()).unwrap_or_else(|_| tensor.ty())))
        }
        _ => Err(no_array_holds(ty)),
    };
    leaves.filter(|(value, _)| **value != Value::Token).map(tensor).collect()
}

fn no_array_holds(ty: &Type) -> Finding {
    Finding::cannot_judge(
        rule::run::unsupported,
        format!("no array can hold a value of type `{ty}`"),
    )
}
