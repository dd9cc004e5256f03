//! Decodes each attribute and type once, when it is first used.
//!
//! Entries refer to each other by index, so a small file can describe a cycle, a deep chain or a tree of enormous
//! size. All three are stopped here.

use std::sync::Arc;

use super::container::{Container, Entry};
use super::cursor::Cursor;
use super::fault::{Fault, Result};
use super::{builtin, records, sdy, vhlo};
use crate::ops::NEWEST_RELEASE;
use crate::text;
use ir::limits::{Limit, MAX_EXPANSION, MAX_NESTING, with_stack};
use ir::{
    Attribute, Bytes, Element, LocationId, Module, Name, NamedAttribute, Resource, Type, TypeId,
};

/// A leaf of the text is a few entries here: a literal has a type, which has an element type, and so on.
const MAX_HEIGHT: usize = MAX_NESTING + 8;
/// How many parts may be copied for each byte of the file, beyond a fixed allowance.
const COPIES_PER_BYTE: usize = 16;

/// The size of an entry as a tree.
#[derive(Clone, Copy, Default)]
struct Extent {
    height: usize,
    parts: usize,
}

#[derive(Clone)]
enum Slot<T> {
    Unread,
    BeingRead,
    Read(T, Extent),
}

pub(super) struct Decoder<'a> {
    pub container: &'a Container<'a>,
    pub module: &'a mut Module,
    attributes: Vec<Slot<Attribute>>,
    types: Vec<Slot<Type>>,
    type_ids: Vec<Option<TypeId>>,
    resources: Vec<Option<Arc<Resource>>>,
    /// For each entry that is being read, the extent of its parts so far.
    open: Vec<Extent>,
    copies_left: usize,
}

/// What the table of attributes and the table of types do differently.
trait Decode: Clone {
    const NOUN: &str;

    fn table<'d, 'a>(decoder: &'d mut Decoder<'a>) -> (&'a [Entry<'a>], &'d mut [Slot<Self>]);
    fn parse(module: &mut Module, text: &str) -> Result<Self>;
    /// `None` for a code that the dialect does not have.
    fn decode<'a>(
        decoder: &mut Decoder<'a>,
        dialect: &str,
        code: u64,
        data: &mut Cursor<'a>,
    ) -> Result<Option<Self>>;
    /// Held by id, so that sharing it costs nothing.
    fn is_handle(&self) -> bool;
}

impl Decode for Attribute {
    const NOUN: &str = "attribute";

    fn table<'d, 'a>(decoder: &'d mut Decoder<'a>) -> (&'a [Entry<'a>], &'d mut [Slot<Self>]) {
        (&decoder.container.attributes, &mut decoder.attributes)
    }

    fn parse(module: &mut Module, text: &str) -> Result<Self> {
        text::parse_attribute(text, module).map_err(Fault::in_text)
    }

    fn decode<'a>(
        decoder: &mut Decoder<'a>,
        dialect: &str,
        code: u64,
        data: &mut Cursor<'a>,
    ) -> Result<Option<Self>> {
        match dialect {
            "builtin" => builtin::attribute(decoder, code, data),
            "vhlo" => vhlo::attribute(decoder, code, data),
            "stablehlo" | "chlo" => records::attribute(decoder, dialect, code, data),
            "sdy" => sdy::attribute(decoder, code, data),
            _ => Ok(None),
        }
    }

    fn is_handle(&self) -> bool {
        matches!(self, Attribute::Location(_))
    }
}

impl Decode for Type {
    const NOUN: &str = "type";

    fn table<'d, 'a>(decoder: &'d mut Decoder<'a>) -> (&'a [Entry<'a>], &'d mut [Slot<Self>]) {
        (&decoder.container.types, &mut decoder.types)
    }

    fn parse(_: &mut Module, text: &str) -> Result<Self> {
        builtin::spelled(text)
    }

    fn decode<'a>(
        decoder: &mut Decoder<'a>,
        dialect: &str,
        code: u64,
        data: &mut Cursor<'a>,
    ) -> Result<Option<Self>> {
        match dialect {
            "builtin" => builtin::ty(decoder, code, data),
            "quant" => builtin::quant_type(decoder, code, data),
            "vhlo" => vhlo::ty(decoder, code, data),
            "stablehlo" if code == 0 => Ok(Some(Type::Token)),
            "stablehlo" if code == 1 => Ok(Some(Type::Future(decoder.types(data)?.into()))),
            _ => Ok(None),
        }
    }

    fn is_handle(&self) -> bool {
        false
    }
}

