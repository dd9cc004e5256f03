//! `!quant.uniform<...>`, with the checks that MLIR makes of the type itself.

use std::sync::Arc;

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::tree::Node;
use super::types::{FOREIGN_FLOATS, integer_type};
use super::{Parsed, Reader};
use ir::{Element, Float, Quantized};

const MAX_STORAGE_BITS: u32 = 32;

/// What a storage type can hold.
struct Storage {
    /// `None` for a type that StableHLO does not have.
    scalar: Option<Scalar>,
    min: i64,
    max: i64,
}

impl<'s> Reader<'s, '_> {
    pub(super) fn quantized_type(&mut self, node: Node<'_, 's>) -> Parsed<Element> {
        let mut storage = self.storage(node.child(0))?;
        let range = node.find(Rule::storage_range);
        if let Some(range) = range {
            let (min, max) = (self.bounded(range.child(0))?, self.bounded(range.child(1))?);
            if min < storage.min || max > storage.max || min >= max {
                let message = format!(
                    "expected a rising range within {}:{}, found {min}:{max}",
                    storage.min, storage.max
                );
                return Err(self.error(rule::syntax::quantized_storage, range.span(), message));
            }
            (storage.min, storage.max) = (min, max);
        }
        let expressed = self.expressed(node.child(1 + usize::from(range.is_some())))?;

        let dimension =
            node.find(Rule::integer).map(|axis| self.quantization_dimension(axis)).transpose()?;
        let in_blocks = node.find(Rule::block_sizes).is_some();
        let parameters = node.children().last().unwrap_or(node);
        let is_list = parameters.rule() == Rule::scales;
        if is_list != (dimension.is_some() || in_blocks)
            || !in_blocks && parameters.find(Rule::braced).is_some()
        {
            let message =
                "expected one scale, or a quantization dimension and a list of scales in `{...}`";
            return Err(self.error(rule::syntax::quantized_scale, parameters.span(), message));
        }
        let pairs: Vec<Node> =
            if is_list { parameters.children().collect() } else { vec![parameters] };
        let pairs = pairs.into_iter().filter(|pair| pair.rule() == Rule::scale);
        let (scales, zero_points) =
            pairs.map(|pair| self.scale_and_zero_point(pair, expressed)).collect::<Parsed<_>>()?;

        Ok(match (storage.scalar, expressed) {
            (Some(scalar), Some(expressed)) if !in_blocks => {
                Element::Quantized(Arc::new(Quantized {
                    storage: scalar,
                    spelt_ui: node.child(0).text().starts_with("ui"),
                    storage_min: storage.min,
                    storage_max: storage.max,
                    expressed,
                    dimension,
                    scales,
                    zero_points,
                }))
            }
            _ => Element::Other(self.expanded(node)?),
        })
    }

    fn storage(&mut self, node: Node<'_, 's>) -> Parsed<Storage> {
        let name = node.text();
        let unsigned = name.strip_prefix('u').and_then(|bits| Some(("ui", bits.parse().ok()?)));
        if let Some((prefix, bits @ 1..=MAX_STORAGE_BITS)) = integer_type(name).or(unsigned) {
            let signed = prefix != "ui";
            let min = if signed { -(1 << (bits - 1)) } else { 0 };
            let scalar = Scalar::integer(signed, bits).filter(|_| prefix != "si");
            return Ok(Storage { scalar, min, max: min + (1 << bits) - 1 });
        }
        match Scalar::from_name(name).and_then(Scalar::float_format) {
            Some(format) if matches!(name, "f4E2M1FN" | "f8E4M3FN" | "f8E5M2") => {
                let max = format.decode(format.max_code()) as i64;
                Ok(Storage { scalar: None, min: -max, max })
            }
            _ => {
                let message = format!(
                    "expected a storage type of 1 to {MAX_STORAGE_BITS} bits such as `i8`, found `{name}`"
                );
                Err(self.error(rule::syntax::quantized_storage, node.span(), message))
            }
        }
    }

    /// `None` for a float that StableHLO does not have.
    fn expressed(&mut self, node: Node<'_, 's>) -> Parsed<Option<Scalar>> {
        let scalar = Scalar::from_name(node.text()).filter(|scalar| scalar.is_float());
        if scalar.is_none() && !FOREIGN_FLOATS.contains(&node.text()) {
            let message =
                format!("expected a float as the expressed type, found `{}`", node.text());
            return Err(self.error(rule::syntax::quantized_scale, node.span(), message));
        }
        Ok(scalar)
    }

    fn quantization_dimension(&mut self, node: Node<'_, 's>) -> Parsed<i64> {
        match self.bounded::<i32>(node)? {
            ..0 => Err(self.error(
                rule::syntax::quantized_scale,
                node.span(),
                "a quantization dimension cannot be negative",
            )),
            dimension => Ok(dimension.into()),
        }
    }

    fn scale_and_zero_point(
        &mut self,
        pair: Node<'_, 's>,
        expressed: Option<Scalar>,
    ) -> Parsed<(Float, i64)> {
        let scale = self.f64(pair.child(0))?;
        let expressed = expressed.unwrap_or(Scalar::F64);
        if let Some(format) = expressed.float_format() {
            let least =
                Some(format.decode(0)).filter(|&least| least > 0.0).unwrap_or(format.decode(1));
            let greatest = format.decode(format.max_code());
            if scale < least || scale > greatest {
                let message = format!(
                    "expected a scale that `{expressed}` can hold, from {least:.3e} to {greatest:.3e}, found {scale:e}"
                );
                return Err(self.error(
                    rule::syntax::quantized_scale,
                    pair.child(0).span(),
                    message,
                ));
            }
        }
        let zero_point =
            pair.children().nth(1).map_or(Ok(0), |zero_point| self.bounded(zero_point))?;
        Ok((Float(scale), zero_point))
    }
}
