//! The named values in which options and attributes are passed.
#![allow(unsafe_code)]

use std::fmt;

use super::{Header, List};

/// The value of a client's option or a plugin's attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Setting {
    Text(String),
    Integer(i64),
    Integers(Vec<i64>),
    Float(f32),
    Bool(bool),
}

#[repr(C)]
pub(crate) struct NamedValue {
    header: Header,
    name: List<u8>,
    kind: i32,
    value: Payload,
    length: usize,
}

#[repr(C)]
union Payload {
    text: *const u8,
    integer: i64,
    integers: *const i64,
    float: f32,
    boolean: u8,
}

// SAFETY: it only points to bytes and integers, which nobody changes.
unsafe impl Send for NamedValue {}
// SAFETY: as for `Send`.
unsafe impl Sync for NamedValue {}

impl NamedValue {
    /// It points into both arguments.
    pub(crate) fn new(name: &str, setting: &Setting) -> NamedValue {
        let (kind, value, length) = match setting {
            Setting::Text(text) => (0, Payload { text: text.as_ptr() }, text.len()),
            &Setting::Integer(integer) => (1, Payload { integer }, 1),
            Setting::Integers(list) => (2, Payload { integers: list.as_ptr() }, list.len()),
            &Setting::Float(float) => (3, Payload { float }, 1),
            &Setting::Bool(boolean) => (4, Payload { boolean: boolean.into() }, 1),
        };
        let header = Header::of::<NamedValue>();
        NamedValue { header, name: List::text(name), kind, value, length }
    }

    /// The name and the value, unless that is of a kind which we do not know.
    ///
    /// # Safety
    /// What it points to is alive.
    pub(crate) unsafe fn read(&self) -> Option<(String, Setting)> {
        // SAFETY: `kind` says which field of the union is set, and the caller vouches for the pointers.
        unsafe {
            let setting = match self.kind {
                0 => Setting::Text(List::new(self.value.text, self.length).to_text()),
                1 => Setting::Integer(self.value.integer),
                2 => Setting::Integers(List::new(self.value.integers, self.length).get().to_vec()),
                3 => Setting::Float(self.value.float),
                4 => Setting::Bool(self.value.boolean != 0),
                _ => return None,
            };
            Some((self.name.to_text(), setting))
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::Text(text) => text.fmt(f),
            Setting::Integer(integer) => integer.fmt(f),
            Setting::Integers(list) => write!(f, "{list:?}"),
            Setting::Float(float) => float.fmt(f),
            Setting::Bool(boolean) => boolean.fmt(f),
        }
    }
}
