//! An op as its verifier sees it: the signature holds, and nothing else is known.

use std::ops::Deref;

use scalar::Scalar;

use super::RunTimeOperand;
use super::structure::Facts;
use crate::definition::Definition;
use crate::ops::sharding::Site;
use ir::{Attribute, Module, OpId, Operation, RegionId, Span, TensorType, Type, ValueId};

/// A type, and the place in the source to mark when it is wrong.
#[derive(Clone, Copy, Debug)]
pub struct Typed<'a> {
    pub ty: &'a Type,
    pub span: Span,
}

impl<'a> Typed<'a> {
    pub fn as_tensor(&self) -> Option<TensorValue<'a>> {
        Some(TensorValue { ty: self.ty.as_tensor()?, span: self.span })
    }

    /// For a value whose slot in the `Definition` admits only ranked tensors.
    pub fn tensor(&self) -> TensorValue<'a> {
        self.as_tensor().expect("the op's definition admits only ranked tensors here")
    }
}

/// A ranked tensor type and its place. It dereferences to the type.
#[derive(Clone, Copy, Debug)]
pub struct TensorValue<'a> {
    pub ty: &'a TensorType,
    pub span: Span,
}

impl Deref for TensorValue<'_> {
    type Target = TensorType;

    fn deref(&self) -> &TensorType {
        self.ty
    }
}

/// An attribute that may be absent, and the place to mark: its own, else that of what should have held it.
#[derive(Clone, Copy, Debug)]
pub struct Attr<'a> {
    pub value: Option<&'a Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Integers<'a> {
    pub values: &'a [i64],
    pub span: Span,
}

impl<'a> Attr<'a> {
    /// A field of a record or dictionary.
    pub fn field(&self, name: &str) -> Attr<'a> {
        let field =
            self.value.and_then(|value| value.fields().iter().find(|field| field.name == name));
        Attr {
            value: field.map(|field| &field.value),
            span: field.map_or(self.span, |field| field.span.or(self.span)),
        }
    }

    /// Empty when absent.
    pub fn integers(&self) -> Integers<'a> {
        Integers {
            values: self.value.and_then(Attribute::as_integer_array).unwrap_or(&[]),
            span: self.span,
        }
    }

    pub fn integer(&self) -> Option<i64> {
        self.value?.as_integer()
    }

    pub fn float(&self) -> Option<f64> {
        self.value?.as_float()
    }

    /// Whether it is `true` or a unit attribute.
    pub fn is_set(&self) -> bool {
        matches!(self.value, Some(Attribute::Bool(true) | Attribute::Unit))
    }

    /// The text of a string, a symbol or an enum's value.
    pub fn text(&self) -> Option<&'a str> {
        let value = self.value?;
        value.as_str().or(value.as_symbol()).or(value.as_enum())
    }
}

/// A region of one block that ends in a terminator.
#[derive(Clone, Debug)]
pub struct RawRegion<'a> {
    pub id: RegionId,
    pub span: Span,
    pub arguments: Vec<Typed<'a>>,
    /// The operands of the terminator.
    pub results: Vec<Typed<'a>>,
    pub terminator: OpId,
    pub terminator_span: Span,
}

pub struct RawOp<'a> {
    pub(super) module: &'a Module,
    pub(super) facts: &'a Facts,
    pub(super) id: OpId,
    pub(super) definition: &'static Definition,
    pub(super) operands: &'a [Typed<'a>],
    pub(super) results: &'a [Typed<'a>],
    pub(super) run_time: Option<&'a [RunTimeOperand]>,
}

