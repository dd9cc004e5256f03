//! A custom call, as a user's handler sees it.

use std::collections::BTreeMap;

use arrays::conform;
use interpreter::{Layout, Value, Values, as_caller};
use ir::NamedAttribute;
use ir::diagnostic::{Finding, counted};
use ir::limits::with_stack;
use spec::rule;

use crate::{Tensor, Type};

/// A few bytes of text can spell a splat of any size.
const MAX_SPLAT_BYTES: usize = 1 << 28;

/// Any error of a handler. A string converts to it.
pub type HandlerError = Box<dyn std::error::Error + Send + Sync>;

/// One execution of a `stablehlo.custom_call`. Tuples are flattened, and tokens are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The name of the target, without the `@`.
    pub target: String,
    /// Always row-major, whatever `operand_layouts` says. Those that only give a result's shape are left out.
    pub operands: Vec<Tensor>,
    /// With the sizes that `indices_of_shape_operands` gives. Others may still be dynamic.
    pub result_types: Vec<Type>,
    /// The entries of a dictionary `backend_config`, of `mhlo.backend_config` and of `mhlo.attributes`, and the op's
    /// own attributes. Where a name comes twice, the first of these counts.
    pub attributes: BTreeMap<String, Attribute>,
}

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attribute {
    /// `true` or `false`. An attribute that has a name and no value is `true`.
    Bool(bool),
    /// An integer of any type.
    Integer(i128),
    /// A float of any type.
    Float(f64),
    /// A string, or the name of an enum's case.
    String(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    /// `dense<...>`
    Tensor(Tensor),
    /// `[...]` or `array<...>`
    List(Vec<Attribute>),
    /// `{...}`, or the fields of an attribute such as `#stablehlo.dot<...>`.
    Dictionary(BTreeMap<String, Attribute>),
    /// Anything else, such as a type, a symbol or a splat of over 256 MiB, as MLIR text.
    Other(String),
}

macro_rules! typed_attributes {
    ($($name:ident -> $ty:ty, $kind:literal, $pattern:pat => $value:expr;)*) => {
        impl Call {$(
            #[doc = concat!("The attribute `name`, which is ", $kind, ".\n\n# Errors\nIt is absent, or something else.")]
            pub fn $name(&self, name: &str) -> Result<$ty, HandlerError> {
                let found = match self.attributes.get(name) {
                    Some($pattern) => $value,
                    _ => None,
                };
                found.ok_or_else(|| format!("expected {} as the attribute `{name}`", $kind).into())
            }
        )*}
    };
}

typed_attributes! {
    boolean -> bool, "a boolean", Attribute::Bool(value) => Some(*value);
    integer -> i64, "an integer", Attribute::Integer(value) => i64::try_from(*value).ok();
    float -> f64, "a float", Attribute::Float(value) => Some(*value);
    string -> &str, "a string", Attribute::String(text) => Some(text.as_str());
}

impl Attribute {
    fn of(attribute: &ir::Attribute) -> Attribute {
        let as_text = || Attribute::Other(attribute.to_string());
        with_stack(|| match attribute {
            ir::Attribute::Unit => Attribute::Bool(true),
            ir::Attribute::Bool(value) => Attribute::Bool(*value),
            ir::Attribute::Integer(value, _) => Attribute::Integer(*value),
            ir::Attribute::Float(value, _) => Attribute::Float(value.0),
            ir::Attribute::String(bytes) => String::from_utf8(bytes.to_vec())
                .map_or_else(|error| Attribute::Bytes(error.into_bytes()), Attribute::String),
            ir::Attribute::Enum { value, .. } => Attribute::String(value.to_string()),
            ir::Attribute::Array(items) => {
                Attribute::List(items.iter().map(Attribute::of).collect())
            }
            ir::Attribute::IntegerArray(scalar, values) => {
                let item = |&value: &i64| match scalar.is_boolean() {
                    true => Attribute::Bool(value != 0),
                    false => Attribute::Integer(scalar.wrap(value.into())),
                };
                Attribute::List(values.iter().map(item).collect())
            }
            ir::Attribute::FloatArray(_, values) => {
                Attribute::List(values.iter().map(|value| Attribute::Float(value.0)).collect())
            }
            ir::Attribute::Dictionary(fields) | ir::Attribute::Record { fields, .. } => {
                Attribute::Dictionary(map_of(fields))
            }
            ir::Attribute::Elements(elements) => Layout::of_tensor(&elements.ty)
                .ok()
                .filter(|layout| !elements.is_splat() || layout.byte_count() <= MAX_SPLAT_BYTES)
                .and_then(|_| interpreter::Tensor::from_elements(elements))
                .map_or_else(as_text, |tensor| Attribute::Tensor(Tensor(tensor))),
            _ => as_text(),
        })
    }
}

/// The first of a name counts.
fn map_of(fields: &[NamedAttribute]) -> BTreeMap<String, Attribute> {
    let mut map = BTreeMap::new();
    for field in fields {
        map.entry(field.name.to_string()).or_insert_with(|| Attribute::of(&field.value));
    }
    map
}

/// Hands an engine's call to a user's handler, and its results back.
pub(super) fn serve(
    call: &interpreter::Call,
    handler: &dyn Fn(&Call) -> Result<Vec<Tensor>, HandlerError>,
) -> interpreter::Result<Values> {
    let failure = |why: &dyn std::fmt::Display| {
        let message = format!("the handler of `@{}` failed: {why}", call.target());
        Finding::cannot_judge(rule::custom_call::target_signature, message)
    };
    let operands = call.operands().iter().filter_map(Value::as_tensor);
    let result_types = call.result_types().iter().filter(|ty| !ty.is_token());
    let seen = Call {
        target: call.target().to_owned(),
        operands: operands.cloned().map(Tensor).collect(),
        result_types: result_types.cloned().map(Type).collect(),
        attributes: map_of(call.settings()),
    };
    let results = as_caller(|| handler(&seen)).map_err(|error| failure(&error))?;
    let (given, wanted) = (results.len(), seen.result_types.len());
    if given != wanted {
        return Err(failure(&format!("it gave {}, not {wanted}", counted(given, "result"))));
    }
    let mut results = results.into_iter().enumerate();
    let result = |ty: &ir::Type| match ((!ty.is_token()).then(|| results.next()).flatten(), ty) {
        (Some((index, tensor)), ir::Type::Tensor(ty)) => {
            conform(&format!("result {index}"), tensor.0, ty)
                .map(Value::from)
                .map_err(|fault| failure(&fault.message))
        }
        (Some((_, tensor)), _) => Ok(tensor.0.into()),
        (None, _) => Ok(Value::Token),
    };
    call.result_types().iter().map(result).collect()
}
