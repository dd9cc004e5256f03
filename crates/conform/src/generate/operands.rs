//! Where the operands of a new op come from.

use std::ops::RangeInclusive;

use interpreter::Tensor;
use scalar::{Number, Scalar};

use super::dice::Dice;
use super::domain::Domain;
use super::filter::Kind;
use super::graph::Graph;
use super::proposal::{Operand, Var, valid};

/// Which of a program's data stands in it as constants, for a compiler to fold. The choice has dice of its own, so
/// that it changes nothing else.
#[derive(Clone)]
pub(super) enum Constants {
    None,
    Some { chance: usize, dice: Dice },
    All,
}

/// One element stands for all, if they are equal.
fn written(tensor: &Tensor) -> &[u8] {
    let mut elements = tensor.bytes().chunks_exact(tensor.scalar().size());
    elements.next().filter(|&first| elements.all(|it| it == first)).unwrap_or(tensor.bytes())
}

impl Graph<'_> {
    /// The subject if it has this type, else a tensor that is there already, else a new one.
    pub(super) fn operand(
        &mut self,
        scalar: Scalar,
        shape: &[usize],
        domain: Domain,
    ) -> Option<Operand> {
        let admits =
            |var: &Var| !self.palette.is_portable || domain.admits(&var.tensor, var.is_exact);
        let suits = |var: &Var| var.is(scalar, shape) && admits(var);
        if let Some(var) = self.subjects.pop_front_if(|var| var.is(scalar, shape)) {
            return suits(&var).then_some(Operand { var, domain });
        }
        (shape.iter().product::<usize>() <= self.palette.size.most_elements()).then_some(())?;
        let reuses = self.dice.percent(match self.palette.kind {
            Kind::Single => 0,
            Kind::Pattern => 12,
            Kind::Graph => 80,
        });
        let suitable: Vec<_> = self.scope.pool.iter().filter(|var| reuses && suits(var)).collect();
        let mut var = self.dice.pick(&suitable).cloned();
        if var.is_none() && self.producers > 0 && self.dice.percent(35 * self.producers) {
            var = self.produced(scalar, shape, domain);
        }
        let var = match var {
            Some(var) => var,
            None => {
                let tensor = domain.draw(&mut self.dice, scalar, shape, self.edges)?;
                let var = self.input(tensor)?.var;
                self.scope.pool.push(var.clone());
                var
            }
        };
        Some(Operand { var, domain })
    }

    /// An operand of any shape with a rank in `ranks`, and that shape.
    pub(super) fn any_operand(
        &mut self,
        scalar: Scalar,
        ranks: RangeInclusive<usize>,
        domain: Domain,
    ) -> Option<(Operand, Vec<usize>)> {
        let shape = self.shape(ranks)?;
        Some((self.operand(scalar, &shape, domain)?, shape))
    }

    /// Mostly an argument, which no compiler can fold.
    pub(super) fn input(&mut self, tensor: Tensor) -> Option<Operand> {
        let is_constant = match &mut self.constants {
            Constants::None => false,
            Constants::Some { chance, dice } => dice.percent(*chance),
            Constants::All => true,
        };
        if is_constant || self.scope.in_function {
            return self.constant(tensor);
        }
        let var = self.argument(self.main, tensor, true)?;
        self.arguments.push(var.clone());
        Some(var.into())
    }

    pub(super) fn constant(&mut self, tensor: Tensor) -> Option<Operand> {
        let value = valid(self.builder.constant(&tensor.ty(), written(&tensor)))?;
        Some(Var::new(value, tensor, true).into())
    }

    pub(super) fn sizes(&mut self, sizes: &[usize]) -> Option<Operand> {
        self.integers(&[sizes.len()], sizes.iter().map(|&size| size as i128))
    }

    pub(super) fn integers(
        &mut self,
        shape: &[usize],
        values: impl IntoIterator<Item = i128>,
    ) -> Option<Operand> {
        self.constant(Tensor::from_numbers(
            Scalar::I32,
            shape,
            values.into_iter().map(Number::Integer),
        ))
    }

    pub(super) fn index_type(&mut self) -> Scalar {
        let usable = |scalar: &&Scalar| scalar.is_integer() && scalar.bits() >= 8;
        let types: Vec<_> = self.palette.types.iter().filter(usable).copied().collect();
        let usual =
            if self.palette.without.bars_type(Scalar::I32) { Scalar::I64 } else { Scalar::I32 };
        self.dice.pick(&types).unwrap_or(usual)
    }
}
