//! Flat arenas of ops, blocks and values. Nothing here points at its parent, and nothing drops recursively.

use std::ops::{Index, IndexMut};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Attribute, Location, Name, NamedAttribute, Span, Type};
use crate::limits::Limit;
use crate::span::Mover;

#[derive(Clone, Debug, Default)]
pub struct Operation {
    /// The full name, such as `stablehlo.add`.
    pub name: Name,
    /// Where the name stands.
    pub span: Span,
    pub operands: SmallVec<[Operand; 2]>,
    pub results: SmallVec<[ValueId; 2]>,
    /// Properties and discardable attributes alike; no name comes twice.
    pub attributes: Vec<NamedAttribute>,
    pub regions: SmallVec<[RegionId; 2]>,
    pub successors: SmallVec<[BlockId; 2]>,
    pub location: Option<LocationId>,
    /// A reader has reported this op and kept what it could of it; the verifier adds nothing about it.
    pub damaged: bool,
}

impl Operation {
    /// Adds the attribute, or replaces the one of that name.
    pub fn set_attribute(&mut self, name: &str, value: Attribute) {
        match self.attributes.iter_mut().find(|named| named.name == name) {
            Some(named) => named.value = value,
            None => self.attributes.push(NamedAttribute::new(name, value)),
        }
    }

    #[inline]
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.named_attribute(name).map(|named| &named.value)
    }

    #[inline]
    pub fn named_attribute(&self, name: &str) -> Option<&NamedAttribute> {
        self.attributes.iter().find(|named| named.name == name)
    }

    pub fn symbol_name(&self) -> Option<&str> {
        self.attribute("sym_name")?.as_str()
    }

    #[inline]
    pub fn operand_values(
        &self,
    ) -> impl ExactSizeIterator<Item = ValueId> + DoubleEndedIterator + Clone + '_ {
        self.operands.iter().map(|operand| operand.value)
    }
}

/// One use of a value.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub value: ValueId,
    /// Where the `%name` stands.
    pub span: Span,
    /// Where the using op spells the type, if it does.
    pub type_span: Span,
}

impl From<ValueId> for Operand {
    fn from(value: ValueId) -> Operand {
        Operand { value, span: Span::UNKNOWN, type_span: Span::UNKNOWN }
    }
}

/// An op's result or a block's argument.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub ty: TypeId,
    /// Where the defining `%name` stands, if it has one.
    pub span: Span,
    pub type_span: Span,
    /// Only arguments have a location of their own.
    pub location: Option<LocationId>,
}

impl Value {
    /// A value with no place in the source.
    pub fn of_type(ty: TypeId) -> Value {
        Value { ty, span: Span::UNKNOWN, type_span: Span::UNKNOWN, location: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub blocks: SmallVec<[BlockId; 2]>,
    /// Where the opening brace stands.
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub arguments: Vec<ValueId>,
    pub ops: Vec<OpId>,
}

macro_rules! arenas {
    ($($id:ident => $field:ident: $entity:ident, $add:ident;)*) => {
        /// The entities of one program. Its root is a `builtin.module` op, which a reader returns.
        #[derive(Clone, Debug, Default)]
        pub struct Module {
            $($field: PrimaryMap<$id, $entity>,)*
            types: PrimaryMap<TypeId, Type>,
            type_ids: FxHashMap<Type, TypeId>,
        }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub struct $id(u32);
            entity_impl!($id);

            impl $id {
                /// Ids count up from 0. A side table is a `SecondaryMap` or an `EntitySet`.
                #[inline]
                pub fn index(self) -> usize {
                    EntityRef::index(self)
                }
            }

            impl Module {
                pub fn $add(&mut self, entity: $entity) -> $id {
                    self.$field.push(entity)
                }
            }

            impl Index<$id> for Module {
                type Output = $entity;

                #[inline]
                fn index(&self, id: $id) -> &$entity {
                    &self.$field[id]
                }
            }

            impl IndexMut<$id> for Module {
                #[inline]
                fn index_mut(&mut self, id: $id) -> &mut $entity {
                    &mut self.$field[id]
                }
            }
        )*
    };
}

arenas! {
    OpId => ops: Operation, add_op;
    ValueId => values: Value, add_value;
    RegionId => regions: Region, add_region;
    BlockId => blocks: Block, add_block;
    LocationId => locations: Location, add_location;
}

/// Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId);

impl Index<TypeId> for Module {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

/// How much a module held at some moment.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    ops: usize,
    values: usize,
    regions: usize,
}

impl Module {
    pub fn extent(&self) -> Extent {
        Extent { ops: self.ops.len(), values: self.values.len(), regions: self.regions.len() }
    }

