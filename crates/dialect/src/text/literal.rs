//! Decodes what stands inside `dense<...>` and `sparse<...>`, straight into the form in which tensors are stored.

use std::sync::Arc;

use grammar::Rule;
use scalar::{FloatFormat, Scalar, Specials};
use spec::rule;

use super::lexical::{Numeral, Signedness, skip_space};
use super::tree::{Gap, Node};
use super::types::{integer_type, named_element};
use super::{Parsed, Reader, Reported};
use ir::diagnostic::{Finding, Kind, counted};
use ir::limits::{MAX_EXPANSION, MAX_NESTING};
use ir::{Attribute, Bytes, Element, Elements, Payload, Shape, Span, TensorType, Type};

/// How the text of a real number is read.
#[derive(Clone, Copy)]
pub(super) enum NumberType {
    Integer { bits: u32, signedness: Signedness },
    Float { format: FloatFormat, bits: u32 },
}

const TF32: FloatFormat =
    FloatFormat { exponent_bits: 8, mantissa_bits: 10, bias: 127, specials: Specials::Ieee };

impl NumberType {
    pub(super) fn of(element: &Element) -> Option<NumberType> {
        let integer = |bits, signedness| Some(NumberType::Integer { bits, signedness });
        match element {
            Element::Scalar(scalar) if scalar.is_complex() => None,
            Element::Scalar(scalar) => match scalar.float_format() {
                Some(format) => Some(NumberType::Float { format, bits: scalar.bits() }),
                None if scalar.is_unsigned() => integer(scalar.bits(), Signedness::Unsigned),
                None => integer(scalar.bits(), Signedness::Signless),
            },
            Element::Index => integer(64, Signedness::Signed),
            Element::Quantized(_) => None,
            Element::Other(name) => match (&**name, integer_type(name)) {
                (_, Some(("ui", bits))) => integer(bits, Signedness::Unsigned),
                (_, Some(("si", bits))) => integer(bits, Signedness::Signed),
                (_, Some((_, bits))) => integer(bits, Signedness::Signless),
                ("tf32", _) => Some(NumberType::Float { format: TF32, bits: 19 }),
                ("f80" | "f128", _) => NumberType::of(&Scalar::F64.into()),
                _ => None,
            },
        }
    }

    pub(super) fn bits(self) -> u32 {
        let (NumberType::Integer { bits, .. } | NumberType::Float { bits, .. }) = self;
        bits
    }
}

pub(super) fn from_hex(digits: &[u8]) -> Option<Bytes> {
    let decode = |bytes: &mut [u8]| const_hex::decode_to_slice(digits, bytes);
    Bytes::try_filled(digits.len() / 2, decode).ok()
}

/// A literal's values as they are read, and the shape that its brackets give.
struct Decoder<'s> {
    /// Ends with the payload.
    text: &'s str,
    at: usize,
    /// The type of an element, or of each part of a complex one.
    part: Element,
    number: NumberType,
    is_complex: bool,
    bytes: Vec<u8>,
    /// The length of the lists at each depth, once one of them has ended.
    sizes: Vec<Option<i64>>,
    /// The depth at which elements stand, once one has been met.
    rank: Option<usize>,
}

enum Flaw {
    Gap(Gap),
    Number(Span, &'static str),
    Ragged(Span),
}

impl<'s> Decoder<'s> {
    /// `None` if the elements are not numbers.
    fn new(text: &'s str, at: usize, element: &Element) -> Option<Self> {
        let part = match element {
            Element::Scalar(scalar) => scalar.part().into(),
            Element::Other(name) => match name.strip_prefix("complex<") {
                Some(part) => named_element(part.trim_end_matches('>')),
                None => element.clone(),
            },
            _ => element.clone(),
        };
        let (number, is_complex) = (NumberType::of(&part)?, part != *element);
        Some(Decoder {
            text,
            at,
            part,
            number,
            is_complex,
            bytes: Vec::new(),
            sizes: Vec::new(),
            rank: None,
        })
    }

