//! Ops, regions and blocks, and the numbering of their values.

use std::rc::Rc;

use super::container::since;
use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::Result;
use super::properties::OpKind;
use ir::limits::{Limit, MAX_NESTING, with_stack};
use ir::{
    Attribute, Block, BlockId, Location, LocationId, OpId, Operand, Operation, Region, RegionId,
    Span, Type, Value, ValueId,
};

/// The bits that say which parts an op has.
pub(super) mod has {
    pub const ATTRIBUTES: u8 = 0x01;
    pub const RESULTS: u8 = 0x02;
    pub const OPERANDS: u8 = 0x04;
    pub const SUCCESSORS: u8 = 0x08;
    pub const REGIONS: u8 = 0x10;
    pub const USE_LIST_ORDERS: u8 = 0x20;
    pub const PROPERTIES: u8 = 0x40;
}

pub(super) const OPS_SECTION: u8 = 4;
pub(super) const MODULE: &str = "builtin.module";

struct Reader<'a> {
    decoder: Decoder<'a>,
    kinds: Vec<Rc<OpKind>>,
    /// By number, the values of the open regions since the last isolated op. One that is used before its
    /// definition has an id already, and no type yet.
    values: Vec<Option<ValueId>>,
}

/// The region that is being read.
struct Scope<'s> {
    parent: &'s str,
    depth: usize,
    blocks: &'s [BlockId],
    /// The number of the next value that it defines.
    next_value: usize,
}

pub(super) fn read(decoder: Decoder, mut data: Cursor) -> Result<OpId> {
    let kinds =
        decoder.container.op_names.iter().map(|name| OpKind::new(&decoder, name).map(Rc::new));
    let mut reader = Reader { kinds: kinds.collect::<Result<_>>()?, decoder, values: Vec::new() };
    let top = reader
        .block(&mut data, &mut Scope { parent: MODULE, depth: 0, blocks: &[], next_value: 0 })?;
    data.expect_end("the last op")?;
    let module = reader.decoder.module;
    Ok(match top.ops[..] {
        [only] if module[only].name == MODULE => only,
        _ => {
            let blocks = [module.add_block(top)].into_iter().collect();
            let regions =
                [module.add_region(Region { blocks, span: Span::UNKNOWN })].into_iter().collect();
            module.add_op(Operation { name: MODULE.into(), regions, ..Operation::default() })
        }
    })
}

