//! Runs an op, or the scalar body of an op, again on other values.

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use ir::{Element, OpId, RegionId, Shape, TensorType, Type};
use scalar::{Binary, Number, Scalar};

use super::{epsilon, inspect, magnitude};
use crate::reference;
use crate::runtime::context::OpContext;
use crate::runtime::observer::{BodyRun, OpenLanes, Watch};
use crate::{Result, Tensor, Value, Values};

/// A body that reaches more ops than this is not run again. That also rules out recursion.
const MAX_BODY_OPS: usize = 1000;

/// A region on scalars that has no effects and always ends.
pub(super) struct Body {
    region: usize,
    /// In place of that region, the function that a custom call names.
    function: Option<OpId>,
    pub(super) parameters: Vec<Scalar>,
    /// It is elementwise ops alone, and so can take whole vectors.
    takes_vectors: bool,
    /// Some op in it rounds a float.
    rounds: bool,
    /// The op that it applies to its two arguments, if that is all it does, and the op commutes and associates.
    pub(super) symmetric: Option<Binary>,
}

/// What a body gave for each lane of its arguments.
pub(super) struct Applied {
    pub(super) results: Vec<Tensor>,
    pub(super) open: Option<OpenLanes>,
}

impl Body {
    pub(super) fn of(module: &VerifiedModule, id: OpId, region: usize) -> Option<Body> {
        let function = match module.op(id) {
            Op::Control(ControlOp::CustomCall(call)) => {
                module.symbol(id, call.called_computations.get(region)?)
            }
            _ => None,
        };
        let code =
            *function.map_or(module[id].regions.get(region), |it| module[it].regions.first())?;
        let block = module.entry_block(code)?;
        let storage = |&value| module.type_of(value).element().and_then(Element::storage);
        let parameters = block.arguments.iter().map(storage).collect::<Option<_>>()?;
        let symmetric = symmetric_function(module, code);
        let mut body =
            Body { region, function, parameters, takes_vectors: true, rounds: false, symmetric };
        let (mut pending, mut count) = (block.ops.clone(), 0);
        while let Some(inner) = pending.pop() {
            count += 1;
            pending.extend(module.children(inner));
            match module.op(inner) {
                _ if count > MAX_BODY_OPS => return None,
                Op::Function(FunctionOp::Call { callee }) => {
                    pending.extend(module.children(*callee))
                }
                Op::Function(_)
                | Op::Control(ControlOp::Return)
                | Op::Sharding(ShardingOp::Identity) => {}
                Op::Elementwise(function) => body.rounds |= rounds(function),
                Op::Layout(_) => body.takes_vectors &= module[inner].operands.len() == 1,
                Op::Chlo(_)
                | Op::Indexing(_)
                | Op::Interop(_)
                | Op::Linalg(_)
                | Op::Reduction(_)
                | Op::Control(
                    ControlOp::If
                    | ControlOp::Case
                    | ControlOp::Tuple
                    | ControlOp::GetTupleElement { .. },
                ) => (body.takes_vectors, body.rounds) = (false, true),
                _ => return None,
            }
            let mut values =
                module[inner].operand_values().chain(module[inner].results.iter().copied());
            body.takes_vectors &= values.all(|value| {
                let tensor = module.type_of(value).as_tensor();
                tensor.is_some_and(|it| it.rank() == 0 && it.element.as_scalar().is_some())
            });
        }
        Some(body)
    }

    /// `tensor` as a vector of the type of a parameter.
    pub(super) fn argument(&self, parameter: usize, tensor: &Tensor) -> Tensor {
        match self.parameters[parameter] {
            scalar if scalar == tensor.scalar() => tensor.clone().reshaped(&[tensor.len()]),
            scalar => Tensor::from_numbers(scalar, &[tensor.len()], tensor.numbers()),
        }
    }

    /// Runs the body on each lane of `arguments`, which are not empty.
    pub(super) fn apply(&self, context: &mut OpContext, arguments: &[Tensor]) -> Result<Applied> {
        let arguments: Vec<Tensor> =
            arguments.iter().enumerate().map(|(index, it)| self.argument(index, it)).collect();
        let lanes = arguments[0].len();
        if self.takes_vectors {
            let (results, open) =
                self.run(context, arguments.into_iter().map(Value::from).collect(), lanes)?;
            let vector = |result: &Value| on_lanes(result.tensor(), lanes);
            return Ok(Applied { results: results.iter().map(vector).collect(), open });
        }
        let mut applied = Applied { results: Vec::new(), open: None };
        for lane in 0..lanes {
            let elements = arguments.iter().map(|argument| argument.element(lane).into()).collect();
            let (results, open) = self.run(context, elements, 1)?;
            if lane == 0 {
                applied.results = results.iter().map(|it| it.tensor().splat(&[lanes])).collect();
            }
            for (vector, result) in applied.results.iter_mut().zip(&results) {
                vector.set_element(lane, &result.tensor().element(0));
            }
            if let Some((_, reason)) = open {
                applied.open.get_or_insert_with(|| (vec![false; lanes], reason)).0[lane] = true;
            }
        }
        Ok(applied)
    }

    fn run(
        &self,
        context: &mut OpContext,
        arguments: Values,
        lanes: usize,
    ) -> Result<(Values, Option<OpenLanes>)> {
        let run = BodyRun { lanes, takes_vectors: self.takes_vectors, open: None };
        let outer = std::mem::replace(&mut context.process.watch, Watch::Body(Box::new(run)));
        let results = match self.function {
            Some(function) => context.process.call(function, arguments),
            None => context.run_region(self.region, arguments),
        };
        match std::mem::replace(&mut context.process.watch, outer) {
            Watch::Body(run) => Ok((results?, run.open)),
            _ => Ok((results?, None)),
        }
    }