    fn peek(&mut self) -> Option<u8> {
        self.at = skip_space(self.text, self.at);
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8, rule: Rule) -> Result<(), Flaw> {
        if self.eat(byte) { Ok(()) } else { Err(Flaw::Gap(Gap { rule, at: self.at })) }
    }

    /// One element or one list, inside `depth` lists.
    fn item(&mut self, depth: usize) -> Result<(), Flaw> {
        let is_list = self.eat(b'[');
        let start = self.at - usize::from(is_list);
        let ragged = |decoder: &Self| Err(Flaw::Ragged(Span::new(start..decoder.at)));
        if !is_list {
            self.element()?;
            let is_deepest = *self.rank.get_or_insert(depth) == depth && self.sizes.len() == depth;
            return if is_deepest { Ok(()) } else { ragged(self) };
        }
        if depth == MAX_NESTING {
            return Err(Flaw::Gap(Gap { rule: Rule::too_deep, at: self.at }));
        }
        if self.sizes.len() == depth {
            self.sizes.push(None);
        }
        let mut length = 0;
        if !self.eat(b']') {
            while length == 0 || self.eat(b',') {
                self.item(depth + 1)?;
                length += 1;
            }
            self.expect(b']', Rule::no_comma_or_rbracket)?;
        }
        let fits = *self.sizes[depth].get_or_insert(length) == length
            && self.rank.is_none_or(|rank| depth < rank);
        if fits { Ok(()) } else { ragged(self) }
    }

    fn element(&mut self) -> Result<(), Flaw> {
        if !self.is_complex {
            return self.number();
        }
        self.expect(b'(', Rule::no_lparen)?;
        self.number()?;
        self.expect(b',', Rule::no_comma)?;
        self.number()?;
        self.expect(b')', Rule::no_rparen)
    }

    fn number(&mut self) -> Result<(), Flaw> {
        let negative = self.eat(b'-');
        let start = self.at - usize::from(negative);
        self.peek();
        let length = numeral_length(&self.text.as_bytes()[self.at..]);
        if length == 0 {
            return Err(Flaw::Gap(Gap { rule: Rule::no_number, at: self.at }));
        }
        let numeral = Numeral { negative, digits: &self.text[self.at..self.at + length] };
        self.at += length;
        let storage = self.part.storage();
        let code = match self.number {
            NumberType::Float { format, bits } => numeral.as_float(format, bits),
            NumberType::Integer { bits, signedness } => numeral
                .as_integer(bits, signedness)
                .map(|value| storage.map_or(0, |scalar| scalar.wrap(value) as u64)),
        };
        let code = code.map_err(|flaw| Flaw::Number(Span::new(start..self.at), flaw))?;
        // A copy of fixed length is much quicker than one of the element's size.
        let length = self.bytes.len() + storage.map_or(0, Scalar::size);
        self.bytes.extend_from_slice(&code.to_le_bytes());
        self.bytes.truncate(length);
        Ok(())
    }

