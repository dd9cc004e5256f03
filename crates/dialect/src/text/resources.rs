//! `dense_resource<key>`, and the section at the end of a file that gives each key its bytes.

use std::sync::{Arc, OnceLock};

use grammar::Rule;
use rustc_hash::FxHashMap;
use spec::rule;

use super::tree::Node;
use super::{Parsed, Reader};
use ir::{Bytes, Name, Resource};

pub(super) type Resources = FxHashMap<Name, Arc<Resource>>;

impl<'s> Reader<'s, '_> {
    pub(super) fn resource(&mut self, key: Node<'_, 's>) -> Parsed<Arc<Resource>> {
        let entry = self.name(key).map(|name| self.resources.entry(name))?;
        let new = |name: &Name| Arc::new(Resource { name: name.clone(), bytes: OnceLock::new() });
        Ok(entry.or_insert_with_key(new).clone())
    }

    pub(super) fn file_metadata(&mut self, node: Node<'_, 's>) -> Parsed<()> {
        for section in node.children() {
            let title = section.child(0);
            match title.text() {
                "dialect_resources" => {
                    let groups = section
                        .children()
                        .skip(1)
                        .filter(|group| group.child(0).text() == "builtin");
                    for resource in groups.flat_map(|group| group.children().skip(1)) {
                        let bytes = self.blob(resource.child(1))?;
                        self.resource(resource.child(0))?.bytes.get_or_init(|| bytes);
                    }
                }
                "external_resources" => {}
                _ => {
                    let message = "expected `dialect_resources` or `external_resources`";
                    return Err(self.error(rule::syntax::resource, title.span(), message));
                }
            }
        }
        Ok(())
    }

    /// The data of a blob, whose first four bytes give its alignment.
    fn blob(&mut self, node: Node<'_, 's>) -> Parsed<Bytes> {
        let digits = node.text().strip_prefix("\"0x").filter(|_| node.rule() == Rule::quoted);
        let decoded = digits.and_then(|digits| {
            let (alignment, data) = digits.as_bytes()[..digits.len() - 1].split_at_checked(8)?;
            let alignment = u32::from_le_bytes(const_hex::decode_to_array(alignment).ok()?);
            super::literal::from_hex(data).filter(|_| alignment == 0 || alignment.is_power_of_two())
        });
        decoded.ok_or_else(|| {
            let message = "expected `\"0x\"`, four bytes of alignment that give a power of two, then the data, in hex digits";
            self.error(rule::syntax::resource, node.span(), message)
        })
    }
}
