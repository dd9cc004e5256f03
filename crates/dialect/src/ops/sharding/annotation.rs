//! The `sdy.*` attributes that any op, and the arguments and results of a function, may carry.

use spec::rule;

use super::site::{Site, attribute};
use super::{ANNOTATION, edges, factors, placement, syntax};
use crate::ops::function::function_type;
use crate::verify::{Attr, Report, Reported, Typed, typed_definition, typed_operands};
use ir::{Attribute, Type};

pub(crate) fn verify_annotations(site: Site, report: &mut Report) {
    let op = site.op();
    for named in op.attributes.iter().filter(|named| named.name.starts_with("sdy.")) {
        // The report has whatever is wrong, and no other attribute depends on this one.
        let _ = verify_attribute(site, &named.name, report);
    }
    if let Some(ty) = function_type(op) {
        verify_signature(site, "arg_attrs", &ty.inputs, report);
        verify_signature(site, "res_attrs", &ty.results, report);
    }
}

fn verify_attribute(site: Site, name: &str, report: &mut Report) -> Result<(), Reported> {
    let (module, op) = (site.module, site.op());
    let found = attribute(op, name);
    let results: Vec<Typed> =
        op.results.iter().map(|&result| typed_definition(module, result, op.span)).collect();
    match name {
        ANNOTATION => {
            placement::verify_each(site, found, name, ("result", &results), report).map(drop)
        }
        "sdy.sharding_rule" => {
            let operands: Vec<Typed> = typed_operands(module, op).collect();
            factors::verify(
                &syntax::RULE.read(found, name, report)?,
                found.span,
                &operands,
                &results,
                report,
            )
        }
        "sdy.propagation_edges" => edges::verify_propagation(
            site,
            &syntax::EDGES.read(found, name, report)?,
            found.span,
            report,
        ),
        "sdy.result_propagation_edges" | "sdy.block_arg_propagation_edges" => {
            let items = found.value.and_then(Attribute::as_array).ok_or_else(|| {
                let message =
                    format!("expected `{name}` to be a list of `#sdy.propagation_edges<...>`");
                report.error(rule::sdy::attributes, found.span, message).emit()
            })?;
            let name = format!("{name}[...]");
            items.iter().try_for_each(|item| {
                syntax::EDGES.read(Attr { value: Some(item), ..found }, &name, report).map(drop)
            })
        }
        _ => Ok(()),
    }
}

fn verify_signature(site: Site, name: &str, types: &[Type], report: &mut Report) {
    let (module, all) = (site.module, attribute(site.op(), name));
    let entry = site.op().regions.first().and_then(|&body| module.entry_block(body));
    let arguments = entry.filter(|_| name == "arg_attrs").map_or(&[][..], |entry| &entry.arguments);
    let dictionaries = all.value.and_then(Attribute::as_array).unwrap_or_default();
    for (index, (dictionary, ty)) in dictionaries.iter().zip(types).enumerate() {
        let found = Attr { value: Some(dictionary), ..all }.field(ANNOTATION);
        if found.value.is_some() {
            let span = arguments
                .get(index)
                .map(|&argument| module[argument].type_span)
                .unwrap_or_default();
            let _ = placement::verify_one(site, found, ANNOTATION, Typed { ty, span }, report);
        }
    }
}
