//! The dimension numbers and the window of a convolution.

use grammar::Rule;
use scalar::Scalar;
use spec::rule;
use std::sync::Arc;

use super::operation::PartialOp;
use super::records;
use super::tree::Node;
use super::{Parsed, Reader};
use ir::diagnostic::counted;
use ir::{Attribute, Bytes, Element, Elements, Payload, Shape, TensorType};

const WINDOW_KEYS: [&str; 5] = ["stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"];
const WINDOW_ATTRIBUTES: [&str; 5] =
    ["window_strides", "padding", "lhs_dilation", "rhs_dilation", "window_reversal"];

impl<'s> Reader<'s, '_> {
    /// `[b, 0, f]x[0, i, o]->[b, 0, f]`
    pub(super) fn conv_layouts(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let mut values = Vec::with_capacity(9);
        for (layout, letters) in node.children().zip(ir::display::CONV_LETTERS) {
            values.extend(self.conv_layout(layout, letters)?.map(|value| (value, layout.span())));
        }
        Ok(records::named("stablehlo.conv")?.with(values.into_iter().map(Some)))
    }

    /// The positions of the two letters, and the list of those of the spatial dimensions.
    fn conv_layout(&mut self, layout: Node<'_, 's>, letters: [&str; 2]) -> Parsed<[Attribute; 3]> {
        let spatial = layout.children().filter(|axis| axis.rule() == Rule::integer).count();
        let mut positions = vec![None; 2 + spatial];
        for (position, axis) in (0..).zip(layout.children()) {
            let slot = match axis.rule() {
                Rule::word => self.choice(axis, &letters, rule::syntax::convolution_layout)?,
                _ => match usize::try_from(self.bounded::<i64>(axis)?) {
                    Ok(number) if number < spatial => 2 + number,
                    _ => {
                        let (count, found) = (counted(spatial, "spatial dimension"), axis.text());
                        let message = format!(
                            "spatial dimensions are numbered from 0, and this list has {count}, so the last is {}, not {found}",
                            spatial - 1
                        );
                        return Err(self.error(
                            rule::syntax::convolution_layout,
                            axis.span(),
                            message,
                        ));
                    }
                },
            };
            if positions[slot].replace(position).is_some() {
                return Err(self.error(
                    rule::syntax::convolution_layout,
                    axis.span(),
                    format!("`{}` is given twice", axis.text()),
                ));
            }
        }
        match positions[..] {
            [Some(first), Some(second), ref spatial @ ..] => Ok([
                Attribute::i64(first),
                Attribute::i64(second),
                Attribute::i64_array(Vec::from_iter(spatial.iter().flatten().copied())),
            ]),
            _ => {
                let missing = letters[usize::from(positions[0].is_some())];
                Err(self.error(
                    rule::syntax::convolution_layout,
                    layout.span(),
                    format!("this layout lacks `{missing}`"),
                ))
            }
        }
    }

    /// One of `stride = [...]`, `pad = [[...]]` and their kin.
    pub(super) fn window_field(
        &mut self,
        partial: &mut PartialOp<'s>,
        field: Node<'_, 's>,
    ) -> Parsed<()> {
        let (key, list) = (field.child(0), field.child(1));
        let name =
            WINDOW_ATTRIBUTES[self.choice(key, &WINDOW_KEYS, rule::syntax::convolution_window)?];
        if partial.op.attribute(name).is_some() {
            return Err(self.error(
                rule::syntax::convolution_window,
                key.span(),
                format!("`{}` is given twice", key.text()),
            ));
        }
        let value = match key.text() {
            "pad" => self.padding(list)?,
            "reverse" => Attribute::IntegerArray(
                Scalar::I1,
                self.integers(list)?.into_iter().map(|flag| i64::from(flag != 0)).collect(),
            ),
            _ => Attribute::i64_array(self.integers(list)?),
        };
        partial.set(name, value, list.span());
        Ok(())
    }

    fn padding(&mut self, pairs: Node<'_, 's>) -> Parsed<Attribute> {
        let mut values = Vec::new();
        for pair in pairs.children() {
            let edges = self.integers(pair)?;
            if edges.len() != 2 {
                let message =
                    format!("expected `[low, high]`, found {}", counted(edges.len(), "number"));
                return Err(self.error(rule::syntax::convolution_window, pair.span(), message));
            }
            values.extend(edges);
        }
        Ok(integer_literal(&[values.len() / 2, 2], Scalar::I64.into(), &values))
    }
}

pub(super) fn integer_literal(sizes: &[usize], element: Element, values: &[i64]) -> Attribute {
    let payload = Payload::Inline(Bytes::copy_of(bytemuck::cast_slice(values)));
    Attribute::Elements(Arc::new(Elements {
        ty: TensorType::new(Shape::of_sizes(sizes), element),
        payload,
    }))
}
