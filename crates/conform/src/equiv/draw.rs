//! Makes up inputs of the kinds on which rewrites go wrong.

use interpreter::{Infeed, Layout, Tensor};
use ir::diagnostic::Finding;
use ir::{Shape, TensorType};
use scalar::{Number, Specials};
use spec::rule;

use super::constants::Constants;
use super::line::{Line, negated};
use super::pair::{BEFORE, Input, Pair};
use super::signature::Parameter;
use crate::Result;
use crate::generate::Dice;

/// The first inputs are plain, so that a plain fault is shown on plain numbers.
const OPENING: usize = 8;
/// A program may read its infeed until some entry says stop.
const MOST_ENTRIES: usize = 1000;
const DYNAMIC_SIZES: [usize; 12] = [0, 1, 1, 2, 2, 3, 3, 4, 5, 8, 17, 33];
/// The size of numbers once large ones have made runs too long.
const SMALL: f64 = 100.0;
/// Where integer types end, where floats lose their fractions, and where `exponential` overflows.
const POWERS_OF_TWO: [i32; 14] = [2, 3, 4, 5, 6, 7, 8, 10, 15, 16, 23, 24, 31, 32];

/// What the elements of a tensor are like.
#[derive(Clone, Copy)]
enum Style {
    Calm,
    /// A few halves or integers, so that there are ties and nothing is rounded.
    Coarse,
    /// Up to this power of two.
    Scaled(i32),
    /// Any finite value.
    Wide,
    Special,
    /// Mostly zeros.
    Sparse,
    /// Counting up, as sorted or unique indices do.
    Ascending,
    Splat(Number),
}

pub(super) struct Draw<'a> {
    pair: &'a Pair<'a>,
    source: Source<'a>,
}

/// It is an infeed too, which makes up each entry as it is asked for.
struct Source<'a> {
    dice: Dice,
    constants: &'a Constants,
    is_finite: bool,
    is_small: bool,
    /// How many inputs have been drawn, and how many entries for this one.
    inputs: usize,
    entries: usize,
    /// Tensors are alike if they start from the same dice.
    theme: Option<Dice>,
    /// What the dynamic dimensions at each position are, unless each has its own size.
    sizes: Option<Vec<usize>>,
}

impl<'a> Draw<'a> {
    pub(super) fn new(pair: &'a Pair<'a>, dice: Dice) -> Draw<'a> {
        let (constants, is_finite) = (&pair.constants, pair.search.is_finite);
        let (is_small, inputs, entries, theme, sizes) = Default::default();
        let source = Source { dice, constants, is_finite, is_small, inputs, entries, theme, sizes };
        Draw { pair, source }
    }

    pub(super) fn is_opening(&self) -> bool {
        self.source.inputs <= OPENING
    }

    pub(super) fn input(&mut self) -> Result<Input> {
        let (source, mut input) = (&mut self.source, Input::new());
        source.begin(self.pair.needs_small_numbers());
        for parameter in &self.pair.parameters {
            input.push(match parameter {
                Parameter::Fixed(tensor) => tensor.clone(),
                Parameter::Free(ty) => source.tensor(ty, &input)?,
            });
        }
        if self.pair.reads_infeed {
            let ran = self.pair.run_fed(BEFORE, &input, source, &self.pair.patient())?;
            input.extend(ran.into_iter().flat_map(|run| run.infeed));
        }
        Ok(input)
    }

    pub(super) fn special(&mut self, line: Line) -> Number {
        self.source.special(line)
    }
}

impl Infeed for Source<'_> {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        self.entries += wanted.len();
        if self.entries > MOST_ENTRIES {
            return Err(Finding::bad_data(rule::data::infeed, "the program reads on and on"));
        }
        wanted.iter().map(|ty| self.tensor(ty, &[])).collect()
    }
}

