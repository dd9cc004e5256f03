//! The primitive encodings that `Cursor` reads, and tables that hold each item once.

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Output(pub(super) Vec<u8>);

impl Output {
    /// An attribute or a type starts with the code of its kind.
    pub fn coded(code: u64) -> Output {
        let mut output = Output::default();
        output.unsigned(code);
        output
    }

    pub fn byte(&mut self, byte: u8) {
        self.0.push(byte);
    }

    pub fn raw(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn unsigned(&mut self, value: u64) {
        match (value | 1).ilog2() as usize / 7 {
            following @ ..8 => {
                self.raw(&((value << 1 | 1) << following).to_le_bytes()[..=following])
            }
            _ => {
                self.byte(0);
                self.raw(&value.to_le_bytes());
            }
        }
    }

    pub fn signed(&mut self, value: i64) {
        self.unsigned((value << 1 ^ value >> 63) as u64);
    }

    pub fn size(&mut self, size: usize) {
        self.unsigned(size as u64);
    }

    pub fn flagged(&mut self, size: usize, flag: bool) {
        self.size(size << 1 | usize::from(flag));
    }

    /// The low `width` bits of an integer or a float.
    pub fn bits(&mut self, bits: u64, width: u32) {
        let bits = bits & u64::MAX >> (64 - width);
        if width <= 8 { self.byte(bits as u8) } else { self.signed(bits as i64) }
    }

    pub fn sizes(&mut self, sizes: &[usize]) {
        self.size(sizes.len());
        sizes.iter().for_each(|&size| self.size(size));
    }

    pub fn integers(&mut self, integers: &[i64]) {
        self.size(integers.len());
        integers.iter().for_each(|&integer| self.signed(integer));
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.raw(bytes);
    }
}

pub(super) struct Table<T> {
    items: Vec<T>,
    indices: FxHashMap<T, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Table<T> {
        Table { items: Vec::new(), indices: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Table<T> {
    pub fn index(&mut self, item: T) -> usize {
        *self.indices.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}
