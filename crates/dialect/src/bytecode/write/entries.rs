//! Encodes attributes and types as VHLO's, and locations as MLIR's own. Each function gives an index into a table.

use ir::limits::with_stack;
use ir::{
    Attribute, Dim, Element, Elements, Encoding, Location, LocationId, Module, NamedAttribute,
    Operation, Shape, TensorType, Type,
};
use rustc_hash::FxHashMap;
use scalar::{Number, Scalar};

use super::Dialect;
use super::downgrade::zero;
use super::output::{Output, Table};
use crate::bytecode::vhlo::PLAIN_TYPES;
use crate::definition::{Flag, Holds, InVhlo, Member, Presence, enumerations, records};

pub(super) struct Entries<'m> {
    module: &'m Module,
    pub strings: Table<Vec<u8>>,
    pub attributes: Table<(Dialect, Output)>,
    pub types: Table<(Dialect, Output)>,
    locations: FxHashMap<LocationId, usize>,
}

/// An entry that is a code and some indices.
fn entry(code: u64, indices: &[usize]) -> Output {
    let mut out = Output::coded(code);
    indices.iter().for_each(|&index| out.size(index));
    out
}

/// The same, with their number in front.
fn list(code: u64, indices: &[usize]) -> Output {
    let mut out = Output::coded(code);
    out.sizes(indices);
    out
}

fn dims(dims: &[Dim]) -> Vec<i64> {
    dims.iter().map(|dim| dim.unwrap_or(i64::MIN)).collect()
}

