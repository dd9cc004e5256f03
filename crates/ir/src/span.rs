//! Places in the sources of a module.
//!
//! The sources take turns in one range of offsets, as in rustc, so eight bytes say both which source and where in it.
//! A reader counts from the start of its own text, and what it read is then moved to that source's turn.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::limits::with_stack;
use crate::{Attribute, NamedAttribute};

/// A range of bytes in one of the sources. The default is for what has no place there, as in a portable artifact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const UNKNOWN: Span = Span { start: 0, end: 0 };

    /// Readers refuse a source whose offsets would not fit.
    pub fn new(range: std::ops::Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }

    pub fn is_known(self) -> bool {
        self != Span::UNKNOWN
    }

    pub fn or(self, fallback: Span) -> Span {
        if self.is_known() { self } else { fallback }
    }

    /// Its place once its source starts at `offset`.
    #[must_use]
    pub fn moved(self, offset: u32) -> Span {
        if self.is_known() {
            Span { start: self.start + offset, end: self.end + offset }
        } else {
            self
        }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Moves the spans inside attributes.
pub(crate) struct Mover {
    offset: u32,
    /// Aliases share parts, and so must their moved forms. Each original is kept, so that its address stays its own.
    moved: FxHashMap<*const (), [Attribute; 2]>,
}

impl Mover {
    pub(crate) fn new(offset: u32) -> Mover {
        Mover { offset, moved: FxHashMap::default() }
    }

    pub(crate) fn named(&mut self, named: &NamedAttribute) -> NamedAttribute {
        let (value, span) =
            (with_stack(|| self.attribute(&named.value)), named.span.moved(self.offset));
        NamedAttribute { name: named.name.clone(), value, span }
    }

    fn attribute(&mut self, attribute: &Attribute) -> Attribute {
        let address = match attribute {
            Attribute::Array(items) if !items.is_empty() => Arc::as_ptr(items).cast(),
            _ if !attribute.fields().is_empty() => attribute.fields().as_ptr().cast(),
            _ => return attribute.clone(),
        };
        if let Some([_, moved]) = self.moved.get(&address) {
            return moved.clone();
        }
        let mut moved = attribute.clone();
        match &mut moved {
            Attribute::Array(items) => {
                *items = items.iter().map(|item| with_stack(|| self.attribute(item))).collect();
            }
            Attribute::Dictionary(fields) | Attribute::Record { fields, .. } => {
                *fields = fields.iter().map(|field| self.named(field)).collect();
            }
            _ => {}
        }
        self.moved.insert(address, [attribute.clone(), moved.clone()]);
        moved
    }
}