    /// Places all that was added since `earlier` in the source that starts at `offset`.
    pub fn move_spans(&mut self, earlier: Extent, offset: u32) {
        let (shift, mut mover) = (|span: &mut Span| *span = span.moved(offset), Mover::new(offset));
        for op in self.ops.values_mut().skip(earlier.ops) {
            shift(&mut op.span);
            let operands = op.operands.iter_mut();
            operands
                .flat_map(|operand| [&mut operand.span, &mut operand.type_span])
                .for_each(shift);
            op.attributes.iter_mut().for_each(|named| *named = mover.named(named));
        }
        let values = self.values.values_mut().skip(earlier.values);
        values.flat_map(|value| [&mut value.span, &mut value.type_span]).for_each(shift);
        self.regions.values_mut().skip(earlier.regions).for_each(|region| shift(&mut region.span));
    }

    pub fn intern(&mut self, ty: Type) -> Result<TypeId, Limit> {
        ty.check_limits()?;
        let types = &mut self.types;
        Ok(*self.type_ids.entry(ty).or_insert_with_key(|ty| types.push(ty.clone())))
    }

    #[inline]
    pub fn type_of(&self, value: ValueId) -> &Type {
        &self[self[value].ty]
    }

    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    #[inline]
    pub fn entry_block(&self, region: RegionId) -> Option<&Block> {
        self[region].blocks.first().map(|&block| &self[block])
    }

    pub fn types_of(&self, values: &[ValueId]) -> Vec<Type> {
        values.iter().map(|&value| self.type_of(value).clone()).collect()
    }

    /// The blocks of all the regions of `op`, in order.
    #[inline]
    pub fn blocks(&self, op: OpId) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        self[op].regions.iter().flat_map(|&region| &self[region].blocks).copied()
    }

    /// What the last op of the region's first block hands on.
    pub fn returned_by(&self, region: RegionId) -> Vec<ValueId> {
        let last = self.entry_block(region).and_then(|block| block.ops.last());
        last.into_iter().flat_map(|&last| self[last].operand_values()).collect()
    }

    /// The arguments of the regions of `op`, then its results.
    pub fn defined_by(&self, op: OpId) -> impl Iterator<Item = ValueId> + '_ {
        self.blocks(op).flat_map(|block| &self[block].arguments).chain(&self[op].results).copied()
    }

    /// The values that `op` and everything nested in it use, once for each use.
    pub fn used_by(&self, op: OpId) -> impl Iterator<Item = ValueId> + '_ {
        self.walk(op).flat_map(|op| self[op].operand_values())
    }

    /// The ops that stand directly in the regions of `op`, in order.
    #[inline]
    pub fn children(&self, op: OpId) -> impl DoubleEndedIterator<Item = OpId> + '_ {
        self.blocks(op).flat_map(|block| &self[block].ops).copied()
    }

    /// `op` and everything nested in it, in the order of the text.
    #[inline]
    pub fn walk(&self, op: OpId) -> impl Iterator<Item = OpId> + '_ {
        let mut pending = vec![op];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.children(next).rev());
            Some(next)
        })
    }
}
