//! The handlers of custom calls, and one call as its handler sees it.

use std::fmt::Display;
use std::sync::Arc;

use dialect::ops::control::CustomCall;
use dialect::ops::function::function_type;
use ir::diagnostic::{Finding, counted};
use ir::{Attribute, NamedAttribute, OpId, Shape, TensorType, Type};
use rustc_hash::FxHashMap;
use spec::rule;

use super::context::OpContext;
use crate::{Layout, Result, Tensor, Value, Values};

/// Computes the results of a call, with tuples flattened. They are checked against the declared types afterwards.
pub(crate) type Handler = dyn Fn(&mut Call) -> Result<Values> + Send + Sync;

/// Finds the handler of a call, built in or registered, and runs it.
pub(crate) type Dispatch = fn(&CustomCall, &mut OpContext) -> Result<Values>;

/// The targets that a run knows: the built-in ones, and those added with `register`.
#[derive(Clone, Default)]
pub struct CustomCalls {
    pub(crate) added: FxHashMap<String, Arc<Handler>>,
}

impl CustomCalls {
    /// Adds a target, or replaces one, a built-in one too.
    pub fn register(
        &mut self,
        target: impl Into<String>,
        handler: impl Fn(&mut Call) -> Result<Values> + Send + Sync + 'static,
    ) {
        self.added.insert(target.into(), Arc::new(handler));
    }
}

/// Names the operands that only give the shapes of dynamic results.
const SHAPE_OPERANDS: &str = "indices_of_shape_operands";

/// The operands, result types and settings of a custom call. Tuples are flattened.
///
/// No verifier knows what a target expects, so each accessor fails cleanly when the call has something else.
pub struct Call<'c, 's, 'p> {
    pub(crate) op: &'c CustomCall,
    pub(crate) context: &'c mut OpContext<'s, 'p>,
    operands: Vec<Value>,
    result_types: Vec<Type>,
}

impl<'c, 's, 'p> Call<'c, 's, 'p> {
    pub(crate) fn new(op: &'c CustomCall, context: &'c mut OpContext<'s, 'p>) -> Result<Self> {
        let result_types =
            context.result_types.iter().flat_map(|ty| ty.leaves()).cloned().collect();
        let operands = context.take_operands();
        let mut call = Call { op, context, operands: Vec::new(), result_types };
        let shapes =
            call.setting(SHAPE_OPERANDS).and_then(|indices| indices.as_elements()?.integers());
        let shapes = shapes.unwrap_or_default();
        for (result, &index) in shapes.iter().enumerate() {
            let shape =
                usize::try_from(index).ok().and_then(|index| operands.get(index)?.as_tensor());
            let refined = call
                .result_types
                .get(result)
                .zip(shape)
                .and_then(|(ty, shape)| with_shape(ty, shape));
            let refined = refined.ok_or_else(|| {
                call.mismatch(format!("operand {index} to be the shape of result {result}"))
            })?;
            call.context.process.run.check_memory(Layout::of(&refined)?.byte_count())?;
            call.result_types[result] = refined;
        }
        let data = operands.iter().zip(0..).filter(|(_, index)| !shapes.contains(index));
        call.operands = data.flat_map(|(operand, _)| operand.leaves()).cloned().collect();
        Ok(call)
    }

