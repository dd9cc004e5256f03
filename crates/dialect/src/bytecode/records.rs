//! The encodings of enums and records: in StableHLO's and CHLO's own bytecode, and in VHLO, which differs in little.

use scalar::Scalar;

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::Result;
use crate::definition::{
    Enumeration, Flag, Holds, InVhlo, Member, Presence, enumerations, records,
};
use ir::{Attribute, Float, Span};

/// `None` if no enum or record has this code in `dialect`.
pub(super) fn attribute(
    decoder: &mut Decoder,
    dialect: &str,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    let is_vhlo = dialect == "vhlo";
    let has_code = |name: &str, own, is_in_vhlo| match is_vhlo {
        true => is_in_vhlo,
        false => own == Some(code) && name.starts_with(dialect),
    };
    if let Some(found) =
        enumerations().find(|it| has_code(it.name, it.code, it.vhlo_code == Some(code)))
    {
        return case(found, data).map(Some);
    }
    let Some(record) =
        records().find(|it| has_code(it.name, it.code, it.vhlo == InVhlo::Code(code)))
    else {
        return Ok(None);
    };
    let value =
        |member| Ok(value(decoder, member, is_vhlo, data)?.map(|value| (value, Span::UNKNOWN)));
    Ok(Some(record.with(record.members.iter().map(value).collect::<Result<Vec<_>>>()?)))
}

fn case(enumeration: &Enumeration, data: &mut Cursor) -> Result<Attribute> {
    let case = data.size()?.checked_sub(enumeration.first).and_then(|at| enumeration.case(at));
    case.ok_or_else(|| data.damaged(format_args!("`{}` has no such case", enumeration.name)))
}

fn value(
    decoder: &mut Decoder,
    member: &Member,
    is_vhlo: bool,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    if let Presence::Optional(own, vhlo) = member.presence {
        match if is_vhlo { vhlo } else { own } {
            Flag::InIndex => return decoder.optional_attribute(data),
            Flag::Byte if !data.boolean()? => return Ok(None),
            Flag::Number if data.unsigned()? == 0 => return Ok(None),
            Flag::Byte | Flag::Number => {}
        }
    }
    Ok(Some(match member.holds {
        Holds::Integer => Attribute::i64(data.signed()?),
        Holds::Integers => Attribute::i64_array(data.integers()?),
        Holds::Float => Attribute::Float(Float(data.double()?), Scalar::F64.into()),
        Holds::Boolean => Attribute::Bool(data.boolean()?),
        Holds::Type => Attribute::Type(decoder.ty(data)?.into()),
        Holds::Text if !is_vhlo => decoder.string(data)?,
        Holds::List(_) if !is_vhlo => decoder.array(data)?,
        Holds::SymbolOr(_) if is_vhlo => {
            decoder.attribute(data).and_then(|found| decoder.symbol_in(found))?
        }
        _ => decoder.attribute(data)?,
    }))
}
