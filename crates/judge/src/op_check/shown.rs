//! The program that returns the values of one batch, and what the back end gave for it.

use std::collections::hash_map::Entry;
use std::ops::Range;

use dialect::build::NewOp;
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::rewrite::{Passage, Rewriter};
use dialect::verify::VerifiedModule;
use interpreter::{Result, Tensor};
use ir::{OpId, RegionId, Shape, TensorType, ValueId};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Site, path_of};
use super::plan::{Batch, Plan};
use super::{Backend, Results};

/// One result of that program.
struct Output {
    position: usize,
    ty: TensorType,
    /// The trips that its leading dimensions stand for.
    trips: Vec<Range<usize>>,
    /// A stack, once it has been read.
    kept: Option<Tensor>,
}

pub(super) struct Shown {
    results: Results,
    outputs: FxHashMap<Site, Output>,
    /// For each branch and loop body, a value that is 1 if the back end has been there.
    markers: FxHashMap<RegionId, ValueId>,
}

impl Shown {
    pub(super) fn by(
        backend: &mut Backend,
        (module, entry): (&VerifiedModule, OpId),
        plan: &Plan,
        batch: &Batch,
    ) -> Result<Shown> {
        let (mut rewriter, mut sites) = (Rewriter::new(module), batch.sites.clone());
        let mut markers = FxHashMap::default();
        for &(region, path) in &batch.regions {
            if let Entry::Vacant(marker) = markers.entry(region) {
                let first = first_op(module, region);
                marker.insert(rewriter.before(first, |builder| builder.integer(1))?);
            }
            sites.insert((markers[&region], path));
        }
        let mut wanted = Vec::from_iter(sites.iter().map(|&(value, _)| value));
        wanted.sort_unstable();
        wanted.dedup();
        let mut originals = FxHashMap::default();
        for value in wanted {
            let stand_in = match plan.shapes.get(&value) {
                None => value,
                Some(Some(sizes)) => with_static_shape(&mut rewriter, module, value, sizes)?,
                Some(None) => continue,
            };
            originals.insert(stand_in, value);
        }

        let body = module[entry].regions[0];
        let mut returned = rewriter.returned_by(body);
        let leaves = returned.iter().flat_map(|&value| module.type_of(value).leaves());
        let first_position = leaves.filter(|leaf| leaf.element().is_some()).count();
        rewriter.remove_attribute(entry, "res_attrs");
        let trips = |op| batch.trips.get(&op).cloned().unwrap_or_default();
        let exposed = rewriter.expose(entry, originals.keys().copied(), &trips)?;

        // A function that many ops call gives its values for each of them, and most belong to other batches.
        let mut outputs = FxHashMap::default();
        let added = rewriter.returned_by(body).split_off(returned.len());
        for (exposed, value) in exposed.iter().zip(added) {
            let site = (originals[&exposed.value], path_of(&exposed.path));
            if let Some(ty) = rewriter.type_of(value).as_tensor().filter(|_| sites.contains(&site))
            {
                let trips = exposed.path.iter().filter_map(|passage| match passage {
                    Passage::Loop(_, trips) => Some(trips.clone()),
                    _ => None,
                });
                let position = first_position + outputs.len();
                let output =
                    Output { position, ty: ty.clone(), trips: trips.collect(), kept: None };
                outputs.insert(site, output);
                returned.push(value);
            }
        }
        let terminator = rewriter.children(entry).next_back().expect("a body has a terminator");
        rewriter.set_operands(terminator, &returned);
        rewriter.update_signature(entry);
        call_grown_composites(&mut rewriter, module)?;
        Ok(Shown { results: backend(&rewriter.finish()?)?, outputs, markers })
    }

    /// The back end has taken the branch, or made the trip, that our run is in.
    pub(super) fn has_reached(&mut self, cursor: &Cursor) -> Result<bool> {
        let Some(frame) = cursor.conditional().next_back() else { return Ok(true) };
        let Some(&marker) = self.markers.get(&frame.region) else { return Ok(false) };
        Ok(self.get((marker, frame.path), cursor)?.is_some_and(|marker| marker.integer(0) == 1))
    }

    pub(super) fn get(&mut self, site: Site, cursor: &Cursor) -> Result<Option<Tensor>> {
        let Some(output) = self.outputs.get_mut(&site) else { return Ok(None) };
        if output.trips.is_empty() {
            return (self.results)(output.position, &output.ty).map(Some);
        }
        let mut row = 0;
        for (trips, (_, trip)) in output.trips.iter().zip(cursor.trips()) {
            if !trips.contains(&trip) {
                return Ok(None);
            }
            row = row * trips.len() + trip - trips.start;
        }
        let stack = match &mut output.kept {
            Some(stack) => stack,
            none => none.insert((self.results)(output.position, &output.ty)?),
        };
        let shape = &stack.shape()[output.trips.len()..];
        let size = shape.iter().product::<usize>() * stack.scalar().size();
        Ok(Some(Tensor::from_bytes(stack.scalar(), shape, &stack.bytes()[row * size..][..size])))
    }
}

/// A back end that knows a composite by its name would not expect further results.
fn call_grown_composites(rewriter: &mut Rewriter, module: &VerifiedModule) -> Result<()> {
    for op in module.walk(module.root()) {
        if let Op::Control(ControlOp::Composite { decomposition }) = *module.op(op)
            && rewriter[op].results.len() > module[op].results.len()
        {
            let callee = module[decomposition].symbol_name().unwrap_or_default();
            let call = NewOp::call(callee, rewriter[op].operand_values());
            let call =
                rewriter.types_of(&rewriter[op].results).into_iter().fold(call, NewOp::result);
            rewriter.replace(op, |builder| builder.add(call))?;
        }
    }
    Ok(())
}

fn first_op(module: &VerifiedModule, region: RegionId) -> OpId {
    module.entry_block(region).expect("a region that has run has a block").ops[0]
}

/// Only such a value can be kept for each trip of a loop.
fn with_static_shape(
    rewriter: &mut Rewriter,
    module: &VerifiedModule,
    value: ValueId,
    sizes: &[usize],
) -> Result<ValueId> {
    let element = module.type_of(value).element().expect("only tensors are shown").clone();
    let cast =
        NewOp::new("convert", [value]).result(TensorType::new(Shape::of_sizes(sizes), element));
    if let Some(definer) = module.definer(value) {
        return rewriter.after(definer, |builder| builder.one(cast));
    }
    let mut blocks = module.walk(module.root()).flat_map(|op| module.blocks(op));
    let home = blocks.find(|&block| module[block].arguments.contains(&value));
    rewriter
        .before(module[home.expect("a value has a definition")].ops[0], |builder| builder.one(cast))
}