    pub fn target(&self) -> &'c str {
        &self.op.target
    }

    /// Without those that `indices_of_shape_operands` names.
    pub fn operands(&self) -> &[Value] {
        &self.operands
    }

    pub fn tensor(&self, index: usize) -> Result<&Tensor> {
        let tensor = self.operands.get(index).and_then(Value::as_tensor);
        tensor.ok_or_else(|| self.mismatch(format!("a tensor as operand {index}")))
    }

    /// All operands, which must be `N` tensors. A clone shares its elements.
    pub fn tensors<const N: usize>(&self) -> Result<[Tensor; N]> {
        let tensors: Option<Vec<Tensor>> =
            self.operands.iter().map(|operand| operand.as_tensor().cloned()).collect();
        tensors
            .and_then(|tensors| tensors.try_into().ok())
            .ok_or_else(|| self.mismatch(counted(N, "tensor operand")))
    }

    /// The declared types, with the sizes that `indices_of_shape_operands` gives. Others may still be dynamic.
    pub fn result_types(&self) -> &[Type] {
        &self.result_types
    }

    /// The element type and sizes of a result, if they are known.
    pub fn result(&self, index: usize) -> Result<Layout> {
        Layout::of(
            self.result_types
                .get(index)
                .ok_or_else(|| self.mismatch(counted(index + 1, "result")))?,
        )
    }

    /// An entry of a dictionary `backend_config`, of `mhlo.backend_config` or of `mhlo.attributes`, or else an
    /// attribute of the op.
    pub fn setting(&self, name: &str) -> Option<&'c Attribute> {
        setting(self.op, name)
    }

    /// Every setting. The first of a name counts.
    pub fn settings(&self) -> &'c [NamedAttribute] {
        &self.op.settings
    }

    /// A setting of any integer type.
    pub fn integer(&self, name: &str) -> Result<i64> {
        self.typed_setting(name, "an integer", Attribute::as_integer)
    }

    pub fn float(&self, name: &str) -> Result<f64> {
        self.typed_setting(name, "a float", Attribute::as_float)
    }

    pub fn boolean(&self, name: &str) -> Result<bool> {
        self.typed_setting(name, "a boolean", Attribute::as_bool)
    }

    /// A string, or the name of an enum's case.
    pub fn text(&self, name: &str) -> Result<&'c str> {
        self.typed_setting(name, "a string", |setting| setting.as_str().or(setting.as_enum()))
    }

    fn typed_setting<T>(
        &self,
        name: &str,
        kind: &str,
        read: fn(&'c Attribute) -> Option<T>,
    ) -> Result<T> {
        typed_setting(self.op, name, kind, read).map_err(|expected| self.mismatch(expected))
    }

    fn computation(&self, index: usize) -> Option<OpId> {
        self.context.module().symbol(self.context.id, self.op.called_computations.get(index)?)
    }

    /// The body of entry `index` of `called_computations`.
    pub(crate) fn computation_body(&self, index: usize) -> Option<ir::RegionId> {
        self.context.module()[self.computation(index)?].regions.first().copied()
    }

    /// How many arguments entry `index` of `called_computations` takes, if the call has such an entry.
    pub(crate) fn parameter_count(&self, index: usize) -> Option<usize> {
        self.op.called_computations.get(index)?;
        let ty = self
            .computation(index)
            .and_then(|function| function_type(&self.context.module()[function]));
        Some(ty.map_or(0, |ty| ty.inputs.len()))
    }

    /// Runs entry `index` of `called_computations`.
    pub fn run_computation(&mut self, index: usize, arguments: Values) -> Result<Values> {
        let module = self.context.module();
        let fits = |&function: &_| {
            function_type(&module[function]).is_some_and(|ty| {
                ty.inputs.len() == arguments.len()
                    && arguments
                        .iter()
                        .zip(&ty.inputs)
                        .all(|(argument, ty)| argument.conforms_to(ty))
            })
        };
        let Some(function) = self.computation(index).filter(fits) else {
            let types: Vec<String> = arguments
                .iter()
                .filter_map(Value::as_tensor)
                .map(|tensor| tensor.ty().to_string())
                .collect();
            return Err(self.mismatch(format!(
                "`called_computations` to name a function that takes `({})`",
                types.join(", ")
            )));
        };
        self.context.process.poll()?;
        self.context.process.call(function, arguments)
    }

    /// "Cannot judge": the call is not in the form that the handler knows. `expected` completes "expects ...".
    pub fn mismatch(&self, expected: impl Display) -> Finding {
        let message = format!("cannot run this call: `@{}` expects {expected}", self.op.target);
        Finding::cannot_judge(rule::custom_call::target_signature, message)
    }

    /// Holds a handler's results to their types, and packs them into the declared tuples.
    pub(crate) fn finish(self, results: Values) -> Result<Values> {
        if results.len() != self.result_types.len() {
            return Err(self.mismatch(format!(
                "{}, not {}",
                counted(results.len(), "result"),
                self.result_types.len()
            )));
        }
        for (index, (value, ty)) in results.iter().zip(&self.result_types).enumerate() {
            if !value.conforms_to(ty) {
                let found = value
                    .as_tensor()
                    .map_or("another type".to_owned(), |tensor| format!("`{}`", tensor.ty()));
                return Err(self.mismatch(format!("result {index} to be {found}, not `{ty}`")));
            }
        }
        let mut leaves = results.into_iter();
        let mut next = |_: &Type| Ok(leaves.next().expect("there is a result for each leaf"));
        self.context.result_types.iter().map(|ty| Value::assemble(ty, &mut next)).collect()
    }
}

pub(crate) fn setting<'c>(op: &'c CustomCall, name: &str) -> Option<&'c Attribute> {
    op.settings.iter().find(|setting| setting.name == name).map(|setting| &setting.value)
}

/// An error says what was expected.
pub(crate) fn typed_setting<'c, T>(
    op: &'c CustomCall,
    name: &str,
    kind: &str,
    read: fn(&'c Attribute) -> Option<T>,
) -> std::result::Result<T, String> {
    setting(op, name).and_then(read).ok_or_else(|| format!("{kind} as the setting `{name}`"))
}

/// `declared` with the sizes that `shape` lists, if it allows them.
fn with_shape(declared: &Type, shape: &Tensor) -> Option<Type> {
    let is_list =
        shape.rank() == 1 && shape.scalar().is_integer() && shape.len() <= ir::limits::MAX_RANK;
    let sizes =
        is_list.then(|| shape.integers()).filter(|sizes| sizes.iter().all(|&size| size >= 0))?;
    let ty: Type = TensorType::new(
        sizes.into_iter().map(Some).collect::<Shape>(),
        declared.element()?.clone(),
    )
    .into();
    dialect::verify::types_compatible(declared, &ty).then_some(ty)
}