impl<'a> Decoder<'a> {
    pub fn new(container: &'a Container<'a>, module: &'a mut Module, file_size: usize) -> Self {
        Self {
            container,
            module,
            attributes: vec![Slot::Unread; container.attributes.len()],
            types: vec![Slot::Unread; container.types.len()],
            type_ids: vec![None; container.types.len()],
            resources: vec![None; container.resources.len()],
            open: Vec::new(),
            copies_left: file_size
                .saturating_add(MAX_EXPANSION / 4)
                .saturating_mul(COPIES_PER_BYTE),
        }
    }

    /// Accounts for a copy of something that the file holds once and may name often.
    pub fn charge(&mut self, parts: usize) -> Result<()> {
        self.copies_left = self.copies_left.checked_sub(parts).ok_or(Limit::Expansion)?;
        Ok(())
    }

    fn resolve<T: Decode>(&mut self, index: usize, from: &Cursor) -> Result<(T, Extent)> {
        let (entries, slots) = T::table(self);
        let entry = *from.look_up(entries, index, T::NOUN)?;
        let (item, extent) = match &slots[index] {
            Slot::Read(item, extent) => (item.clone(), *extent),
            Slot::BeingRead => {
                return Err(
                    from.damaged(format_args!("{} number {index} contains itself", T::NOUN))
                );
            }
            Slot::Unread => {
                slots[index] = Slot::BeingRead;
                let (item, extent) = with_stack(|| self.read_entry::<T>(entry))?;
                T::table(self).1[index] = Slot::Read(item.clone(), extent);
                (item, extent)
            }
        };
        if let Some(parent) = self.open.last_mut() {
            parent.height = parent.height.max(extent.height);
            parent.parts = parent.parts.saturating_add(extent.parts);
        }
        Ok((item, extent))
    }

    fn read_entry<T: Decode>(
        &mut self,
        Entry { dialect, is_text, mut data }: Entry<'a>,
    ) -> Result<(T, Extent)> {
        if self.open.len() > MAX_HEIGHT {
            return Err(Limit::Nesting.into());
        }
        self.open.push(Extent::default());
        let item = if is_text {
            T::parse(self.module, &String::from_utf8_lossy(data.until_nul()?))?
        } else {
            let code = data.unsigned()?;
            let item = T::decode(self, dialect, code, &mut data)?;
            item.ok_or_else(|| self.unknown(dialect, format!("{} code {code}", T::NOUN)))?
        };
        data.expect_end(if is_text { "a string" } else { "an attribute or type" })?;
        let inner = self.open.pop().unwrap_or_default();
        match () {
            _ if inner.height > MAX_HEIGHT => Err(Limit::Nesting.into()),
            _ if item.is_handle() => Ok((item, Extent { height: inner.height + 1, parts: 1 })),
            _ if inner.parts > MAX_EXPANSION => Err(Limit::Expansion.into()),
            _ => Ok((item, Extent { height: inner.height + 1, parts: inner.parts + 1 })),
        }
    }

    /// All of VHLO is known up to the newest release that we know. Other dialects promise nothing.
    pub fn unknown(&self, dialect: &str, what: String) -> Fault {
        let [major, minor] = NEWEST_RELEASE;
        if let ("vhlo", Some(release)) = (dialect, self.container.newer_release()) {
            Fault::TooNew(format!(
                "this artifact is for StableHLO version {release} and holds the {what}, which is newer than \
                 {major}.{minor}.0, the newest version that this tool knows"
            ))
        } else if dialect == "vhlo" && self.container.release.is_some() {
            Fault::Damaged(format!("VHLO has no {what}"))
        } else {
            Fault::Unsupported(format!("{what} of the `{dialect}` dialect"))
        }
    }

    pub fn attribute_at(&mut self, index: usize, from: &Cursor) -> Result<Attribute> {
        Ok(self.resolve(index, from)?.0)
    }

    pub fn attribute(&mut self, cursor: &mut Cursor) -> Result<Attribute> {
        self.attribute_at(cursor.size()?, cursor)
    }