impl<'a> RawOp<'a> {
    pub fn module(&self) -> &'a Module {
        self.module
    }

    pub fn id(&self) -> OpId {
        self.id
    }

    pub fn operation(&self) -> &'a Operation {
        &self.module[self.id]
    }

    pub fn definition(&self) -> &'static Definition {
        self.definition
    }

    pub(crate) fn site(&self) -> Site<'a> {
        Site { module: self.module, facts: self.facts, id: self.id }
    }

    /// The name without its dialect.
    pub fn short_name(&self) -> &'static str {
        self.definition.name.split_once('.').map_or(self.definition.name, |(_, name)| name)
    }

    /// Where the op's name stands.
    pub fn span(&self) -> Span {
        self.operation().span
    }

    pub fn parent(&self) -> Option<&'a Operation> {
        self.facts.parents[self.id].map(|parent| &self.module[parent])
    }

    /// An engine is asking: every operand has its run-time shape, and results have their declared types.
    pub fn at_run_time(&self) -> bool {
        self.run_time.is_some()
    }

    pub fn operands(&self) -> &'a [Typed<'a>] {
        self.operands
    }

    pub fn results(&self) -> &'a [Typed<'a>] {
        self.results
    }

    pub fn tensor_operand(&self, index: usize) -> TensorValue<'a> {
        self.operands[index].tensor()
    }

    pub fn tensor_result(&self, index: usize) -> TensorValue<'a> {
        self.results[index].tensor()
    }

    pub fn tensor_operands(&self) -> Vec<TensorValue<'a>> {
        self.operands.iter().map(Typed::tensor).collect()
    }

    pub fn tensor_results(&self) -> Vec<TensorValue<'a>> {
        self.results.iter().map(Typed::tensor).collect()
    }

    pub fn attribute(&self, name: &str) -> Attr<'a> {
        let named = self.operation().named_attribute(name);
        Attr {
            value: named.map(|named| &named.value),
            span: named.map_or(self.span(), |named| named.span.or(self.span())),
        }
    }

    /// An `array<...>` attribute; empty when absent.
    pub fn integers(&self, name: &str) -> Integers<'a> {
        self.attribute(name).integers()
    }

    /// The op that defines an operand; `None` for a block's argument.
    pub fn defining_op(&self, operand: usize) -> Option<&'a Operation> {
        let value = self.operation().operands[operand].value;
        self.facts.definers[value].map(|op| &self.module[op])
    }

    /// The values of an integer operand, saturated to `i64`. Known when a constant op defines it, and at run time
    /// for an op that `reads_operand_values`, if its rank is at most 2 and it is small enough to describe a shape.
    pub fn operand_values(&self, operand: usize) -> Option<Vec<i64>> {
        if let Some(run_time) = self.run_time {
            return run_time[operand].integers.clone();
        }
        let definer = self.defining_op(operand)?;
        let value = match definer.name.as_str() {
            "stablehlo.constant" | "chlo.constant" | "arith.constant" => {
                definer.attribute("value")?
            }
            "shape.const_shape" => definer.attribute("shape")?,
            _ => return None,
        };
        let elements = value.as_elements()?;
        elements
            .ty
            .element
            .storage()
            .filter(|scalar| scalar.is_integer() || *scalar == Scalar::I1)?;
        elements.integers().filter(|_| {
            self.operands[operand].ty.as_tensor().is_some_and(|ty| ty.shape == elements.ty.shape)
        })
    }

    pub fn region_count(&self) -> usize {
        self.operation().regions.len()
    }

    /// Not for an op with `free_regions`.
    pub fn region(&self, index: usize) -> RawRegion<'a> {
        let (module, id) = (self.module, self.operation().regions[index]);
        let block =
            module.entry_block(id).expect("shared code has checked that the region has a block");
        let terminator =
            *block.ops.last().expect("shared code has checked that the block has a terminator");
        let span = module[id].span.or(self.span());
        RawRegion {
            id,
            span,
            arguments: block
                .arguments
                .iter()
                .map(|&value| typed_definition(module, value, span))
                .collect(),
            results: typed_operands(module, &module[terminator]).collect(),
            terminator,
            terminator_span: module[terminator].span.or(span),
        }
    }
}

pub(crate) fn typed_definition(module: &Module, value: ValueId, fallback: Span) -> Typed<'_> {
    Typed {
        ty: module.type_of(value),
        span: module[value].type_span.or(module[value].span).or(fallback),
    }
}

pub(crate) fn typed_operands<'a>(
    module: &'a Module,
    op: &'a Operation,
) -> impl Iterator<Item = Typed<'a>> {
    let typed = |operand: &ir::Operand| Typed {
        ty: module.type_of(operand.value),
        span: operand.type_span.or(operand.span).or(op.span),
    };
    op.operands.iter().map(typed)
}
