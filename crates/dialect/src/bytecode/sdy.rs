//! The encodings of Shardy's attributes. The IR holds them as text, so each is spelled out here.

use super::cursor::Cursor;
use super::decoder::Decoder;
use super::fault::{Fault, Result};
use crate::ops::sharding::{Reduction, syntax};
use ir::Attribute;

/// What stands before the body of an attribute, when it is not a part of another. A `>` follows the body.
const MESH_AXIS: &str = "#sdy<mesh_axis";
const SUB_AXIS_INFO: &str = "#sdy<sub_axis_info";
const AXIS_REF: &str = "#sdy<axis_ref";
const DIMENSION_SHARDING: &str = "#sdy<dimension_sharding";
const SHARDING: &str = "#sdy.sharding<";
const DIM_MAPPING: &str = "#sdy<dim_mapping";
const TENSOR_MAPPING: &str = "#sdy<tensor_mapping";
const AXIS_REF_LIST: &str = "#sdy<axis_ref_list";
const ALL_TO_ALL_PARAM: &str = "#sdy<all_to_all_param";

pub(super) fn attribute(
    decoder: &mut Decoder,
    code: u64,
    data: &mut Cursor,
) -> Result<Option<Attribute>> {
    let mut text = Speller { decoder, data };
    let (opening, body) = match code {
        0 => ("#sdy<manual_axes", format!("{{{}}}", text.list(Speller::attribute)?)),
        1 => (MESH_AXIS, format!("{}={}", text.string()?, text.integer()?)),
        2 => {
            let (axes, devices) = (text.parts(MESH_AXIS)?, text.list(Speller::integer)?);
            ("#sdy.mesh<", format!("[{axes}]{}", unless_empty(", device_ids=[", &devices, "]")))
        }
        3 => (SUB_AXIS_INFO, format!("({}){}", text.integer()?, text.integer()?)),
        4 => (AXIS_REF, text.axis_ref()?),
        5 => (DIMENSION_SHARDING, text.dimension_sharding()?),
        6 | 15 | 17 => (SHARDING, text.sharding(code >= 15, code == 17)?),
        7 | 16 => {
            let shardings = text.list(|text| Ok(format!("<{}>", text.part(SHARDING)?)))?;
            ("#sdy.sharding_per_value<", format!("[{shardings}]"))
        }
        8 => (DIM_MAPPING, text.data.integers()?.into_iter().map(factor_name).collect()),
        9 => (TENSOR_MAPPING, format!("[{}]", text.parts(DIM_MAPPING)?)),
        10 => ("#sdy.op_sharding_rule<", text.sharding_rule()?),
        11 => (AXIS_REF_LIST, format!("{{{}}}", text.parts(AXIS_REF)?)),
        12 => ("#sdy<list_of_axis_ref_lists", format!("[{}]", text.parts(AXIS_REF_LIST)?)),
        13 => (
            ALL_TO_ALL_PARAM,
            format!("{{{}}}: {}->{}", text.parts(AXIS_REF)?, text.integer()?, text.integer()?),
        ),
        14 => ("#sdy<all_to_all_param_list", format!("[{}]", text.parts(ALL_TO_ALL_PARAM)?)),
        18 => ("#sdy<manual_axes", format!("{{{}}}", text.parts(AXIS_REF)?)),
        _ => return Ok(None),
    };
    Ok(Some(Attribute::Opaque(format!("{opening}{body}>").into())))
}

fn unless_empty(before: &str, items: &str, after: &str) -> String {
    if items.is_empty() { String::new() } else { format!("{before}{items}{after}") }
}

/// A negative index names no factor of any rule, and neither does the largest.
fn factor_name(index: i64) -> String {
    syntax::factor_name(usize::try_from(index).unwrap_or(usize::MAX))
}

struct Speller<'s, 'a, 'c> {
    decoder: &'s mut Decoder<'a>,
    data: &'s mut Cursor<'c>,
}

impl Speller<'_, '_, '_> {
    fn list(&mut self, item: impl Fn(&mut Self) -> Result<String>) -> Result<String> {
        Ok((0..self.data.count()?).map(|_| item(self)).collect::<Result<Vec<_>>>()?.join(", "))
    }

    fn integer(&mut self) -> Result<String> {
        Ok(self.data.signed()?.to_string())
    }

    fn string(&mut self) -> Result<String> {
        let string = self.decoder.string(self.data)?;
        self.decoder.spell(&string)
    }

    fn attribute(&mut self) -> Result<String> {
        let attribute = self.decoder.attribute(self.data)?;
        self.decoder.spell(&attribute)
    }

    fn body_of(&mut self, attribute: &Attribute, opening: &str) -> Result<String> {
        let text = self.decoder.spell(attribute)?;
        let body = text.strip_prefix(opening).and_then(|rest| rest.strip_suffix('>'));
        body.map(str::to_owned)
            .ok_or_else(|| self.data.damaged(format_args!("expected `{opening}...>`")))
    }

    fn part(&mut self, opening: &str) -> Result<String> {
        let attribute = self.decoder.attribute(self.data)?;
        self.body_of(&attribute, opening)
    }

    fn parts(&mut self, opening: &str) -> Result<String> {
        self.list(|text| text.part(opening))
    }

    fn axis_ref(&mut self) -> Result<String> {
        let name = self.string()?;
        Ok(match self.decoder.optional_attribute(self.data)? {
            Some(info) => format!("{name}:{}", self.body_of(&info, SUB_AXIS_INFO)?),
            None => name,
        })
    }

    fn dimension_sharding(&mut self) -> Result<String> {
        let mut axes = self.parts(AXIS_REF)?;
        if !self.data.boolean()? {
            axes = unless_empty("", &axes, ", ") + "?";
        }
        Ok(match self.data.flagged()? {
            (priority, true) => format!("{{{axes}}}p{priority}"),
            (_, false) => format!("{{{axes}}}"),
        })
    }

    fn sharding(&mut self, has_unreduced: bool, has_reduction: bool) -> Result<String> {
        let mesh = self.attribute()?;
        let mut text =
            format!("{}, [{}]", mesh.trim_start_matches("#sdy."), self.parts(DIMENSION_SHARDING)?);
        text += &unless_empty(", replicated={", &self.parts(AXIS_REF)?, "}");
        if has_unreduced {
            let axes = self.parts(AXIS_REF)?;
            let reduction = if has_reduction { self.reduction()? } else { "" };
            text += &unless_empty(&format!(", unreduced={reduction}{{"), &axes, "}");
        }
        Ok(text)
    }

    fn reduction(&mut self) -> Result<&'static str> {
        let number = self.data.signed()?;
        let name = usize::try_from(number).ok().and_then(|number| Reduction::NAMES.get(number));
        name.copied()
            .ok_or_else(|| Fault::Unsupported(format!("Shardy's reduction number {number}")))
    }

    fn sharding_rule(&mut self) -> Result<String> {
        let sizes = (0..)
            .zip(self.data.integers()?)
            .map(|(index, size)| format!("{}={size}", factor_name(index)));
        let sizes = unless_empty(" {", &sizes.collect::<Vec<_>>().join(", "), "}");
        let mut text =
            format!("({})->({}){sizes}", self.parts(TENSOR_MAPPING)?, self.parts(TENSOR_MAPPING)?);
        for kind in
            [" reduction={", " need_replication={", " permutation={", " blocked_propagation={"]
        {
            text +=
                &unless_empty(kind, &self.list(|text| text.data.signed().map(factor_name))?, "}");
        }
        Ok(if self.data.boolean()? { text + ", custom" } else { text })
    }
}