    /// Whether two results differ by no more than the rounding of terms whose magnitudes add up to `scale`.
    pub(super) fn agree(&self, scalar: Scalar, [a, b]: [Number; 2], scale: f64) -> bool {
        let ((a_re, a_im), (b_re, b_im)) = (a.parts(), b.parts());
        let slack = if self.rounds { 8.0 * epsilon(scalar) * (scale + magnitude(a)) } else { 0.0 };
        let is_near = |a: f64, b: f64| {
            a == b || (a.is_nan() && b.is_nan()) || (slack.is_finite() && (a - b).abs() <= slack)
        };
        match a.as_integer() {
            Some(integer) => b.as_integer() == Some(integer),
            None => is_near(a_re, b_re) && is_near(a_im, b_im),
        }
    }
}

fn rounds(function: &ElementwiseOp) -> bool {
    use Binary::{And, Maximum, Minimum, Or};
    use ElementwiseOp::{Compare, Constant, Select};
    !matches!(
        function,
        Compare(_) | Constant(_) | Select | ElementwiseOp::Binary(Maximum | Minimum | And | Or)
    )
}

fn symmetric_function(module: &VerifiedModule, region: RegionId) -> Option<Binary> {
    use Binary::{Add, And, Maximum, Minimum, Multiply, Or, Xor};
    let block = module.entry_block(region)?;
    let ([a, b], [returned]) = (&block.arguments[..], &module[*block.ops.last()?].operands[..])
    else {
        return None;
    };
    let mut last = module.definer(returned.value)?;
    while let Op::Sharding(ShardingOp::Identity) = module.op(last) {
        last = module.definer(module[last].operands[0].value)?;
    }
    let Op::Elementwise(ElementwiseOp::Binary(function)) = *module.op(last) else { return None };
    let takes = |pair: [_; 2]| module[last].operand_values().eq(pair);
    let is_symmetric = matches!(function, Add | Multiply | Maximum | Minimum | And | Or | Xor);
    (is_symmetric && (takes([*a, *b]) || takes([*b, *a]))).then_some(function)
}

fn on_lanes(tensor: &Tensor, lanes: usize) -> Tensor {
    if tensor.rank() == 0 { tensor.splat(&[lanes]) } else { tensor.clone() }
}

/// Evaluates an op inside a body that is being run again.
pub(crate) fn evaluate_in_body(op: &Op, context: &mut OpContext) -> Result<Values> {
    let Watch::Body(run) = &context.process.watch else { return reference::evaluate(op, context) };
    let (lanes, takes_vectors) = (run.lanes, run.takes_vectors);
    let has_vectors = takes_vectors && context.operands.iter().any(|it| it.tensor().rank() > 0);
    let (results, found) = match op {
        Op::Layout(_) if has_vectors => return Ok(context.take_operands()),
        Op::Elementwise(_) if has_vectors => {
            let operands: Values =
                context.operands.iter().map(|it| on_lanes(it.tensor(), lanes).into()).collect();
            let types: Vec<Type> = operands.iter().map(type_of).collect();
            let result =
                TensorType::new(Shape::of_sizes(&[lanes]), context.result_element(0).clone());
            let (types, result): (Vec<&Type>, Type) = (types.iter().collect(), result.into());
            let result = [&result];
            let mut context = context.retyped(operands.clone(), &types, &result);
            let results = evaluate_alone(op, &mut context)?;
            let found = inspect(op, &mut context, &operands, &results)?;
            (results, found)
        }
        Op::Elementwise(_) | Op::Chlo(_) => {
            let (operands, results) = (context.operands.clone(), reference::evaluate(op, context)?);
            let found = inspect(op, context, &operands, &results)?;
            (results, found)
        }
        _ => return reference::evaluate(op, context),
    };
    if let Watch::Body(run) = &mut context.process.watch {
        for found in found {
            let reason = found.reason.split(", at index").next().unwrap_or_default();
            let (open, _) = run
                .open
                .get_or_insert_with(|| (vec![false; lanes], format!("in the body, {reason}")));
            let is_open = |lane: usize| !has_vectors || found.mask[lane];
            open.iter_mut().enumerate().for_each(|(lane, open)| *open |= is_open(lane));
        }
    }
    Ok(results)
}

fn type_of(value: &Value) -> Type {
    value.as_tensor().map_or(Type::Token, |tensor| tensor.ty().into())
}

/// Evaluates an op that nothing has planned, on the run's engine.
pub(crate) fn evaluate_alone(op: &Op, context: &mut OpContext) -> Result<Values> {
    context.process.run.executor.evaluate(op, context)
}

/// Evaluates the op of `context` on other operands. Unless their types are given, none is quantized.
pub(crate) fn evaluate_on(
    context: &mut OpContext,
    op: &Op,
    (operands, types): (Values, Option<&[&Type]>),
    result_types: &[Type],
) -> Result<Values> {
    let stored: Vec<Type> = operands.iter().map(type_of).collect();
    let [stored, result_types] =
        [&stored[..], result_types].map(|it| it.iter().collect::<Vec<_>>());
    evaluate_alone(op, &mut context.retyped(operands, types.unwrap_or(&stored), &result_types))
}
