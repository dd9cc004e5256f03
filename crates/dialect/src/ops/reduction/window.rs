//! Windows that slide over a tensor, for reductions and convolutions.

use scalar::Scalar;
use spec::Rule;

use crate::definition::{AttributeKind, Field, Unset};
use crate::verify::{RawOp, Report, Reported, TensorValue};
use ir::diagnostic::{Kind, counted};
use ir::{Dim, Shape};

/// How a window moves along one dimension. Strides and dilations are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub stride: i64,
    pub padding_low: i64,
    pub padding_high: i64,
    /// How far apart the input's elements lie.
    pub base_dilation: i64,
    /// How far apart the window's elements lie.
    pub window_dilation: i64,
}

impl Slide {
    /// At how many places a window of size `window` fits in an input of size `input`.
    pub fn places(&self, input: i64, window: i64) -> i64 {
        let dilated = |size: i64, dilation: i64| match size {
            0 => 0,
            _ => i128::from(size - 1) * i128::from(dilation) + 1,
        };
        let padding = i128::from(self.padding_low) + i128::from(self.padding_high);
        let room =
            padding + dilated(input, self.base_dilation) - dilated(window, self.window_dilation);
        if room < 0 {
            return 0;
        }
        i64::try_from(room / i128::from(self.stride) + 1).unwrap_or(i64::MAX)
    }

    /// The index of the input that element `offset` of the window at `place` covers; `None` for padding and holes.
    pub fn source(&self, place: usize, offset: usize, input: usize) -> Option<usize> {
        let position = place as i128 * i128::from(self.stride) - i128::from(self.padding_low)
            + offset as i128 * i128::from(self.window_dilation);
        let (position, dilation) = (u128::try_from(position).ok()?, self.base_dilation as u128);
        let index = usize::try_from(position / dilation).ok()?;
        (position.is_multiple_of(dilation) && index < input).then_some(index)
    }

    pub(crate) fn explain(&self, input: i64, window: i64) -> String {
        let dilated =
            |factor| if factor == 1 { String::new() } else { format!(" dilated by {factor}") };
        let padded = match (self.padding_low, self.padding_high) {
            (0, 0) => String::new(),
            (low, high) => format!(" padded by [{low}, {high}]"),
        };
        format!(
            "a window of size {window}{} with stride {} has {} in size {input}{}{padded}",
            dilated(self.window_dilation),
            self.stride,
            counted(self.places(input, window) as usize, "place"),
            dilated(self.base_dilation),
        )
    }
}

/// A window over every dimension of a tensor.
#[derive(Clone, Debug)]
pub struct Window {
    pub sizes: Box<[usize]>,
    pub slides: Box<[Slide]>,
}

impl Window {
    /// From the operands of `@stablehlo.dynamic_reduce_window`: sizes, strides, base and window dilations, which are
    /// positive, and pairs of padding.
    pub fn of_lists([sizes, strides, base, dilations, padding]: [Vec<i64>; 5]) -> Window {
        let slide = |axis: usize| Slide {
            stride: strides[axis],
            padding_low: padding[2 * axis],
            padding_high: padding[2 * axis + 1],
            base_dilation: base[axis],
            window_dilation: dilations[axis],
        };
        Window {
            sizes: sizes.iter().map(|&size| size as usize).collect(),
            slides: (0..sizes.len()).map(slide).collect(),
        }
    }

    /// The number of places along each dimension.
    pub fn places(&self, input: &[Dim]) -> Shape {
        let dimensions = input.iter().zip(&self.sizes).zip(&self.slides);
        dimensions
            .map(|((input, &size), slide)| Some(slide.places((*input)?, size as i64)))
            .collect()
    }
}

pub(crate) const STRIDES: Field =
    Field::optional("window_strides", AttributeKind::I64_ARRAY).unset(Unset::Integer(1));
pub(crate) const PADDING: Field =
    Field::optional("padding", AttributeKind::ElementsOf(Scalar::I64)).unset(Unset::Integer(0));

/// An attribute with one positive number for each dimension, and its rules.
pub(crate) struct Factors {
    pub(crate) field: Field,
    pub(crate) count: &'static Rule,
    pub(crate) positive: &'static Rule,
}

pub(crate) struct SlideRules {
    pub(crate) strides: Factors,
    /// Of the input, then of the window.
    pub(crate) dilations: Option<[Factors; 2]>,
    pub(crate) padding: &'static Rule,
}

/// Reads the attributes of a window.
pub(crate) struct WindowReader<'a, 'r> {
    pub(crate) op: &'r RawOp<'a>,
    pub(crate) input: TensorValue<'a>,
    /// The number of dimensions that the window slides along.
    pub(crate) count: usize,
    /// What a fault counts as.
    pub(crate) kind: Kind,
}