    /// Reads a whole literal, which `end` must follow.
    fn literal(&mut self, end: Option<u8>) -> Result<Shape, Flaw> {
        self.item(0)?;
        if self.peek() != end {
            return Err(Flaw::Gap(Gap {
                rule: if end.is_some() { Rule::no_comma } else { Rule::no_rangle },
                at: self.at,
            }));
        }
        Ok(self.sizes.iter().copied().collect())
    }
}

/// The length of the grammar's `number` or `boolean` at the start of `bytes`, without a sign.
fn numeral_length(bytes: &[u8]) -> usize {
    let digits =
        |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    match bytes {
        [b'0', b'x', first, ..] if first.is_ascii_hexdigit() => {
            2 + bytes[2..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
        }
        [b't', b'r', b'u', b'e', ..] => 4,
        [b'f', b'a', b'l', b's', b'e', ..] => 5,
        _ => {
            let whole = digits(0);
            let end = if whole > 0 && bytes.get(whole) == Some(&b'.') {
                digits(whole + 1)
            } else {
                return whole;
            };
            match bytes[end..] {
                [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
                    digits(end + 2)
                }
                _ => end,
            }
        }
    }
}

impl<'s> Reader<'s, '_> {
    /// `dense<...>`, `sparse<...>` or `dense_resource<...>`, with its type.
    pub(super) fn elements(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let (inside, type_node) = (node.child(0), node.child(1));
        let Some(ty) = self.literal_type(type_node)? else {
            return Ok(Attribute::Opaque(self.expanded(node)?));
        };
        let bytes = match node.rule() {
            Rule::dense_attribute => self.dense(inside.start(), inside.end(), &ty)?,
            Rule::sparse_attribute => self.sparse(inside, &ty)?,
            _ => {
                return Ok(Attribute::Elements(Arc::new(Elements {
                    payload: Payload::Resource(self.resource(inside)?),
                    ty,
                })));
            }
        };
        let foreign = || Payload::Foreign(self.text[node.start()..=inside.end()].into());
        Ok(Attribute::Elements(Arc::new(Elements {
            payload: bytes.map_or_else(foreign, Payload::Inline),
            ty,
        })))
    }

    /// `None` for a type that may have literals, but is no tensor.
    pub(super) fn literal_type(&mut self, node: Node<'_, 's>) -> Parsed<Option<TensorType>> {
        match self.ty(node)? {
            Type::Tensor(tensor) if tensor.shape.is_static() => Ok(Some(tensor)),
            Type::Buffer(_) => Ok(None),
            Type::Opaque(text) if text.starts_with("vector") => Ok(None),
            other => {
                let message = format!(
                    "expected a tensor type of static shape for a literal, found `{other}`"
                );
                Err(self.error(rule::syntax::literal_type, node.span(), message))
            }
        }
    }

    /// The stored form of the literal `text[start..end]`, if elements of its type have one.
    fn dense(&mut self, start: usize, end: usize, ty: &TensorType) -> Parsed<Option<Bytes>> {
        let text = &self.text[..end];
        let start = skip_space(text, start);
        let (span, count) = (Span::new(start..end.max(start + 1)), ty.shape.element_count());
        if start == end {
            return match count {
                Some(0) => Ok(ty.element.storage().map(|_| Bytes::default())),
                _ => Err(self.error(
                    rule::syntax::literal_shape,
                    span,
                    format!("the literal is empty, but `{ty}` is not"),
                )),
            };
        }
        let Some(mut decoder) = Decoder::new(text, start, &ty.element) else {
            if text[start..].trim_start_matches(['[', ' ']).starts_with('"') {
                return Ok(None);
            }
            let help = "a quantized constant has a literal of its storage type, and needs the generic form";
            let message = format!("a literal cannot hold numbers of the type `{}`", ty.element);
            let diagnostic = Finding::invalid(rule::syntax::literal_type, message).at(span);
            return Err(self.report(
                diagnostic.maybe_help(ty.element.as_quantized().map(|_| help.to_owned())),
            ));
        };
        if decoder.peek() == Some(b'"') {
            return self.hex(span, ty);
        }
        let shape =
            decoder.literal(None).map_err(|flaw| self.report_flaw(flaw, start, &decoder.part))?;
        if shape.rank() > 0 && shape != ty.shape {
            let message =
                format!("the literal has the shape {shape}, but its type has {}", ty.shape);
            return Err(self.error(rule::syntax::literal_shape, span, message));
        }
        let stored = if count == Some(0) { &[] } else { &decoder.bytes[..] };
        Ok(ty.element.storage().map(|_| Bytes::copy_of(stored)))
    }

    fn hex(&mut self, span: Span, ty: &TensorType) -> Parsed<Option<Bytes>> {
        let digits = self.text[span.range()]
            .trim_end()
            .strip_prefix("\"0x")
            .and_then(|rest| rest.strip_suffix('"'));
        let Some(bytes) = digits.and_then(|digits| from_hex(digits.as_bytes())) else {
            return Err(self.error(
                rule::syntax::literal_hex,
                span,
                "expected `\"0x` and an even number of hex digits",
            ));
        };
        let Some(scalar) = ty.element.storage() else { return Ok(None) };
        let count = ty.shape.element_count();
        let wanted =
            count.and_then(|count| usize::try_from(count).ok()?.checked_mul(scalar.size()));
        // One byte is a splat, as it is to MLIR today.
        if let (Scalar::I1, Some(count @ 9..)) = (scalar, wanted)
            && bytes.len() == count.div_ceil(8)
        {
            let message =
                "these booleans are packed eight to a byte, which current MLIR no longer reads";
            let finding = Finding::new(Kind::Warning, rule::syntax::packed_booleans, message);
            self.warn(
                finding.at(span).help(
                    "export the program again, or rewrite it with `stablehlo-verify --print`",
                ),
            );
            return Ok(Some(Bytes::unpacked(&bytes, count)));
        }
        if bytes.len() != scalar.size() && Some(bytes.len()) != wanted {
            let all =
                wanted.map_or("more than can be counted".to_owned(), |wanted| wanted.to_string());
            let found = counted(bytes.len(), "byte");
            let message = format!(
                "the literal has {found}, but `{ty}` takes {all}, or {} for a splat",
                scalar.size()
            );
            return Err(self.error(rule::syntax::literal_hex, span, message));
        }
        Ok(Some(if count == Some(0) { Bytes::default() } else { bytes.normalized(scalar) }))
    }

    /// The dense form of `indices, values`, unless it is too large to spell out.
    fn sparse(&mut self, payload: Node<'_, 's>, ty: &TensorType) -> Parsed<Option<Bytes>> {
        let text = &self.text[..payload.end()];
        let mut reading =
            Decoder::new(text, payload.start(), &Scalar::I64.into()).ok_or(Reported)?;
        let Some(scalar) = ty.element.storage() else { return Ok(None) };
        if reading.peek().is_none() {
            return Ok(Some(Bytes::copy_of(&vec![0; scalar.size()])));
        }
        let shape = reading
            .literal(Some(b','))
            .map_err(|flaw| self.report_flaw(flaw, payload.start(), &reading.part))?;
        let indices: Vec<i64> =
            reading.bytes.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).collect();
        let (count, indices) = match shape[..] {
            [] => (1, indices.repeat(ty.rank())),
            [Some(count)] if ty.rank() == 1 => (count, indices),
            [Some(count), Some(rank)] if rank == ty.rank() as i64 => (count, indices),
            _ => {
                let message = format!(
                    "expected a list of indices with {} each",
                    counted(ty.rank(), "number")
                );
                return Err(self.error(rule::syntax::literal_shape, payload.span(), message));
            }
        };
        let sizes = || ty.shape.iter().flatten().copied();
        if indices.iter().zip(sizes().cycle()).any(|(index, size)| !(0..size).contains(index)) {
            return Err(self.error(
                rule::syntax::literal_shape,
                payload.span(),
                format!("an index lies outside `{ty}`"),
            ));
        }
        let values_type = TensorType::new(Shape::from_iter([Some(count)]), ty.element.clone());
        let values = self.dense(reading.at + 1, payload.end(), &values_type)?;
        let total = ty.shape.element_count().filter(|&total| total <= MAX_EXPANSION as i64);
        let (Some(values), Some(total)) = (values, total) else { return Ok(None) };

        let mut dense = vec![0; total as usize * scalar.size()];
        // Of two entries for one place the first counts, so it is written last.
        for entry in (0..count as usize).rev() {
            let index = &indices[entry * ty.rank()..][..ty.rank()];
            let place =
                index.iter().zip(sizes()).fold(0, |place, (index, size)| place * size + index)
                    as usize;
            let value = &values[entry * scalar.size() % values.len()..][..scalar.size()];
            dense[place * scalar.size()..][..scalar.size()].copy_from_slice(value);
        }
        Ok(Some(Bytes::copy_of(&dense)))
    }

    fn report_flaw(&mut self, flaw: Flaw, start: usize, element: &Element) -> Reported {
        match flaw {
            Flaw::Gap(gap) => self.report_gap(gap, start),
            Flaw::Number(span, flaw) => {
                self.bad_number(&self.text[span.range()], span, element, flaw)
            }
            Flaw::Ragged(span) => self.error(
                rule::syntax::literal_shape,
                span,
                "this has another shape than the items before it in the literal",
            ),
        }
    }
}