impl Source<'_> {
    fn begin(&mut self, is_small: bool) {
        (self.inputs, self.entries, self.is_small) = (self.inputs + 1, 0, is_small);
        self.theme = self.dice.percent(40).then(|| self.dice.fork());
        let kinds = if self.inputs <= OPENING { 1 } else { self.dice.size(0, 4) };
        self.sizes = (kinds > 0).then(|| (0..kinds.div_ceil(2)).map(|_| self.size()).collect());
    }

    fn size(&mut self) -> usize {
        if self.inputs <= OPENING {
            return self.dice.size(1, 4);
        }
        let named = self.dice.pick(&self.constants.sizes).filter(|&size| size <= 1024);
        let usual = self.dice.pick(&DYNAMIC_SIZES).unwrap_or(1);
        named.filter(|_| self.dice.percent(30)).unwrap_or(usual)
    }

    fn tensor(&mut self, ty: &TensorType, earlier: &[Tensor]) -> Result<Tensor> {
        let mut size = |axis: usize| {
            let shared = self.sizes.as_ref().map(|sizes| sizes[axis % sizes.len()]);
            let size = shared.unwrap_or_else(|| self.size()) as i64;
            ty.bound(axis).map_or(size, |bound| size.min(bound))
        };
        let dims = ty.shape.iter().enumerate().map(|(axis, dim)| dim.or_else(|| Some(size(axis))));
        let layout =
            Layout::of_tensor(&TensorType::new(Shape::from_iter(dims), ty.element.clone()))?;
        let line = Line::of_element(&ty.element).expect("a type with a layout has a storage");

        let mut numbers = match self.like(earlier, &layout) {
            Some(numbers) => numbers,
            None => self.numbers(line, layout.count()),
        };
        if self.inputs > OPENING && self.dice.percent(50) {
            self.sprinkle(line, &mut numbers);
        }
        let mut fitted = Vec::with_capacity(numbers.len());
        for at in 0..numbers.len() {
            let re = self.fitted(line, numbers[at]);
            fitted.push(match line.scalar.is_complex() {
                true => {
                    let im = self.dice.pick(&numbers).map_or(re, |it| self.fitted(line, it));
                    Number::Complex(re.parts().0, im.parts().0)
                }
                false => re,
            });
        }
        Ok(Tensor::from_numbers(layout.scalar, &layout.shape, fitted))
    }

    /// Sometimes the elements of another argument or of a constant, or their negatives.
    fn like(&mut self, earlier: &[Tensor], layout: &Layout) -> Option<Vec<Number>> {
        if self.inputs <= OPENING || !self.dice.percent(15) {
            return None;
        }
        let all = earlier.iter().chain(self.constants.tensors());
        let alike = all.filter(|it| it.len() == layout.count() && it.scalar() == layout.scalar);
        let (model, is_negated) = (self.dice.pick(&Vec::from_iter(alike))?, self.dice.percent(25));
        Some(model.numbers().map(|it| if is_negated { negated(it) } else { it }).collect())
    }

    fn numbers(&mut self, line: Line, count: usize) -> Vec<Number> {
        let mut choice = self.theme.clone().unwrap_or_else(|| self.dice.fork());
        let style = match choice.size(0, if self.inputs <= OPENING { 5 } else { 15 }) {
            0..=3 => Style::Calm,
            4..=6 => Style::Coarse,
            7 => Style::Scaled(choice.between(-12, 0) as i32),
            8 | 9 => Style::Scaled(choice.between(3, 16) as i32),
            10 => Style::Wide,
            11 | 12 => Style::Special,
            13 => Style::Sparse,
            14 if choice.percent(50) => Style::Ascending,
            _ => Style::Splat(self.special(line)),
        };
        let is_negative = choice.percent(35).then(|| choice.percent(50));
        let element = |at: usize| {
            let number = self.element(line, style, at);
            let position = line.position(number);
            match is_negative {
                // A zero is of neither sign.
                Some(is_negative) if position == 0 => {
                    Number::Integer(1 - 2 * i128::from(is_negative))
                }
                Some(is_negative) if is_negative != (position < 0) => negated(number),
                _ => number,
            }
        };
        (0..count).map(element).collect()
    }

    fn element(&mut self, line: Line, style: Style, at: usize) -> Number {
        let (dice, is_float) = (&mut self.dice, line.format.is_some());
        let mut integer = |most: i128| Number::Integer(dice.between(line.least.max(-most), most));
        match style {
            Style::Splat(number) => number,
            Style::Ascending => Number::Integer(at as i128),
            Style::Special => self.special(line),
            Style::Sparse if at % 5 != self.inputs % 5 => Number::Integer(0),
            Style::Coarse if is_float => Number::Float(dice.between(-5, 5) as f64 / 2.0),
            Style::Coarse => integer(line.greatest.min(2)),
            Style::Wide => line.at(dice.between(line.least, line.greatest)),
            Style::Scaled(power) if is_float => Number::Float(dice.float() * 2_f64.powi(power)),
            Style::Scaled(power) => integer(line.greatest.min(1 << power.abs())),
            Style::Calm | Style::Sparse if is_float => Number::Float(dice.float() * 2.0),
            Style::Calm | Style::Sparse => integer(line.greatest.min(8)),
        }
    }

    /// Among plain elements a special one is not drowned, nor excused by another.
    fn sprinkle(&mut self, line: Line, numbers: &mut [Number]) {
        let Some(last) = numbers.len().checked_sub(1) else { return };
        let count = if self.dice.percent(30) { last / 3 + 1 } else { self.dice.size(1, 2) };
        let mut special = self.special(line);
        for _ in 0..count {
            let anywhere = self.dice.size(0, last);
            numbers[self.dice.pick(&[0, last, anywhere, anywhere, anywhere]).unwrap_or(0)] =
                special;
            if self.dice.percent(50) {
                special = if self.dice.percent(50) { negated(special) } else { self.special(line) };
            }
        }
    }

    /// An edge of the type, a constant or a size of the programs, or a neighbour of one.
    fn special(&mut self, line: Line) -> Number {
        let named = match self.dice.size(0, 9) {
            0..=2 => self.constant(),
            3 => self.constant().zip(self.constant()).map(|it| combined(&mut self.dice, it)),
            4 | 5 if line.format.is_none() => {
                self.dice.pick(&self.constants.sizes).map(|size| Number::Integer(size as i128))
            }
            _ => None,
        };
        let number = named.unwrap_or_else(|| self.edge(line));
        let is_negated = self.dice.percent(if named.is_some() { 20 } else { 50 });
        let number = if is_negated { negated(number) } else { number };
        match self.dice.pick(&[0, 0, 0, 0, -1, 1]) {
            Some(steps @ (-1 | 1)) if number.parts().0.is_finite() => line.near(number, steps),
            _ => number,
        }
    }

    fn constant(&mut self) -> Option<Number> {
        let numbers = &self.constants.numbers;
        let which = self.dice.size(0, numbers.len().checked_sub(1)?);
        self.dice.pick(&numbers[which])
    }

    fn edge(&mut self, line: Line) -> Number {
        let power = 2_f64.powi(self.dice.pick(&POWERS_OF_TWO).unwrap_or(0));
        let (largest, normal) = (line.largest(), line.least_normal());
        let edges: &[f64] = match line.format {
            None => &[0.0, 1.0, 2.0, power, f64::INFINITY, f64::INFINITY],
            Some(_) if self.dice.percent(30) => &[f64::INFINITY, f64::NAN],
            Some(_) if self.dice.percent(30) => {
                &[largest, 4.0 * largest.sqrt(), normal, normal.sqrt()]
            }
            Some(_) => &[0.0, 0.0, 0.5, 1.0, 1.5, 2.5, power, power],
        };
        Number::Float(self.dice.pick(edges).unwrap_or(0.0))
    }

    /// The nearest value that the type and the search allow.
    fn fitted(&self, line: Line, number: Number) -> Number {
        let real = number.parts().0;
        // The spec does not say what complex arithmetic makes of infinities.
        let specials = line.format.filter(|_| !self.is_finite && !line.scalar.is_complex());
        match specials.map(|format| format.specials) {
            Some(Specials::Ieee) if real.is_infinite() && !self.is_small => number,
            Some(specials) if real.is_nan() && specials != Specials::Finite => {
                Number::Float(f64::NAN)
            }
            _ if real.is_nan() => line.at(0),
            _ if real == 0.0 && line.format.is_some_and(|it| it.is_signed()) => Number::Float(real),
            _ if (self.is_small && real.abs() > SMALL) => line.near(Number::Float(real % SMALL), 0),
            _ if line.scalar.is_complex() && real.abs() > line.largest().sqrt().sqrt() => {
                line.near(Number::Float(real.signum()), 0)
            }
            _ => line.near(number, 0),
        }
    }
}

/// What leads to one constant through an op with another.
fn combined(dice: &mut Dice, numbers: (Number, Number)) -> Number {
    let choice = dice.size(0, 3);
    match numbers {
        (Number::Integer(a), Number::Integer(b)) => {
            Number::Integer([a - b, a + b, a ^ b, a.checked_div(b).unwrap_or(a)][choice])
        }
        (a, b) => {
            let (a, b) = (a.parts().0, b.parts().0);
            Number::Float([a - b, a + b, a * b, a / b][choice])
        }
    }
}
