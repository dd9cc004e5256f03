//! Checks an op against its `Definition`, so that its own verifier may index freely.

use spec::{Rule, rule};

use super::{RawOp, Report, Reported, Typed};
use crate::definition::{AttributeKind, Field, Slot, describe, hidden_flaw};
use crate::{ops, suggest};
use ir::diagnostic::counted;
use ir::{Attribute, Encoding, RegionId, Type};

pub(super) fn verify(op: &RawOp, report: &mut Report) -> Result<(), Reported> {
    let definition = op.definition;
    let operand_rules = (rule::signature::operand_count, rule::signature::operand_type);
    verify_values(op, "operand", operand_rules, definition.operands, op.operands, report);
    let result_rules = (rule::signature::result_count, rule::signature::result_type);
    verify_values(op, "result", result_rules, definition.results, op.results, report);
    for field in definition.attributes {
        verify_attribute(op, field, report);
    }
    verify_regions(op, report);
    if !op.operation().successors.is_empty() {
        report
            .error(
                rule::signature::successors,
                op.span(),
                format!("`{}` cannot branch to a block", definition.name),
            )
            .emit();
    }
    report.checkpoint()
}

fn verify_values(
    op: &RawOp,
    noun: &str,
    (count_rule, type_rule): (&'static Rule, &'static Rule),
    slots: &[Slot],
    values: &[Typed],
    report: &mut Report,
) {
    let variadic = slots.iter().filter(|slot| slot.variadic).count();
    let fixed = slots.len() - variadic;
    let Some(spare) =
        values.len().checked_sub(fixed).filter(|spare| spare.is_multiple_of(variadic))
    else {
        let expected = match variadic {
            0 => counted(fixed, noun),
            1 => format!("at least {}", counted(fixed, noun)),
            _ => format!(
                "{variadic} lists of {noun}s of one length{}",
                if fixed > 0 { format!(" and {fixed} more") } else { String::new() }
            ),
        };
        let names: Vec<_> = slots
            .iter()
            .map(|slot| format!("`{}{}`", slot.name, if slot.variadic { "..." } else { "" }))
            .collect();
        report
            .error(count_rule, op.span(), format!("expected {expected}, found {}", values.len()))
            .maybe_help(
                (!names.is_empty()).then(|| {
                    format!("the {noun}s of `{}` are {}", op.short_name(), names.join(", "))
                }),
            )
            .emit();
        return;
    };
    let run = spare.checked_div(variadic).unwrap_or(0);
    let slot_of_each = slots
        .iter()
        .flat_map(|slot| std::iter::repeat_n(slot, if slot.variadic { run } else { 1 }));
    let mut reported: Option<&Type> = None;
    for (slot, value) in
        slot_of_each.zip(values).filter(|(slot, value)| !slot.class.accepts(value.ty))
    {
        // The same wrong type again, as on both sides of an `add`, is the same mistake.
        let seen = |diagnostic: &ir::diagnostic::Finding| diagnostic.span == Some(value.span);
        let repeats_operand =
            noun == "result" && op.operands.iter().take(4).any(|operand| operand.ty == value.ty);
        if reported.replace(value.ty) == Some(value.ty)
            || report.diagnostics.last().is_some_and(seen)
            || (repeats_operand && report.checkpoint().is_err())
        {
            continue;
        }
        let rule = slot
            .rule
            .or(op.definition.input_rule(slot.name).filter(|_| noun == "operand"))
            .unwrap_or(type_rule);
        report
            .error(
                rule,
                value.span,
                format!("expected `{}` to be {}, found `{}`", slot.name, slot.class, value.ty),
            )
            .maybe_help(hidden_flaw(value.ty))
            .emit();
    }
}

fn verify_attribute(op: &RawOp, field: &Field, report: &mut Report) {
    let attribute = op.attribute(field.name);
    let rule = |fallback| field.rule.or(op.definition.input_rule(field.name)).unwrap_or(fallback);
    match attribute.value {
        Some(value) if !field.kind.accepts(value) => {
            let message = format!(
                "expected `{}` to be {}, found {}",
                field.name,
                field.kind,
                describe(value)
            );
            report
                .error(rule(rule::signature::attribute_kind), attribute.span, message)
                .maybe_help(respelling(field, value))
                .emit();
        }
        None if field.required => {
            let misspelt = misspelling_of(op, field);
            let span = misspelt.map_or(op.span(), |name| op.attribute(name).span);
            let help = match misspelt {
                Some(name) => {
                    format!("there is an attribute `{name}`; did you mean `{}`?", field.name)
                }
                None => format!("add `{}`, which is {}", field.name, field.kind),
            };
            let message = format!("`{}` needs the attribute `{}`", op.short_name(), field.name);
            report.error(rule(rule::signature::missing_attribute), span, message).help(help).emit();
        }
        None => {
            if let Some(name) = misspelling_of(op, field) {
                let message = format!("`{}` ignores the attribute `{name}`", op.short_name());
                report
                    .draft(
                        ir::diagnostic::Kind::Notice,
                        rule::signature::ignored_attribute,
                        op.attribute(name).span,
                        message,
                    )
                    .help(format!("did you mean `{}`?", field.name))
                    .emit();
            }
        }
        Some(_) => {}
    }
}

