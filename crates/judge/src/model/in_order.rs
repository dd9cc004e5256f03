//! Sums from left to right in their own type. Where terms are alike, their roundings add up and do not cancel, which
//! no noise shows.

use dialect::ops::Op;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::ops::linalg::{DotGeneral, LinalgOp};
use dialect::ops::reduction::ReductionOp;
use interpreter::{Call, CustomCalls, Result, Tensor, Value, Values};
use ir::{Attribute, NamedAttribute, OpId, ValueId};
use ndarray::{ArrayD, Axis};
use scalar::{Number, Scalar};

use super::Model;
use super::editor::Editor;
use super::widen::stored;

const TARGET: &str = "oracle.sum_in_order";
/// Up to here our own order is from left to right.
const OWN_RUN: f64 = kernels::reduce::RUN as f64;
/// A larger product takes too long one term at a time, and its noise must do.
const MOST_PRODUCT_TERMS: f64 = (1 << 24) as f64;

enum Sum {
    Reduce { dimensions: Vec<usize> },
    Cumulative { axis: usize, is_reversed: bool },
    Product(DotGeneral),
}

/// The sums of one variant, which its calls name by position.
#[derive(Default)]
pub(super) struct Sums(Vec<Sum>);

impl Sums {
    /// Puts a call in place of the op, if it is a sum that a back end of the profile may compute otherwise.
    pub(super) fn replace(
        &mut self,
        editor: &mut Editor,
        model: &Model,
        op: OpId,
        terms: f64,
        operands: &[ValueId],
    ) -> bool {
        let Some(sum) = Sum::of(model, op, terms) else { return false };
        let attributes = vec![
            NamedAttribute::new("call_target_name", Attribute::string(TARGET)),
            NamedAttribute::new("sum", Attribute::i64(self.0.len() as i64)),
        ];
        let result = model.module[op].results[0];
        let replacement = editor.custom_call(operands, attributes, result);
        editor.substitute(result, replacement);
        editor.remove();
        self.0.push(sum);
        true
    }

    pub(super) fn register(self, calls: &mut CustomCalls) {
        calls.register(TARGET, move |call| {
            let sum = self
                .0
                .get(call.integer("sum")? as usize)
                .ok_or_else(|| call.mismatch("a known sum"))?;
            Ok(Values::from_iter([Value::from(sum.run(call)?)]))
        });
    }
}

impl Sum {
    fn of(model: &Model, op: OpId, terms: f64) -> Option<Sum> {
        let module = model.module;
        let &[result] = &module[op].results[..] else { return None };
        let scalar = stored(module, result).filter(|scalar| scalar.is_float())?;
        let sizes = module.type_of(result).as_tensor()?.shape.sizes()?;
        let is_plain = module[op].operands.len() == 2
            && module[op]
                .operand_values()
                .all(|value| stored(module, value).is_some_and(Scalar::is_float));
        (is_plain && (model.profile.narrow_sums || !scalar.is_narrow_float())).then_some(())?;
        let body: Vec<&Op> = module.children(op).map(|inner| module.op(inner)).collect();
        let is_long_sum = terms > OWN_RUN
            && matches!(body[..], [Op::Elementwise(ElementwiseOp::Binary(Binary::Add)), _]);
        match module.op(op) {
            Op::Linalg(LinalgOp::DotGeneral(dot)) if scalar.is_narrow_float() => {
                (terms * sizes.iter().product::<usize>() as f64 <= MOST_PRODUCT_TERMS)
                    .then(|| Sum::Product((**dot).clone()))
            }
            Op::Reduction(ReductionOp::Reduce(reduce)) if is_long_sum => {
                Some(Sum::Reduce { dimensions: reduce.dimensions.clone() })
            }
            Op::Reduction(ReductionOp::ReduceWindow(_))
                if is_long_sum
                    && module.type_of(module[op].operands[0].value) == module.type_of(result) =>
            {
                let padding = module[op].attribute("padding")?.as_elements()?.integers()?;
                let side = padding.iter().position(|&padding| padding != 0)?;
                let is_cumulative = padding.iter().sum::<i64>() + 1 == terms as i64
                    && sizes[side / 2] as f64 == terms;
                is_cumulative
                    .then_some(Sum::Cumulative { axis: side / 2, is_reversed: side % 2 == 1 })
            }
            _ => None,
        }
    }

    fn run(&self, call: &Call) -> Result<Tensor> {
        let (result, [first, second]) = (call.result(0)?, call.tensors()?);
        let format = result.scalar.float_format().ok_or_else(|| call.mismatch("a float result"))?;
        let add = |sum: f64, term: f64| match result.scalar {
            Scalar::F64 => sum + term,
            Scalar::F32 => f64::from((sum + term) as f32),
            _ => format.decode(format.encode(sum + term)),
        };
        let (count, start) = (result.count(), || second.number(0).parts().0);
        let sums: Vec<f64> = match self {
            _ if count == 0 || first.is_empty() => vec![0.0; count],
            Sum::Reduce { dimensions } => {
                let kept = (0..first.rank()).filter(|axis| !dimensions.contains(axis));
                let rows = rows(&first, kept.chain(dimensions.iter().copied()).collect());
                rows.chunks(rows.len() / count)
                    .map(|row| row.iter().copied().fold(start(), add))
                    .collect()
            }
            &Sum::Cumulative { axis, is_reversed } => {
                let mut array = floats(&first);
                let mut view = array.view_mut();
                if is_reversed {
                    view.invert_axis(Axis(axis));
                }
                view.index_axis_mut(Axis(axis), 0).mapv_inplace(|term| add(start(), term));
                view.accumulate_axis_inplace(Axis(axis), |&sum, term| *term = add(sum, *term));
                array.into_iter().collect()
            }
            Sum::Product(dot) => {
                let size = |axes: &[usize]| {
                    axes.iter().map(|&axis| first.shape()[axis]).product::<usize>()
                };
                let (batches, terms) = (size(&dot.lhs.batching), size(&dot.lhs.contracting));
                let [lhs, rhs] = [(&first, &dot.lhs), (&second, &dot.rhs)].map(|(tensor, axes)| {
                    rows(tensor, [&axes.batching[..], &axes.free, &axes.contracting].concat())
                });
                let pairs = lhs.chunks(lhs.len() / batches).zip(rhs.chunks(rhs.len() / batches));
                let pairs = pairs.flat_map(|(lhs, rhs)| {
                    lhs.chunks(terms).flat_map(move |a| rhs.chunks(terms).map(move |b| (a, b)))
                });
                pairs.map(|(a, b)| a.iter().zip(b).map(|(a, b)| a * b).fold(0.0, add)).collect()
            }
        };
        Ok(Tensor::from_numbers(result.scalar, &result.shape, sums.into_iter().map(Number::Float)))
    }
}

fn floats(tensor: &Tensor) -> ArrayD<f64> {
    let numbers = tensor.numbers().map(|number| number.parts().0).collect();
    ArrayD::from_shape_vec(tensor.shape(), numbers).expect("the data fills the shape")
}

/// The elements in row-major order of `axes`.
fn rows(tensor: &Tensor, axes: Vec<usize>) -> Vec<f64> {
    floats(tensor).permuted_axes(axes).iter().copied().collect()
}
