//! Chooses shardings for the results that have none, by following the stated ones forwards through the program.
//!
//! We compute on whole tensors, so the choice changes no value. It makes `x * 2` lie as `x` does, as users expect.

use dialect::ops::Op;
use dialect::ops::function::{FunctionOp, function_type};
use dialect::ops::sharding::{AxisPart, Distribution, Reduction, Spread};
use dialect::verify::VerifiedModule;
use ir::limits::with_stack;
use ir::{Attribute, OpId, Operation, RegionId, Type, ValueId};
use rustc_hash::FxHashMap;

use super::grid::Grid;

/// A function is followed anew at each call, so nested calls could take for ever. Past this many, they give none.
const MOST_CALLS: usize = 10_000;

type Known = Vec<Option<Distribution>>;

/// Those of the parameters and of the results. `None` is a value of which each device has the whole.
pub(super) fn distributions(
    module: &VerifiedModule,
    function: OpId,
    grid: &Grid,
) -> (Known, Known) {
    let body = module[function].regions[0];
    let (Some(block), Some(ty)) = (module.entry_block(body), function_type(&module[function]))
    else {
        return Default::default();
    };
    let stated = block.arguments.iter().map(|&value| Distribution::of_value(module, value));
    let parameters: Known = stated.collect();
    let mut walk = Walk { module, calls: 0 };
    let followed = walk.region(body, &parameters, FxHashMap::default());
    let result = |(index, followed): (usize, Option<Distribution>)| {
        let stated = Distribution::of_result(module, function, index);
        let ty = &ty.results[index];
        completed(stated, followed.filter(|_| grid.is_free(index)).map(|it| as_result(it, ty)), ty)
    };
    let cuts_something = |it: &Distribution| {
        let mut axes = it.spread.cuts.iter().flatten().chain(&it.spread.unreduced);
        it.mesh.size() == grid.size.partitions && axes.any(|axis| axis.size > 1)
    };
    let results = followed.into_iter().enumerate().map(result);
    let results = results.map(|it| it.filter(cuts_something)).collect();
    (parameters.into_iter().map(|it| it.filter(cuts_something)).collect(), results)
}

struct Walk<'m> {
    module: &'m VerifiedModule,
    calls: usize,
}

/// For a dimension of an op's result, the dimensions of its operands that it may lie as, the likeliest first.
type Sources = Vec<(usize, usize)>;

impl Walk<'_> {
    /// What the region returns. `known` has the values from outside it.
    fn region(
        &mut self,
        region: RegionId,
        arguments: &[Option<Distribution>],
        mut known: FxHashMap<ValueId, Distribution>,
    ) -> Known {
        let module = self.module;
        let Some(block) = module.entry_block(region) else { return Known::new() };
        let given = block.arguments.iter().zip(arguments);
        known.extend(given.filter_map(|(&value, it)| Some((value, it.clone()?))));
        let mut operands = Known::new();
        for &id in &block.ops {
            operands = module[id].operand_values().map(|it| known.get(&it).cloned()).collect();
            let mut followed = self.op(id, &operands, &known).into_iter();
            for &value in &module[id].results {
                let stated = Distribution::of_value(module, value);
                let found = completed(stated, followed.next().flatten(), module.type_of(value));
                known.extend(found.map(|found| (value, found)));
            }
        }
        operands
    }

    fn op(
        &mut self,
        id: OpId,
        operands: &Known,
        known: &FxHashMap<ValueId, Distribution>,
    ) -> Known {
        let (module, op) = (self.module, &self.module[id]);
        let mut follow = |region, known| {
            self.calls += 1;
            match self.calls <= MOST_CALLS {
                true => with_stack(|| self.region(region, operands, known)),
                false => Known::new(),
            }
        };
        match (module.op(id), op.name.as_str()) {
            (&Op::Function(FunctionOp::Call { callee }), _) => {
                follow(module[callee].regions[0], FxHashMap::default())
            }
            (_, "stablehlo.while") => follow(op.regions[1], known.clone()),
            (_, "stablehlo.case" | "stablehlo.if") => follow(op.regions[0], known.clone()),
            (_, "stablehlo.optimization_barrier") => operands.clone(),
            _ if operands.iter().all(Option::is_none) => Known::new(),
            _ => {
                let shapes: Vec<_> =
                    op.operand_values().map(|it| sizes(module.type_of(it))).collect();
                let result = |&value: &ValueId| {
                    let sizes = sizes(module.type_of(value));
                    inherited(&sources(op, &shapes, &sizes), operands, &sizes)
                };
                op.results.iter().map(result).collect()
            }
        }
    }
}

/// None for a type that is no static tensor.
fn sizes(ty: &Type) -> Vec<usize> {
    ty.as_tensor().and_then(|ty| ty.shape.sizes()).unwrap_or_default().to_vec()
}

