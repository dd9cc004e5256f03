//! The block scaling and structured sparsity of the operands of `dot_general`.

use spec::rule;

use super::DotGeneral;
use crate::definition::{AttributeKind, Field, Flag, Holds, InVhlo, Member, Order, Record};
use crate::verify::{Attr, RawOp, Report, Reported, TensorValue};
use ir::diagnostic::counted;
use ir::{Dim, TensorType};

/// A `dot_general` with an operand that is dequantized or made dense first.
#[derive(Clone, Debug)]
pub struct ScaledDot {
    /// The product of the dense operands.
    pub dot: DotGeneral,
    /// For `lhs`, then `rhs`.
    pub scaling: [Option<BlockScaling>; 2],
    pub sparsity: [Option<Sparsity>; 2],
}

#[derive(Clone, Debug)]
pub struct BlockScaling {
    /// The position of the scales among the op's operands.
    pub scale_idx: usize,
    pub zero_idx: Option<usize>,
    /// One for each dimension. They are right only where the sizes are static.
    pub blocks: Vec<Blocks>,
}

/// How the indices along one dimension fall into blocks. A block is made of chunks of `step` adjacent elements,
/// which start `stride` apart.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    pub size: usize,
    pub step: usize,
    pub stride: usize,
}

impl Blocks {
    fn adjacent(size: usize) -> Blocks {
        Blocks { size, step: size, stride: size }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sparsity {
    /// The position of the indices among the op's operands.
    pub idx: usize,
    pub dimension: usize,
    pub block_size: usize,
    pub stride: usize,
}

const TENSOR_SCALING: Record = Record {
    name: "stablehlo.tensor_block_scaling_config",
    order: Order::Any,
    code: Some(23),
    vhlo: InVhlo::Dictionary,
    members: &[
        Member::new("scale_idx", Holds::Integer),
        Member::new("zero_idx", Holds::Integer).optional(Flag::Byte, Flag::Byte),
        Member::new("strides", Holds::Integers).defaulted(),
        Member::new("steps", Holds::Integers).defaulted(),
        Member::new("block_sizes", Holds::Integers).defaulted(),
    ],
};

const SCALING_CONFIG: Record = Record {
    name: "stablehlo.block_scaling_config",
    order: Order::Any,
    code: Some(24),
    vhlo: InVhlo::Dictionary,
    members: &[
        Member::new("lhs", Holds::Nested(&TENSOR_SCALING)).optional(Flag::InIndex, Flag::InIndex),
        Member::new("rhs", Holds::Nested(&TENSOR_SCALING)).optional(Flag::InIndex, Flag::InIndex),
    ],
};

const TENSOR_SPARSITY: Record = Record {
    name: "stablehlo.tensor_sparsity_config",
    order: Order::Any,
    code: Some(25),
    vhlo: InVhlo::Dictionary,
    members: &[
        Member::new("num_non_zero", Holds::Integer),
        Member::new("block_size", Holds::Integer),
        Member::new("dimension", Holds::Integer),
        Member::new("stride", Holds::Integer),
        Member::new("idx", Holds::Integer),
    ],
};

const SPARSITY_CONFIG: Record = Record {
    name: "stablehlo.sparsity_config",
    order: Order::Any,
    code: Some(26),
    vhlo: InVhlo::Dictionary,
    members: &[
        Member::new("lhs", Holds::Nested(&TENSOR_SPARSITY)).optional(Flag::InIndex, Flag::InIndex),
        Member::new("rhs", Holds::Nested(&TENSOR_SPARSITY)).optional(Flag::InIndex, Flag::InIndex),
    ],
};

pub(super) const BLOCK_SCALING: Field =
    Field::optional("block_scaling_config", AttributeKind::Record(&SCALING_CONFIG))
        .since(3)
        .rule(rule::dot_general::block_scaling);
pub(super) const SPARSITY: Field =
    Field::optional("sparsity_config", AttributeKind::Record(&SPARSITY_CONFIG))
        .since(3)
        .rule(rule::dot_general::sparsity);

const SIDES: [&str; 2] = ["lhs", "rhs"];

type Sides<T> = [Option<T>; 2];

/// The type that an operand has once it is dense.
pub(super) fn dense_type(operand: TensorValue, sparsity: Sparsity) -> TensorType {
    let mut dense = operand.ty.clone();
    let size = &mut dense.shape[sparsity.dimension];
    *size = size.map(|size| size.saturating_mul(sparsity.block_size as i64));
    dense
}

pub(super) fn verify(
    op: &RawOp,
    report: &mut Report,
) -> Result<(Sides<BlockScaling>, Sides<Sparsity>), Reported> {
    let mut extras = Extras { op, named: Vec::new() };
    let scaling = each_side(op, report, BLOCK_SCALING, |report, side, config| {
        verify_scaling(report, &mut extras, side, config)
    });
    let sparsity = each_side(op, report, SPARSITY, |report, side, config| {
        verify_sparsity(report, &mut extras, side, config)
    });
    let configs = (scaling?, sparsity?);
    match (SIDES.len()..op.operands().len()).find(|index| !extras.named.contains(index)) {
        None => Ok(configs),
        Some(index) => {
            let message = format!(
                "expected `{}` or `{}` to name operand {index}",
                BLOCK_SCALING.name, SPARSITY.name
            );
            let span = op.operands()[index].span;
            Err(report.error(rule::dot_general::ext_operands, span, message).emit())
        }
    }
}

fn each_side<T>(
    op: &RawOp,
    report: &mut Report,
    field: Field,
    mut verify: impl FnMut(&mut Report, usize, Attr) -> Result<T, Reported>,
) -> Result<Sides<T>, Reported> {
    let attribute = op.attribute(field.name);
    let [lhs, rhs] = [0, 1].map(|side| {
        let config = attribute.field(SIDES[side]);
        config.value.map(|_| verify(report, side, config)).transpose()
    });
    match ([lhs?, rhs?], field.rule.filter(|_| attribute.value.is_some())) {
        ([None, None], Some(rule)) => {
            let message = format!("expected `{}` to have `lhs` or `rhs`", field.name);
            Err(report.error(rule, attribute.span, message).emit())
        }
        (sides, _) => Ok(sides),
    }
}

/// The operands after `rhs`, and those of them that have been given a part.
struct Extras<'o, 'a> {
    op: &'o RawOp<'a>,
    named: Vec<usize>,
}

impl Extras<'_, '_> {
    fn name(&mut self, report: &mut Report, config: Attr, name: &str) -> Result<usize, Reported> {
        let (field, count) = (config.field(name), self.op.operands().len());
        let found = field.integer().unwrap_or(0);
        let message = match usize::try_from(found) {
            Ok(index) if self.named.contains(&index) => format!("operand {index} is named twice"),
            Ok(index) if (SIDES.len()..count).contains(&index) => {
                self.named.push(index);
                return Ok(index);
            }
            _ => format!(
                "expected `{name}` to name an operand after `rhs`, found {found} in an op of {}",
                counted(count, "operand")
            ),
        };
        Err(report
            .error(rule::dot_general::ext_operands, field.span, message)
            .help("`lhs` is operand 0, and the first of `ext_operands` is operand 2")
            .emit())
    }
}

fn verify_scaling(
    report: &mut Report,
    extras: &mut Extras,
    side: usize,
    config: Attr,
) -> Result<BlockScaling, Reported> {
    let scale_idx = extras.name(report, config, "scale_idx")?;
    let zero_idx = config.field("zero_idx").value.map(|_| extras.name(report, config, "zero_idx"));
    let zero_idx = zero_idx.transpose()?;
    let [operand, scales] = [side, scale_idx].map(|index| extras.op.tensor_operand(index));
    let rank = operand.rank();
    if scales.rank() != rank {
        let message = format!("expected scales of rank {rank}, found rank {}", scales.rank());
        return Err(report
            .error(rule::dot_general::scale_shape, scales.span, message)
            .label(operand.span, format!("they scale this, which has rank {rank}"))
            .emit());
    }
    if let Some(zero_points) = zero_idx.map(|index| extras.op.tensor_operand(index))
        && zero_points.shape != scales.shape
    {
        let message =
            format!("expected zero points of shape {}, found {}", scales.shape, zero_points.shape);
        report
            .error(rule::dot_general::zero_point_shape, zero_points.span, message)
            .label(scales.span, "these are the scales")
            .emit();
    }

    let names = ["block_sizes", "strides", "steps"];
    let lists = names.map(|name| config.field(name).integers());
    let [sizes, strides, steps] = lists.map(|list| list.values);
    let mut fault = |span, message: String| {
        Err(report.error(rule::dot_general::block_scaling, span, message).emit())
    };
    for (name, list) in names.iter().zip(lists) {
        if ![0, rank].contains(&list.values.len()) {
            let (expected, found) = (counted(rank, "number"), list.values.len());
            return fault(list.span, format!("expected {expected} in `{name}`, found {found}"));
        }
    }
    if strides.len() != steps.len() {
        return fault(config.span, "expected both `strides` and `steps`, or neither".to_owned());
    }
    if let Some(size) = sizes.iter().find(|&&size| size < 1) {
        return fault(lists[0].span, format!("expected positive `block_sizes`, found {size}"));
    }

    let blocks = (0..rank).map(|axis| {
        let size = block_size(report, [operand, scales], axis, sizes.get(axis).copied())?;
        match (size, operand.shape[axis], strides.get(axis).zip(steps.get(axis))) {
            (Some(size), Some(length), Some((&stride, &step))) if stride > 1 && length > 0 => {
                strided_blocks(size, length, stride, step).map_err(|expected| {
                    let message = format!("along dimension {axis}, expected {expected}");
                    report.error(rule::dot_general::strided_blocks, config.span, message).emit()
                })
            }
            _ => Ok(Blocks::adjacent(size.unwrap_or(1).max(1) as usize)),
        }
    });
    Ok(BlockScaling { scale_idx, zero_idx, blocks: blocks.collect::<Result<_, _>>()? })
}

/// Dynamic if the operand or the scales are along `axis`.
fn block_size(
    report: &mut Report,
    [operand, scales]: [TensorValue; 2],
    axis: usize,
    given: Option<i64>,
) -> Result<Dim, Reported> {
    let (Some(length), Some(count)) = (operand.shape[axis], scales.shape[axis]) else {
        return Ok(None);
    };
    let expected = match given {
        Some(size) if count.saturating_mul(size) >= length => return Ok(Some(size)),
        Some(size) => format!("a scale for each block of {size} among {length} elements"),
        None if length == 0 || length.checked_rem(count) == Some(0) => {
            return Ok(Some(length.checked_div(count).unwrap_or(1)));
        }
        None => format!("a number of scales that divides {length}"),
    };
    let message = format!("along dimension {axis}, expected {expected}, found {count}");
    Err(report
        .error(rule::dot_general::scale_shape, scales.span, message)
        .label(operand.span, "they scale this")
        .emit())
}

/// An error completes "expected ...".
fn strided_blocks(size: i64, length: i64, stride: i64, step: i64) -> Result<Blocks, String> {
    if step < 1 || size % step != 0 || stride % step != 0 {
        return Err(format!(
            "a positive step that divides the block size {size} and the stride {stride}, found {step}"
        ));
    }
    let superblock = (size / step).saturating_mul(stride);
    if length % superblock != 0 {
        return Err(format!("whole superblocks of {superblock} elements, found {length} elements"));
    }
    Ok(Blocks { size: size as usize, step: step as usize, stride: stride as usize })
}

fn verify_sparsity(
    report: &mut Report,
    extras: &mut Extras,
    side: usize,
    config: Attr,
) -> Result<Sparsity, Reported> {
    let idx = extras.name(report, config, "idx");
    let operand = extras.op.tensor_operand(side);
    let numbers = extras.op.attribute("dot_dimension_numbers");
    let contracting = numbers.field(&format!("{}_contracting_dimensions", SIDES[side])).integers();
    let mut integer = |name: &str, expected: &str, holds: &dyn Fn(i64) -> bool| {
        let (field, found) = (config.field(name), config.field(name).integer().unwrap_or(0));
        if holds(found) {
            return Ok(found as usize);
        }
        let message = format!("expected `{name}` to be {expected}, found {found}");
        Err(report.error(rule::dot_general::sparsity, field.span, message).emit())
    };
    let kept = integer("num_non_zero", "1", &|count| count == 1);
    let block_size = integer("block_size", "at least 2", &|size| size > 1);
    let stride = integer("stride", "positive", &|stride| stride > 0);
    let dimension = integer("dimension", "a contracting dimension of the operand", &|axis| {
        (0..operand.rank() as i64).contains(&axis) && contracting.values.contains(&axis)
    });
    let (dimension, stride) = (dimension?, stride?);
    if let Some(size) = operand.shape[dimension].filter(|size| size % stride as i64 != 0) {
        let message = format!(
            "expected the size of dimension {dimension} to be a multiple of {stride}, found {size}"
        );
        return Err(report
            .error(rule::dot_general::sparse_shape, operand.span, message)
            .label(config.field("stride").span, "this many groups interleave")
            .emit());
    }
    kept.and(Ok(Sparsity { idx: idx?, dimension, block_size: block_size?, stride }))
}
