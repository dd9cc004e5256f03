//! Manual computations as XLA spells them without Shardy's ops: a call between two custom calls, with the shardings
//! in strings.

use rustc_hash::FxHashMap;

use super::{IN_SHARDINGS, MANUAL_AXES, MANUAL_COMPUTATION, MESH, OUT_SHARDINGS, RETURN};
use crate::text::parse_attribute;
use crate::verify::{Options, VerifiedModule, verify};
use ir::{Attribute, Block, BlockId, Module, NamedAttribute, OpId, Operation, Region};

const TO_SHARDS: &str = "xla.sdy.GlobalToLocalShape";
const TO_WHOLES: &str = "xla.sdy.LocalToGlobalShape";

/// The module with an `sdy.manual_computation` around each such call, in which all ops and values keep their ids.
/// `None` if it has no such call, or the result would not be valid.
pub fn with_manual_computations(original: &VerifiedModule) -> Option<VerifiedModule> {
    let root = original.root();
    let (mut calls, mut closers) = (Vec::new(), FxHashMap::default());
    for id in original.walk(root) {
        if original[id].name == "func.call" {
            calls.push(id);
        } else if is_custom_call(&original[id], TO_WHOLES) {
            closers.extend(source(original, id).map(|call| (call, id)));
        }
    }
    let bracketed = |call| {
        let opener = source(original, call).filter(|&id| is_custom_call(&original[id], TO_SHARDS));
        let closer = closers.get(&call).copied();
        let is_whole = opener.is_some() != original[call].operands.is_empty()
            && closer.is_some() != original[call].results.is_empty();
        (is_whole && opener.or(closer).is_some()).then_some(Bracketed { opener, call, closer })
    };
    let found: Vec<Bracketed> = calls.into_iter().filter_map(bracketed).collect();
    if found.is_empty() {
        return None;
    }
    let mut module = Module::clone(original);
    // What stands in the place of each op that goes.
    let mut replacements = FxHashMap::default();
    for bracketed in &found {
        replacements.extend(
            [bracketed.opener, bracketed.closer].into_iter().flatten().map(|id| (id, None)),
        );
        replacements.insert(bracketed.call, Some(bracketed.wrap(&mut module)?));
    }
    let regions = original.walk(root).flat_map(|id| &original[id].regions);
    for &block in regions.flat_map(|&region| &original[region].blocks) {
        let ops =
            original[block].ops.iter().filter_map(|id| *replacements.get(id).unwrap_or(&Some(*id)));
        module[block].ops = ops.collect();
    }
    for id in original.walk(root).filter(|&id| original[id].name == "builtin.module") {
        declare_meshes(&mut module, id, original[original[id].regions[0]].blocks[0])?;
    }
    verify(module, root, Options { allow_unregistered: true }, &mut Vec::new()).ok()
}

struct Bracketed {
    /// A call without operands has none, and one without results no `closer`.
    opener: Option<OpId>,
    call: OpId,
    closer: Option<OpId>,
}

impl Bracketed {
    fn wrap(&self, module: &mut Module) -> Option<OpId> {
        let [opener, call, closer] = [self.opener, Some(self.call), self.closer]
            .map(|id| id.map(|id| module[id].clone()).unwrap_or_default());
        let setting = |name: &'static str, absent: Option<&str>| {
            let text = [&opener, &closer, &call]
                .into_iter()
                .find_map(|op| frontend_attribute(op, name))
                .or(absent)?;
            Some(NamedAttribute::new(name, Attribute::Opaque(text.into())))
        };
        let no_shardings = Some("#sdy.sharding_per_value<[]>");
        let attributes = vec![
            setting(IN_SHARDINGS.name, no_shardings)?,
            setting(OUT_SHARDINGS.name, no_shardings)?,
            setting(MANUAL_AXES.name, None)?,
        ];
        let end = module.add_op(Operation {
            name: RETURN.into(),
            operands: closer.operands,
            ..Operation::default()
        });
        let block = module
            .add_block(Block { arguments: opener.results.to_vec(), ops: vec![self.call, end] });
        let body =
            module.add_region(Region { blocks: [block].into_iter().collect(), span: call.span });
        Some(module.add_op(Operation {
            name: MANUAL_COMPUTATION.into(),
            operands: opener.operands,
            results: closer.results,
            attributes,
            regions: [body].into_iter().collect(),
            ..call
        }))
    }
}

/// Adds an `sdy.mesh` for each mesh that the module lists in a string and does not declare.
fn declare_meshes(module: &mut Module, owner: OpId, body: BlockId) -> Option<()> {
    let Some(text) = frontend_attribute(&module[owner], "meshes") else { return Some(()) };
    for mesh in parse_attribute(text, &mut Module::default()).ok()?.fields() {
        if module.children(owner).all(|child| module[child].symbol_name() != Some(&mesh.name)) {
            let attributes = vec![
                NamedAttribute::new("sym_name", Attribute::string(&mesh.name)),
                NamedAttribute::new(MESH.name, mesh.value.clone()),
            ];
            let id = module.add_op(Operation {
                name: "sdy.mesh".into(),
                attributes,
                ..Operation::default()
            });
            module[body].ops.push(id);
        }
    }
    Some(())
}

fn is_custom_call(op: &Operation, target: &str) -> bool {
    op.name == "stablehlo.custom_call"
        && op.attribute("call_target_name").and_then(Attribute::as_str) == Some(target)
}

fn frontend_attribute<'a>(op: &'a Operation, name: &str) -> Option<&'a str> {
    op.attribute("mhlo.frontend_attributes")?.field(&format!("xla.sdy.{name}"))?.as_str()
}

/// The op beside `user` whose results are exactly its operands.
fn source(module: &VerifiedModule, user: OpId) -> Option<OpId> {
    let source = module.definer(module[user].operands.first()?.value)?;
    let is_exact = module[user].operand_values().eq(module[source].results.iter().copied());
    (is_exact && module.parent(source) == module.parent(user)).then_some(source)
}
