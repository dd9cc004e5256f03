//! Holds the operands and results of a call against what its routine expects.
//!
//! A signature has a word for each value. Its first letter is the element type: `T` the routine's own, `R` and `C`
//! the real and the complex type of that precision, `I` for `i32`. The other letters name the sizes that follow the
//! batch dimensions. A letter stands for one size throughout; `k` is the lesser of `m` and `n`, and `e` is `n - 1`.

use ir::diagnostic::counted;
use scalar::Scalar;

use crate::runtime::tensor::Layout;

pub(super) struct Sizes<'a> {
    element: Scalar,
    pub batch: &'a [usize],
    named: Vec<(u8, usize)>,
}

impl<'a> Sizes<'a> {
    /// The batch is what the first operand has before the sizes of its word.
    pub fn new(element: Scalar, operand_words: &str, first_operand: &'a [usize]) -> Self {
        let own_rank = operand_words.split(' ').next().map_or(0, |word| word.len() - 1);
        Self {
            element,
            batch: &first_operand[..first_operand.len().saturating_sub(own_rank)],
            named: Vec::new(),
        }
    }

    pub fn get(&self, letter: u8) -> Option<usize> {
        match letter {
            b'k' => Some(self.get(b'm')?.min(self.get(b'n')?)),
            b'e' => Some(self.get(b'n')?.saturating_sub(1)),
            _ => self.named.iter().find(|named| named.0 == letter).map(|named| named.1),
        }
    }

    /// `role` is "operand" or "result". An error says what was expected.
    pub fn check(&mut self, role: &str, words: &str, found: &[Layout]) -> Result<(), String> {
        let words: Vec<&[u8]> = words.split(' ').map(str::as_bytes).collect();
        if words.len() != found.len() {
            return Err(format!("{}, not {}", counted(words.len(), role), found.len()));
        }
        for (index, (word, layout)) in words.into_iter().zip(found).enumerate() {
            self.check_one(word, layout).map_err(|expected| {
                format!(
                    "{role} {index} to have {expected}, not `{}` and shape {:?}",
                    layout.scalar, layout.shape
                )
            })?;
        }
        Ok(())
    }

    fn check_one(&mut self, word: &[u8], found: &Layout) -> Result<(), String> {
        let scalar = match word[0] {
            b'I' => Scalar::I32,
            b'R' => self.element.part(),
            b'C' => self.element.complex().unwrap_or(self.element),
            _ => self.element,
        };
        let mut shape = self.batch.to_vec();
        if found.shape.len() != shape.len() + word.len() - 1 {
            return Err(format!("rank {}", shape.len() + word.len() - 1));
        }
        for (&letter, &size) in word[1..].iter().zip(&found.shape[self.batch.len()..]) {
            if self.get(letter).is_none() {
                self.named.push((letter, size));
            }
            shape.extend(self.get(letter));
        }
        if (found.scalar, &found.shape[..]) != (scalar, &shape[..]) {
            return Err(format!("`{scalar}` and shape {shape:?}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(values: &[(Scalar, &[usize])]) -> Result<(), String> {
        let layout = |&(scalar, shape)| Layout::new(scalar, shape).unwrap();
        let layouts: Vec<Layout> = values.iter().map(layout).collect();
        Sizes::new(Scalar::C64, "Tmn Rk", values[0].1).check("operand", "Tmn Rk", &layouts)
    }

    #[test]
    fn types_ranks_batches_and_sizes_must_agree() {
        let matrices: (Scalar, &[usize]) = (Scalar::C64, &[7, 4, 3]);
        assert_eq!(check(&[matrices, (Scalar::F32, &[7, 3])]), Ok(()));
        assert_eq!(check(&[matrices]).unwrap_err(), "2 operands, not 1");
        assert!(check(&[(Scalar::C64, &[4]), (Scalar::F32, &[4])]).unwrap_err().contains("rank 2"));
        for wrong in [(Scalar::F64, &[7, 3]), (Scalar::F32, &[6, 3]), (Scalar::F32, &[7, 4])] {
            let expected = check(&[matrices, (wrong.0, wrong.1)]).unwrap_err();
            assert!(expected.starts_with("operand 1 to have `f32` and shape [7, 3]"), "{expected}");
        }
    }
}
