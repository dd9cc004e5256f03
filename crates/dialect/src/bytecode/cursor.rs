//! The primitive encodings of MLIR bytecode, read with every bound checked.

use super::fault::{Fault, Result};

const PADDING: u8 = 0xCB;

/// A stretch of the file, consumed from its front.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The file up to the end of the stretch. Alignment and messages count from its start.
    file: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, position: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.file[self.position..]
    }

    pub fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn damaged(&self, what: impl std::fmt::Display) -> Fault {
        Fault::Damaged(format!("{what}, near byte {}", self.position))
    }

    pub fn expect_end(&self, of: &str) -> Result<()> {
        if self.is_empty() {
            Ok(())
        } else {
            Err(self.damaged(format_args!("stray bytes follow {of}")))
        }
    }

    pub fn take(&mut self, length: usize) -> Result<Self> {
        if length > self.rest().len() {
            return Err(self.damaged("the data ends too early"));
        }
        let start = self.position;
        self.position += length;
        Ok(Self { file: &self.file[..self.position], position: start })
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?.rest()[0])
    }

    pub fn boolean(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    /// The trailing zeros of the first byte count the bytes that follow it.
    pub fn unsigned(&mut self) -> Result<u64> {
        let first = self.byte()?;
        let following = first.trailing_zeros() as usize;
        let bytes = self.take(following)?.rest();
        let high = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Ok(if first == 0 { high } else { (high << 8 | u64::from(first)) >> (following + 1) })
    }

    /// Zigzag encoded.
    pub fn signed(&mut self) -> Result<i64> {
        let code = self.unsigned()?;
        Ok((code >> 1) as i64 ^ -((code & 1) as i64))
    }

    /// A number that counts or indexes something in memory.
    pub fn size(&mut self) -> Result<usize> {
        Ok(usize::try_from(self.unsigned()?).unwrap_or(usize::MAX))
    }

    /// A size whose lowest bit is a flag.
    pub fn flagged(&mut self) -> Result<(usize, bool)> {
        let code = self.size()?;
        Ok((code >> 1, code & 1 == 1))
    }

    /// The bits of an integer or float that is at most 64 bits wide.
    pub fn bits(&mut self, width: u32) -> Result<u64> {
        Ok(if width <= 8 { self.byte()?.into() } else { self.signed()? as u64 })
    }

    pub fn double(&mut self) -> Result<f64> {
        self.bits(64).map(f64::from_bits)
    }

    /// The length of a list whose items take at least a byte each.
    pub fn count(&mut self) -> Result<usize> {
        let count = self.size()?;
        if count > self.rest().len() {
            return Err(
                self.damaged(format_args!("a list of {count} items is longer than its data"))
            );
        }
        Ok(count)
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    pub fn integers(&mut self) -> Result<Vec<i64>> {
        self.list(Self::signed)
    }

    /// The item of `table` at an index that was just read; `what` names the items.
    pub fn look_up<'t, T>(&self, table: &'t [T], index: usize, what: &str) -> Result<&'t T> {
        table
            .get(index)
            .ok_or_else(|| self.damaged(format_args!("there is no {what} number {index}")))
    }

    /// Reads an index into `table`.
    pub fn entry<'t, T>(&mut self, table: &'t [T], what: &str) -> Result<&'t T> {
        let index = self.size()?;
        self.look_up(table, index, what)
    }

    pub fn blob(&mut self) -> Result<Self> {
        let length = self.size()?;
        self.take(length)
    }

    pub fn until_nul(&mut self) -> Result<&'a [u8]> {
        let length =
            memchr::memchr(0, self.rest()).ok_or_else(|| self.damaged("a string has no end"))?;
        Ok(&self.take(length + 1)?.rest()[..length])
    }

    pub fn align(&mut self, alignment: usize) -> Result<()> {
        if !alignment.is_power_of_two() {
            return Err(self.damaged(format_args!("the alignment {alignment} is no power of two")));
        }
        let padding = self.take(self.position.wrapping_neg() % alignment)?;
        if padding.rest().iter().any(|&byte| byte != PADDING) {
            return Err(padding.damaged("padding holds data"));
        }
        Ok(())
    }

    /// The id and the content of a section.
    pub fn section(&mut self) -> Result<(u8, Self)> {
        let (head, length) = (self.byte()?, self.size()?);
        if head & 0x80 != 0 {
            let alignment = self.size()?;
            self.align(alignment)?;
        }
        Ok((head & 0x7F, self.take(length)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn varints_of_every_length_are_read() {
        for following in 0..8 {
            let value = (1u64 << (7 * (following + 1))) - 2;
            let bytes = ((value << 1 | 1) << following).to_le_bytes();
            assert_eq!(Cursor::new(&bytes[..=following]).unsigned(), Ok(value));
            assert!(Cursor::new(&bytes[..following]).unsigned().is_err());
        }
        assert_eq!(
            Cursor::new(&[0, 255, 255, 255, 255, 255, 255, 255, 255]).signed(),
            Ok(i64::MIN)
        );
    }

    #[test]
    fn a_list_cannot_claim_more_items_than_bytes() {
        assert_eq!(Cursor::new(&[5, 3, 5]).integers(), Ok(vec![-1, 1]));
        assert!(Cursor::new(&[7, 3, 5]).count().is_err());
    }
}
