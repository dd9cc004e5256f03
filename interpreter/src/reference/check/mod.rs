//! Checks, probes and `interpreter.run_parallel`.

mod compare;
mod parallel;
#[cfg(test)]
mod tests;

pub(crate) use compare::require_close;

use dialect::ops::check::{CheckOp, Expect, Expected};
use ir::TensorType;
use ir::diagnostic::Finding;
use spec::rule;

use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Values};

pub(super) fn evaluate(op: &CheckOp, context: &mut OpContext) -> Result<Values> {
    let probes = context.process.run.settings.probes.as_deref();
    match op {
        CheckOp::Expect(expect) => check(expect, context).map(|()| Values::new()),
        CheckOp::Print => {
            probes
                .map(|probes| probes.print(context.tensor(0), operand_type(context)))
                .transpose()?;
            Ok(Values::new())
        }
        CheckOp::Probe { id } => {
            probes
                .map(|probes| probes.probe(id, context.tensor(0), operand_type(context)))
                .transpose()?;
            Ok(context.take_operands())
        }
        CheckOp::RunParallel(grid) => parallel::run(grid, context),
    }
}

fn operand_type<'s>(context: &OpContext<'s, '_>) -> &'s TensorType {
    context.operand_types[0].as_tensor().expect("the verifier admits only a tensor here")
}

fn check(op: &Expect, context: &OpContext) -> Result<()> {
    let unavailable = |message| Finding::cannot_judge(rule::run::unsupported, message);
    let expected = match &op.expected {
        Expected::SecondOperand => context.tensor(1).clone(),
        Expected::Literal(elements) => Tensor::from_elements(elements)
            .ok_or_else(|| unavailable("the expected value has no data"))?,
        Expected::Probed { id, iteration } => {
            let probes = context.process.run.settings.probes.as_deref();
            let probes =
                probes.ok_or_else(|| unavailable("this run keeps no probes to compare with"))?;
            probes.probed(id, *iteration, operand_type(context))?
        }
    };
    require_close(&context.module()[context.id].name, op.closeness, context.tensor(0), &expected)
}