fn sources(op: &Operation, operands: &[Vec<usize>], result: &[usize]) -> Vec<Sources> {
    let axes = |attribute: Option<&Attribute>| -> Vec<usize> {
        let axes = attribute.and_then(Attribute::as_integer_array).unwrap_or_default();
        axes.iter().map(|&axis| axis as usize).collect()
    };
    let others = |operand: usize, taken: Vec<usize>| {
        let rest = (0..operands[operand].len()).filter(move |axis| !taken.contains(axis));
        rest.map(move |axis| vec![(operand, axis)])
    };
    let each = |source: &dyn Fn(usize) -> Option<usize>| {
        (0..result.len()).map(|axis| Vec::from_iter(source(axis).map(|it| (0, it)))).collect()
    };
    match op.name.strip_prefix("stablehlo.").unwrap_or_default() {
        "transpose" => each(&|axis| axes(op.attribute("permutation")).get(axis).copied()),
        "broadcast_in_dim" => {
            let mapped = axes(op.attribute("broadcast_dimensions"));
            each(&|axis| mapped.iter().position(|&it| it == axis))
        }
        "reshape" => each(&|axis| {
            let before = |sizes: &[usize], axis| sizes[..axis].iter().product::<usize>();
            let starts_alike = |&from: &usize| before(&operands[0], from) == before(result, axis);
            (0..operands[0].len()).rfind(starts_alike)
        }),
        "reduce" => others(0, axes(op.attribute("dimensions"))).collect(),
        "gather" => {
            let numbers = op.attribute("dimension_numbers");
            let field = |name| axes(numbers.and_then(|it| it.field(name)));
            let dropped = [field("collapsed_slice_dims"), field("operand_batching_dims")].concat();
            let vector = numbers.and_then(|it| it.field("index_vector_dim")?.as_integer());
            let (mut slices, mut batches) =
                (others(0, dropped), others(1, vec![vector.unwrap_or(0) as usize]));
            let offsets = field("offset_dims");
            let source =
                |axis| if offsets.contains(&axis) { slices.next() } else { batches.next() };
            (0..result.len()).map(source).map(Option::unwrap_or_default).collect()
        }
        "dot_general" => {
            let numbers = op.attribute("dot_dimension_numbers");
            let field = |side, role| {
                axes(numbers.and_then(|it| it.field(&format!("{side}_{role}_dimensions"))))
            };
            let free = |operand, side| {
                others(operand, [field(side, "batching"), field(side, "contracting")].concat())
            };
            let batches = field("lhs", "batching").into_iter().zip(field("rhs", "batching"));
            let batches = batches.map(|(lhs, rhs)| vec![(0, lhs), (1, rhs)]);
            batches.chain(free(0, "lhs")).chain(free(1, "rhs")).collect()
        }
        _ => {
            let alike = || (0..operands.len()).filter(|&it| operands[it].len() == result.len());
            (0..result.len()).map(|axis| alike().map(|operand| (operand, axis)).collect()).collect()
        }
    }
}

fn inherited(sources: &[Sources], operands: &Known, sizes: &[usize]) -> Option<Distribution> {
    let is_cut = |it: &&Distribution| it.spread.cuts.iter().any(|axes| !axes.is_empty());
    let mesh = &operands.iter().flatten().find(is_cut)?.mesh;
    let cuts = vec![Vec::new(); sizes.len()];
    let spread = Spread { cuts, unreduced: Vec::new(), reduction: Reduction::Sum };
    let mut result = Distribution { mesh: mesh.clone(), spread, is_open: vec![true; sizes.len()] };
    for (axis, (sources, &size)) in sources.iter().zip(sizes).enumerate() {
        for &(operand, from) in sources {
            let source = operands[operand].as_ref().filter(|it| it.mesh == *mesh);
            if let Some(axes) = source.and_then(|it| it.spread.cuts.get(from)) {
                extend(&mut result, axis, size, axes);
            }
        }
    }
    Some(result)
}

/// The stated distribution, with its open dimensions cut as the followed one has them.
fn completed(
    stated: Option<Distribution>,
    followed: Option<Distribution>,
    ty: &Type,
) -> Option<Distribution> {
    let Some(mut stated) = stated else { return followed };
    if let Some(followed) = followed.filter(|followed| followed.mesh == stated.mesh) {
        for (axis, (axes, size)) in followed.spread.cuts.iter().zip(sizes(ty)).enumerate() {
            extend(&mut stated, axis, size, axes);
        }
    }
    Some(stated)
}

/// Cuts an open dimension along more of `axes`, as far as they are free and divide its size.
fn extend(distribution: &mut Distribution, axis: usize, size: usize, axes: &[AxisPart]) {
    let Distribution { mesh, spread, is_open } = distribution;
    let further = spread.cuts.get(axis).and_then(|own| axes.strip_prefix(&own[..]));
    for &next in further.filter(|_| is_open[axis]).unwrap_or_default() {
        let count: usize = spread.cuts[axis].iter().map(|part| part.size).product();
        let all = [&spread.cuts.concat()[..], &spread.unreduced, &[next]].concat();
        if !size.is_multiple_of(count * next.size) || mesh.require_disjoint(&all).is_err() {
            return;
        }
        spread.cuts[axis].push(next);
    }
}

/// A result has equal shards, and is left as partial sums only if the function says so.
fn as_result(mut distribution: Distribution, ty: &Type) -> Distribution {
    distribution.spread.unreduced.clear();
    for (axes, size) in distribution.spread.cuts.iter_mut().zip(sizes(ty)) {
        while !size.is_multiple_of(axes.iter().map(|axis| axis.size).product()) {
            axes.pop();
        }
    }
    distribution
}