impl<'m> Entries<'m> {
    pub fn new(module: &'m Module) -> Entries<'m> {
        let (strings, attributes, types, locations) = Default::default();
        Entries { module, strings, attributes, types, locations }
    }

    /// The dictionary and its keys are MLIR's own, and its values VHLO's.
    pub fn op_attributes(&mut self, op: &Operation, stored: &[NamedAttribute]) -> Option<usize> {
        let mut out = entry(1, &[stored.len()]);
        for NamedAttribute { name, value, .. } in stored {
            out.size(self.name(name));
            out.size(match (op.name.as_str(), name.as_str()) {
                ("stablehlo.custom_call", "api_version") => self
                    .attributes
                    .index((Dialect::Vhlo, entry(5, &[value.as_integer()? as usize]))),
                _ => self.attribute(value)?,
            });
        }
        Some(self.attributes.index((Dialect::Builtin, out)))
    }

    fn name(&mut self, name: &str) -> usize {
        let string = self.strings.index(name.into());
        self.attributes.index((Dialect::Builtin, entry(2, &[string])))
    }

    pub fn location(&mut self, id: Option<LocationId>) -> usize {
        if let Some(&known) = id.and_then(|id| self.locations.get(&id)) {
            return known;
        }
        let module = self.module;
        let out = with_stack(|| match id.map_or(&Location::Unknown, |id| &module[id]) {
            Location::Unknown => entry(15, &[]),
            &Location::CallSite { callee, caller } => {
                entry(10, &[callee, caller].map(|part| self.location(Some(part))))
            }
            Location::File { path, line, column, .. } => {
                entry(11, &[self.name(path), *line as usize, *column as usize])
            }
            Location::Fused { parts, .. } => {
                list(12, &Vec::from_iter(parts.iter().map(|&part| self.location(Some(part)))))
            }
            Location::Named { name, child } => entry(14, &[self.name(name), self.location(*child)]),
        });
        let index = self.attributes.index((Dialect::Builtin, out));
        self.locations.extend(id.map(|id| (id, index)));
        index
    }

    fn attribute(&mut self, attribute: &Attribute) -> Option<usize> {
        let out = with_stack(|| self.encode_attribute(attribute))?;
        Some(self.attributes.index((Dialect::Vhlo, out)))
    }

    fn encode_attribute(&mut self, attribute: &Attribute) -> Option<Output> {
        Some(match attribute {
            Attribute::Array(items) => {
                list(1, &items.iter().map(|it| self.attribute(it)).collect::<Option<Vec<_>>>()?)
            }
            Attribute::Unit => entry(2, &[1]),
            &Attribute::Bool(value) => entry(2, &[value.into()]),
            Attribute::Dictionary(fields) => {
                let mut out = entry(6, &[fields.len()]);
                for field in fields.iter() {
                    out.size(self.attribute(&Attribute::string(&field.name))?);
                    out.size(self.attribute(&field.value)?);
                }
                out
            }
            Attribute::Float(value, element) => self.number(8, Number::Float(value.0), element)?,
            Attribute::Integer(value, element) => {
                self.number(9, Number::Integer(*value), element)?
            }
            Attribute::String(bytes) => entry(14, &[self.strings.index(bytes.to_vec())]),
            Attribute::Symbol(_) => entry(14, &[self.strings.index(attribute.as_symbol()?.into())]),
            Attribute::Elements(elements) => self.elements(elements)?,
            &Attribute::IntegerArray(scalar, ref list) => {
                let bytes =
                    list.iter().flat_map(|it| it.to_le_bytes().into_iter().take(scalar.size()));
                let ty = TensorType::new(Shape::of_sizes(&[list.len()]), scalar);
                self.encode_attribute(&Attribute::dense(ty, &Vec::from_iter(bytes)))?
            }
            Attribute::Type(ty) => entry(17, &[self.ty(ty)?]),
            Attribute::Enum { name, value } => {
                let known = enumerations().find(|it| it.name == name)?;
                let position = known.cases.iter().position(|case| case == value)?;
                entry(known.vhlo_code?, &[known.first + position])
            }
            Attribute::Record { name, .. } => {
                let record = records().find(|it| it.name == name)?;
                let InVhlo::Code(code) = record.vhlo else { return None };
                let mut out = Output::coded(code);
                for member in record.members {
                    self.member(member, attribute.field(member.name), &mut out)?;
                }
                out
            }
            Attribute::FloatArray(..) | Attribute::Location(_) | Attribute::Opaque(_) => {
                return None;
            }
        })
    }

    fn number(&mut self, code: u64, number: Number, element: &Element) -> Option<Output> {
        let (scalar, mut bytes) = (element.storage().filter(|it| !it.is_complex())?, [0; 8]);
        scalar.write(number, &mut bytes[..scalar.size()]);
        let mut out = entry(code, &[self.element(element)?]);
        out.bits(u64::from_le_bytes(bytes), scalar.bits());
        Some(out)
    }

    fn elements(&mut self, elements: &Elements) -> Option<Output> {
        let (scalar, bytes) = (elements.ty.element.storage()?, elements.bytes()?);
        let mut out = entry(15, &[self.ty(&elements.ty.clone().into())?]);
        let packed = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
        match scalar.bits() {
            _ if elements.ty.shape.element_count() == Some(0) => out.blob(&[]),
            1 if elements.is_splat() => out.blob(&[bytes[0] * 0xFF]),
            1 => out.blob(&Vec::from_iter(bytes.chunks(8).map(packed))),
            width @ ..8 => out.blob(&Vec::from_iter(bytes.iter().map(|it| it % (1 << width)))),
            _ => out.blob(bytes),
        }
        Some(out)
    }

    fn member(
        &mut self,
        member: &Member,
        value: Option<&Attribute>,
        out: &mut Output,
    ) -> Option<()> {
        if let Presence::Optional(_, flag) = member.presence {
            match (flag, value) {
                (Flag::InIndex, Some(value)) => out.flagged(self.attribute(value)?, true),
                (Flag::InIndex, None) => out.flagged(0, false),
                (Flag::Byte, _) => out.byte(value.is_some().into()),
                (Flag::Number, _) => out.size(value.is_some().into()),
            }
            if flag == Flag::InIndex || value.is_none() {
                return Some(());
            }
        }
        let value = value.cloned().unwrap_or_else(|| zero(member));
        match member.holds {
            Holds::Integer => out.signed(value.as_integer()?),
            Holds::Integers => out.integers(value.as_integer_array()?),
            Holds::Float => out.bits(value.as_float()?.to_bits(), Scalar::F64.bits()),
            Holds::Boolean => out.byte(value.as_bool()?.into()),
            Holds::Type => out.size(self.ty(value.as_type()?)?),
            _ => out.size(self.attribute(&value)?),
        }
        Some(())
    }

    pub fn ty(&mut self, ty: &Type) -> Option<usize> {
        let out = with_stack(|| self.encode_type(ty))?;
        Some(self.types.index((Dialect::Vhlo, out)))
    }

    fn element(&mut self, element: &Element) -> Option<usize> {
        self.ty(&Type::Element(element.clone()))
    }

    fn all(&mut self, types: &[Type]) -> Option<Vec<usize>> {
        types.iter().map(|ty| self.ty(ty)).collect()
    }

    fn encode_type(&mut self, ty: &Type) -> Option<Output> {
        Some(match ty {
            Type::Element(Element::Scalar(scalar)) if scalar.is_complex() => {
                entry(1, &[self.element(&scalar.part().into())?])
            }
            Type::Function(function) => {
                let mut out = list(8, &self.all(&function.inputs)?);
                out.sizes(&self.all(&function.results)?);
                out
            }
            Type::Tensor(TensorType { shape, element, encoding }) => {
                let start = match encoding {
                    None => entry(20, &[]),
                    Some(Encoding::Bounds(bounds)) => {
                        let bounds = [("bounds", Attribute::i64_array(dims(bounds)))];
                        entry(
                            21,
                            &[self.attribute(&Attribute::record(
                                "stablehlo.type_extensions",
                                bounds,
                            ))?],
                        )
                    }
                    Some(Encoding::Opaque(_)) => return None,
                };
                self.shaped(start, shape, element)?
            }
            Type::Tuple(parts) => list(23, &self.all(parts)?),
            Type::Unranked(element) => entry(25, &[self.element(element)?]),
            Type::Buffer(buffer) if buffer.suffix.is_none() => {
                self.shaped(entry(41, &[]), &buffer.shape, &buffer.element)?
            }
            Type::Future(parts) => list(42, &self.all(parts)?),
            _ => {
                let name = ty.to_string();
                entry(PLAIN_TYPES.iter().find(|(_, known)| *known == name)?.0, &[])
            }
        })
    }

    fn shaped(&mut self, mut out: Output, shape: &Shape, element: &Element) -> Option<Output> {
        out.integers(&dims(shape));
        out.size(self.element(element)?);
        Some(out)
    }
}
