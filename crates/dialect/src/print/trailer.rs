//! What printed text defines outside its ops: the aliases of locations, and the bytes of resources.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::Quoted;
use ir::display::{list, location_alias, word};
use ir::{Attribute, Bytes, Location, LocationId, Module, OpId, Payload};

/// The four bytes before a blob: an alignment of 8, which suits every element type.
const ALIGNMENT: &str = "08000000";

enum Visit<'m> {
    Attribute(&'m Attribute),
    Location(LocationId),
    /// All that the location refers to has been defined.
    Define(LocationId),
}

#[derive(Default)]
struct Trailer<'m> {
    seen: FxHashSet<LocationId>,
    aliases: String,
    /// Only a location after an op may come before its definition.
    aliases_go_first: bool,
    blobs: BTreeMap<&'m str, &'m Bytes>,
}

/// The whole text of a program, given that of its ops.
pub(super) fn around(mut body: String, module: &Module, root: OpId) -> String {
    let mut trailer = Trailer::default();
    for op in module.walk(root).map(|op| &module[op]) {
        let blocks = op.regions.iter().flat_map(|&region| &module[region].blocks);
        let arguments = blocks.flat_map(|&block| &module[block].arguments);
        let locations =
            arguments.filter_map(|&argument| module[argument].location).chain(op.location);
        let attributes = op.attributes.iter().map(|named| Visit::Attribute(&named.value));
        trailer.visit(module, locations.map(Visit::Location).chain(attributes).collect());
    }
    body.insert_str(if trailer.aliases_go_first { 0 } else { body.len() }, &trailer.aliases);
    if !trailer.blobs.is_empty() {
        let blob = |(name, bytes)| {
            format!("      {}: \"0x{ALIGNMENT}{}\"", word(name), const_hex::encode_upper(bytes))
        };
        let blobs = trailer.blobs.into_iter().map(blob).collect::<Vec<_>>().join(",\n");
        body += &format!(
            "\n{{-#\n  dialect_resources: {{\n    builtin: {{\n{blobs}\n    }}\n  }}\n#-}}\n"
        );
    }
    body
}

impl<'m> Trailer<'m> {
    /// A chain of locations can be far longer than any stack, so this does not recurse.
    fn visit(&mut self, module: &'m Module, mut visits: Vec<Visit<'m>>) {
        while let Some(visit) = visits.pop() {
            match visit {
                Visit::Attribute(Attribute::Location(id)) => {
                    self.aliases_go_first = true;
                    visits.push(Visit::Location(*id));
                }
                Visit::Attribute(Attribute::Elements(elements)) => {
                    if let Payload::Resource(resource) = &elements.payload {
                        self.blobs.extend(
                            resource.bytes.get().map(|bytes| (resource.name.as_str(), bytes)),
                        );
                    }
                }
                Visit::Attribute(attribute) => {
                    let fields = attribute.fields().iter().map(|field| &field.value);
                    visits.extend(
                        attribute
                            .as_array()
                            .unwrap_or_default()
                            .iter()
                            .chain(fields)
                            .map(Visit::Attribute),
                    );
                }
                Visit::Location(id) if self.seen.insert(id) => {
                    visits.push(Visit::Define(id));
                    match &module[id] {
                        Location::Named { child, .. } => visits.extend(child.map(Visit::Location)),
                        Location::CallSite { callee, caller } => {
                            visits.extend([*callee, *caller].map(Visit::Location))
                        }
                        Location::Fused { metadata, parts } => {
                            visits.extend(
                                parts
                                    .iter()
                                    .copied()
                                    .map(Visit::Location)
                                    .chain(metadata.iter().map(Visit::Attribute)),
                            );
                        }
                        Location::Unknown | Location::File { .. } => {}
                    }
                }
                Visit::Location(_) => {}
                Visit::Define(id) => {
                    let definition = fmt::from_fn(|f| write_location(f, &module[id]));
                    self.aliases += &format!("{} = loc({definition})\n", location_alias(id));
                }
            }
        }
    }
}

fn write_location(out: &mut dyn Write, location: &Location) -> fmt::Result {
    match location {
        Location::Unknown => out.write_str("unknown"),
        Location::File { path, line, column, end } => {
            write!(out, "{}:{line}:{column}", Quoted(path.as_bytes()))?;
            end.map_or(Ok(()), |(line, column)| write!(out, " to {line}:{column}"))
        }
        Location::Named { name, child } => {
            write!(out, "{}", Quoted(name.as_bytes()))?;
            child.map_or(Ok(()), |child| write!(out, "({})", location_alias(child)))
        }
        Location::CallSite { callee, caller } => {
            write!(out, "callsite({} at {})", location_alias(*callee), location_alias(*caller))
        }
        Location::Fused { metadata, parts } => {
            out.write_str("fused")?;
            metadata.iter().try_for_each(|metadata| write!(out, "<{metadata}>"))?;
            write!(out, "[{}]", list(parts.iter().map(|&part| location_alias(part))))
        }
    }
}