/// An attribute of the op that it does not know, and that is nearly called `field`.
fn misspelling_of<'a>(op: &RawOp<'a>, field: &Field) -> Option<&'a str> {
    let is_unknown = |name: &&str| {
        !name.contains('.') && op.definition.attributes.iter().all(|known| known.name != *name)
    };
    suggest::closest(
        field.name,
        op.operation().attributes.iter().map(|named| named.name.as_str()).filter(is_unknown),
    )
}

/// Older programs, and other dialects, spell a list of integers in ways that StableHLO no longer reads.
fn respelling(field: &Field, found: &Attribute) -> Option<String> {
    let AttributeKind::IntegerArray(scalar) = field.kind else { return None };
    let values = match found {
        Attribute::Elements(elements) => elements.integers()?,
        Attribute::Array(items) => {
            items.iter().map(Attribute::as_integer).collect::<Option<_>>()?
        }
        _ => return None,
    };
    let spelt = |&value: &i64| {
        if scalar.is_boolean() { (value != 0).to_string() } else { value.to_string() }
    };
    let list: Vec<String> = values.iter().take(ir::limits::MAX_RANK).map(spelt).collect();
    Some(format!(
        "write `array<{scalar}{}{}>`",
        if list.is_empty() { "" } else { ": " },
        list.join(", ")
    ))
}

fn verify_regions(op: &RawOp, report: &mut Report) {
    let (definition, regions) = (op.definition, &op.operation().regions);
    let named = definition.regions.len();
    if !(regions.len() == named || definition.variadic_regions && regions.len() + 1 >= named) {
        let message = format!("expected {}, found {}", counted(named, "region"), regions.len());
        report.error(rule::signature::region_count, op.span(), message).emit();
    } else if !definition.free_regions {
        for (index, &region) in regions.iter().enumerate() {
            verify_region(op, definition.regions[index.min(named - 1)], region, report);
        }
    }
}

fn verify_region(op: &RawOp, name: &str, id: RegionId, report: &mut Report) {
    let (module, wanted) = (op.module, op.definition.terminated_by);
    let span = module[id].span.or(op.span());
    let [block] = module[id].blocks[..] else {
        let message =
            format!("expected `{name}` to have one block, found {}", module[id].blocks.len());
        let rule = op.definition.input_rule(name).unwrap_or(rule::signature::block_count);
        report.error(rule, span, message).emit();
        return;
    };
    let last = module[block].ops.last().map(|&last| &module[last]);
    let ends_well = last.is_some_and(|last| match wanted {
        Some(wanted) => last.name == wanted,
        None => ops::definition(&last.name).is_none_or(|definition| definition.is_terminator),
    });
    if !ends_well {
        let found = last.map_or("nothing".to_owned(), |last| format!("`{}`", last.name));
        let message = format!(
            "expected `{name}` to end with `{}`, found {found}",
            wanted.unwrap_or("stablehlo.return")
        );
        report
            .error(rule::structure::terminator, last.map_or(span, |last| last.span), message)
            .emit();
    }
}

/// Bounds that do not fit their tensor, wherever the type stands.
pub(super) fn verify_bounds(value: Typed, report: &mut Report) {
    for tensor in value.ty.leaves().filter_map(Type::as_tensor) {
        let Some(Encoding::Bounds(bounds)) = &tensor.encoding else { continue };
        let bounded_static = tensor
            .shape
            .iter()
            .zip(bounds.iter())
            .position(|(size, bound)| size.is_some() && bound.is_some());
        let message = match bounded_static {
            _ if bounds.len() != tensor.rank() => format!(
                "expected {}, one for each dimension, found {}",
                counted(tensor.rank(), "bound"),
                bounds.len()
            ),
            Some(axis) => format!("dimension {axis} has a static size, so its bound must be `?`"),
            None => continue,
        };
        report.error(rule::structure::bounds, value.span, message).emit();
    }
}