    pub fn optional_attribute(&mut self, cursor: &mut Cursor) -> Result<Option<Attribute>> {
        let (index, is_present) = cursor.flagged()?;
        is_present.then(|| self.attribute_at(index, cursor)).transpose()
    }

    pub fn array(&mut self, cursor: &mut Cursor) -> Result<Attribute> {
        Ok(Attribute::Array(cursor.list(|cursor| self.attribute(cursor))?.into()))
    }

    pub fn dictionary(&mut self, cursor: &mut Cursor) -> Result<Attribute> {
        let mut fields = cursor
            .list(|cursor| Ok(NamedAttribute::new(self.name(cursor)?, self.attribute(cursor)?)))?;
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        if fields.windows(2).any(|pair| pair[0].name == pair[1].name) {
            return Err(cursor.damaged("a dictionary has one key twice"));
        }
        Ok(Attribute::Dictionary(fields.into()))
    }

    /// An item of the table of strings.
    pub fn string(&mut self, cursor: &mut Cursor) -> Result<Attribute> {
        let bytes = self.container.string(cursor)?;
        self.charge(bytes.len())?;
        Ok(Attribute::String(bytes.into()))
    }

    /// A string attribute, as text.
    pub fn name(&mut self, cursor: &mut Cursor) -> Result<Name> {
        let attribute = self.attribute(cursor)?;
        self.name_in(&attribute)?.ok_or_else(|| cursor.damaged("expected a string"))
    }

    pub fn name_in(&mut self, attribute: &Attribute) -> Result<Option<Name>> {
        let Attribute::String(bytes) = attribute else { return Ok(None) };
        self.charge(bytes.len() / size_of::<Attribute>())?;
        Ok(Some(String::from_utf8_lossy(bytes).into()))
    }

    /// A string becomes the symbol of that name; anything else stays as it is.
    pub fn symbol_in(&mut self, attribute: Attribute) -> Result<Attribute> {
        Ok(self.name_in(&attribute)?.map_or(attribute, |name| Attribute::Symbol([name].into())))
    }

    pub fn location(&mut self, cursor: &mut Cursor) -> Result<LocationId> {
        match self.attribute(cursor)? {
            Attribute::Location(id) => Ok(id),
            _ => Err(cursor.damaged("expected a location")),
        }
    }

    pub fn ty(&mut self, cursor: &mut Cursor) -> Result<Type> {
        Ok(self.resolve(cursor.size()?, cursor)?.0)
    }

    pub fn types(&mut self, cursor: &mut Cursor) -> Result<Vec<Type>> {
        cursor.list(|cursor| self.ty(cursor))
    }

    pub fn element(&mut self, cursor: &mut Cursor) -> Result<Element> {
        match self.ty(cursor)? {
            Type::Element(element) => Ok(element),
            Type::Opaque(text) => Ok(Element::Other(text)),
            _ => Err(cursor.damaged("expected an element type")),
        }
    }

    pub fn type_id_at(&mut self, index: usize, from: &Cursor) -> Result<TypeId> {
        if let Some(&Some(id)) = self.type_ids.get(index) {
            return Ok(id);
        }
        let (ty, extent) = self.resolve(index, from)?;
        self.charge(extent.parts)?;
        Ok(*self.type_ids[index].insert(self.module.intern(ty)?))
    }

    pub fn resource(&mut self, cursor: &mut Cursor) -> Result<Arc<Resource>> {
        let index = cursor.size()?;
        let stored = cursor.look_up(&self.container.resources, index, "resource")?;
        if let Some(resource) = &self.resources[index] {
            return Ok(resource.clone());
        }
        self.charge(stored.key.len())?;
        let bytes = stored.blob.map(|blob| Bytes::copy_of(blob).into()).unwrap_or_default();
        let resource = Resource { name: String::from_utf8_lossy(stored.key).into(), bytes };
        Ok(self.resources[index].insert(Arc::new(resource)).clone())
    }

    /// The attribute as MLIR text, for the parts of the IR that are kept so.
    pub fn spell(&mut self, attribute: &Attribute) -> Result<String> {
        if matches!(
            attribute,
            Attribute::Array(_) | Attribute::Dictionary(_) | Attribute::Location(_)
        ) {
            return Err(Fault::Unsupported(
                "a compound attribute inside a type or sharding".to_owned(),
            ));
        }
        let text = attribute.to_string();
        self.charge(text.len())?;
        Ok(text)
    }
}