impl Reader<'_> {
    fn version(&self) -> u64 {
        self.decoder.container.version
    }

    fn location(&mut self, data: &mut Cursor) -> Result<Option<LocationId>> {
        let id = self.decoder.location(data)?;
        Ok(Some(id).filter(|&id| self.decoder.module[id] != Location::Unknown))
    }

    /// The next number of the region, and the id that an earlier use gave it.
    fn next_slot(&mut self, data: &Cursor, scope: &mut Scope) -> Result<&mut Option<ValueId>> {
        scope.next_value += 1;
        let slot = self.values.get_mut(scope.next_value - 1);
        slot.ok_or_else(|| data.damaged("a region defines more values than it declares"))
    }

    fn define(&mut self, value: Value, data: &Cursor, scope: &mut Scope) -> Result<ValueId> {
        let used = *self.next_slot(data, scope)?;
        let id = used.unwrap_or_else(|| self.decoder.module.add_value(value));
        self.decoder.module[id] = value;
        self.values[scope.next_value - 1] = Some(id);
        Ok(id)
    }

    fn operand(&mut self, data: &mut Cursor) -> Result<Operand> {
        let (number, module) = (data.size()?, &mut self.decoder.module);
        let value = match *data.look_up(&self.values, number, "value")? {
            Some(value) => value,
            None => {
                let pending = Value::of_type(module.intern(Type::Invalid)?);
                *self.values[number].insert(module.add_value(pending))
            }
        };
        Ok(Operand { value, span: Span::UNKNOWN, type_span: Span::UNKNOWN })
    }

    fn region(&mut self, data: &mut Cursor, parent: &str, depth: usize) -> Result<RegionId> {
        let mut region = Region::default();
        let block_count = data.count()?;
        if block_count > 0 {
            let (first_value, value_count) = (self.values.len(), data.count()?);
            self.decoder.charge(block_count + value_count)?;
            self.values.resize(first_value + value_count, None);
            region.blocks =
                (0..block_count).map(|_| self.decoder.module.add_block(Block::default())).collect();
            let mut scope =
                Scope { parent, depth, blocks: &region.blocks, next_value: first_value };
            for &id in &region.blocks {
                self.decoder.module[id] = self.block(data, &mut scope)?;
            }
            if self
                .values
                .drain(first_value..)
                .skip(scope.next_value - first_value)
                .any(|used| used.is_some())
            {
                return Err(data.damaged("a value is used and never defined"));
            }
        }
        Ok(self.decoder.module.add_region(region))
    }

    fn block(&mut self, data: &mut Cursor, scope: &mut Scope) -> Result<Block> {
        let mut block = Block::default();
        let (op_count, has_arguments) = data.flagged()?;
        if has_arguments {
            block.arguments = data.list(|data| self.argument(data, scope))?;
            if self.version() >= since::USE_LIST_ORDERS && data.boolean()? {
                skip_use_list_orders(data, block.arguments.len())?;
            }
        }
        for _ in 0..op_count {
            block.ops.extend(self.op(data, scope)?);
        }
        Ok(block)
    }

    fn argument(&mut self, data: &mut Cursor, scope: &mut Scope) -> Result<ValueId> {
        let (index, has_location) = if self.version() >= since::OPTIONAL_ARGUMENT_LOCATIONS {
            data.flagged()?
        } else {
            (data.size()?, true)
        };
        let ty = self.decoder.type_id_at(index, data)?;
        let location = if has_location { self.location(data)? } else { None };
        self.define(Value { location, ..Value::of_type(ty) }, data, scope)
    }

    /// `None` for an op that exists only because of VHLO.
    fn op(&mut self, data: &mut Cursor, scope: &mut Scope) -> Result<Option<OpId>> {
        let kind = data.entry(&self.kinds, "op name")?.clone();
        let parts = data.byte()?;
        let has = |part: u8| parts & part != 0;
        let mut op = Operation {
            name: kind.name().clone(),
            location: self.location(data)?,
            ..Operation::default()
        };
        let is_versioned = matches!(*kind, OpKind::Versioned(_));
        if is_versioned && op.name == "stablehlo.return" && scope.parent == "func.func" {
            op.name = "func.return".into();
        }

        let dictionary =
            match has(has::ATTRIBUTES).then(|| self.decoder.attribute(data)).transpose()? {
                Some(Attribute::Dictionary(fields)) => Some(fields),
                Some(_) => return Err(data.damaged("expected a dictionary")),
                None => None,
            };
        let table = &self.decoder.container.properties;
        let properties = has(has::PROPERTIES)
            .then(|| data.entry(table, "set of properties").copied())
            .transpose()?;
        op.attributes = kind.attributes(
            &mut self.decoder,
            dictionary.as_deref().unwrap_or_default(),
            properties,
        )?;

        let count_of = |part, data: &mut Cursor| if has(part) { data.count() } else { Ok(0) };
        let types =
            (0..count_of(has::RESULTS, data)?).map(|_| self.decoder.type_id_at(data.size()?, data));
        let types = types.collect::<Result<smallvec::SmallVec<[_; 2]>>>()?;
        op.operands = (0..count_of(has::OPERANDS, data)?)
            .map(|_| self.operand(data))
            .collect::<Result<_>>()?;
        let successors = (0..count_of(has::SUCCESSORS, data)?)
            .map(|_| data.entry(scope.blocks, "block").copied());
        op.successors = successors.collect::<Result<_>>()?;
        if has(has::USE_LIST_ORDERS) {
            skip_use_list_orders(data, types.len())?;
        }

        // Casts join the ops of VHLO to those of other dialects; the types of the two are one here.
        if let ([operand], &[ty]) = (&op.operands[..], &types[..])
            && op.name == "builtin.unrealized_conversion_cast"
            && self.decoder.module[operand.value].ty == ty
            && !has(has::REGIONS)
            && self.values.get(scope.next_value) == Some(&None)
        {
            *self.next_slot(data, scope)? = Some(operand.value);
            return Ok(None);
        }
        op.results = types
            .into_iter()
            .map(|ty| self.define(Value::of_type(ty), data, scope))
            .collect::<Result<_>>()?;
        if has(has::REGIONS) {
            // The module's own region is implicit in text, and does not count.
            if scope.depth > MAX_NESTING {
                return Err(Limit::Nesting.into());
            }
            with_stack(|| self.regions(data, &mut op, scope.depth + 1))?;
        }
        Ok(Some(self.decoder.module.add_op(op)))
    }

    fn regions(&mut self, data: &mut Cursor, op: &mut Operation, depth: usize) -> Result<()> {
        let (count, is_isolated) = data.flagged()?;
        let outer_values = is_isolated.then(|| std::mem::take(&mut self.values));
        let mut section = None;
        if is_isolated && self.version() >= since::REGION_SECTIONS {
            let (OPS_SECTION, content) = data.section()? else {
                return Err(data.damaged("expected a section of ops"));
            };
            section = Some(content);
        }
        for _ in 0..count {
            op.regions.push(match &mut section {
                Some(section) => self.region(section, &op.name, depth)?,
                None => self.region(data, &op.name, depth)?,
            });
        }
        if let Some(values) = outer_values {
            self.values = values;
        }
        section.map_or(Ok(()), |section| section.expect_end("a region"))
    }
}

/// The order in which MLIR lists the uses of each value has no meaning for a program.
fn skip_use_list_orders(data: &mut Cursor, value_count: usize) -> Result<()> {
    for _ in 0..if value_count > 1 { data.count()? } else { 1 } {
        if value_count > 1 {
            data.size()?;
        }
        for _ in 0..data.flagged()?.0 {
            data.size()?;
        }
    }
    Ok(())
}