impl<'a, 'r> WindowReader<'a, 'r> {
    pub(super) fn over_all_of(op: &'r RawOp<'a>, input: TensorValue<'a>) -> Self {
        Self { op, input, count: input.rank(), kind: Kind::Invalid }
    }

    pub(super) fn window(
        &self,
        report: &mut Report,
        sizes: &Factors,
        rules: &SlideRules,
    ) -> Result<Window, Reported> {
        let sizes = self.positive_list(report, sizes);
        let padding = self.padding(report, rules.padding);
        let slides = self.slides(report, rules, padding);
        Ok(Window { sizes: sizes?.iter().map(|&size| size as usize).collect(), slides: slides? })
    }

    /// `padding` has the low and the high amount of each dimension in turn.
    pub(crate) fn slides(
        &self,
        report: &mut Report,
        rules: &SlideRules,
        padding: Result<Vec<i64>, Reported>,
    ) -> Result<Box<[Slide]>, Reported> {
        let mut factors = |factors: &Factors| match self.op.integers(factors.field.name).values {
            [] => Ok(&[][..]),
            _ => self.positive_list(report, factors),
        };
        let strides = factors(&rules.strides);
        let [base, window] = match &rules.dilations {
            Some(dilations) => dilations.each_ref().map(factors),
            None => [Ok(&[][..]); 2],
        };
        let (strides, base, window, padding) = (strides?, base?, window?, padding?);
        let slide = |axis: usize| Slide {
            stride: *strides.get(axis).unwrap_or(&1),
            padding_low: padding[2 * axis],
            padding_high: padding[2 * axis + 1],
            base_dilation: *base.get(axis).unwrap_or(&1),
            window_dilation: *window.get(axis).unwrap_or(&1),
        };
        Ok((0..self.count).map(slide).collect())
    }

    pub(crate) fn padding(
        &self,
        report: &mut Report,
        rule: &'static Rule,
    ) -> Result<Vec<i64>, Reported> {
        let attribute = self.op.attribute(PADDING.name);
        let elements = attribute.value.and_then(|value| value.as_elements());
        let Some(elements) = elements.filter(|elements| *elements.ty.shape != [Some(0), Some(2)])
        else {
            return Ok(vec![0; 2 * self.count]);
        };
        self.verify_padding_shape(
            report,
            rule,
            TensorValue { ty: &elements.ty, span: attribute.span },
        )?;
        Ok(elements.integers().expect("the field admits only literals of `i64`"))
    }

    pub(crate) fn verify_padding_shape(
        &self,
        report: &mut Report,
        rule: &'static Rule,
        padding: TensorValue,
    ) -> Result<(), Reported> {
        let expected = Shape::of_sizes(&[self.count, 2]);
        if padding.shape == expected {
            return Ok(());
        }
        let message = format!("expected `padding` of shape {expected}, found {}", padding.shape);
        Err(report
            .error(rule, padding.span, message)
            .label(self.input.span, self.extent())
            .help("give a low and a high amount for each of these dimensions")
            .emit())
    }

    /// The attribute `name`, which has one entry for each dimension.
    pub(crate) fn list(
        &self,
        report: &mut Report,
        rule: &'static Rule,
        name: &str,
    ) -> Result<&'a [i64], Reported> {
        let list = self.op.integers(name);
        if list.values.len() == self.count {
            return Ok(list.values);
        }
        let message =
            format!("expected `{name}` to have length {}, found {}", self.count, list.values.len());
        Err(report
            .draft(self.kind, rule, list.span, message)
            .label(self.input.span, self.extent())
            .emit())
    }

    fn positive_list(&self, report: &mut Report, factors: &Factors) -> Result<&'a [i64], Reported> {
        let name = factors.field.name;
        let values = self.list(report, factors.count, name)?;
        let Some(value) = values.iter().find(|&&value| value <= 0) else { return Ok(values) };
        let message = format!("expected each of `{name}` to be at least 1, found {value}");
        Err(report.draft(self.kind, factors.positive, self.op.attribute(name).span, message).emit())
    }

    fn extent(&self) -> String {
        format!("the window slides along {} of this", counted(self.count, "dimension"))
    }
}

/// Says how a window gives the first size in which `found` differs from `expected`.
pub(super) fn explain_places(window: &Window, input: &Shape, found: &Shape) -> String {
    let expected = window.places(input);
    let differs = |axis: &usize| expected[*axis].zip(found[*axis]).is_some_and(|(a, b)| a != b);
    match (0..input.rank()).filter(|_| found.rank() == input.rank()).find(differs) {
        Some(axis) => {
            let (input, size) = (input[axis].unwrap_or(0), window.sizes[axis] as i64);
            format!("along dimension {axis}, {}", window.slides[axis].explain(input, size))
        }
        None => format!("the window slides over shape {input}, and keeps the rank"),
    }
}
