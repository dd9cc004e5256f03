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

use super::Step;
use crate::{Result, Tensor, Values};

pub(super) fn evaluate(op: &CheckOp, step: &mut Step) -> Result<Values> {
    let probes = step.process.run.settings.probes.as_deref();
    match op {
        CheckOp::Expect(expect) => check(expect, step).map(|()| Values::new()),
        CheckOp::Print => {
            probes.map(|probes| probes.print(step.tensor(0), operand_type(step))).transpose()?;
            Ok(Values::new())
        }
        CheckOp::Probe { id } => {
            probes
                .map(|probes| probes.probe(id, step.tensor(0), operand_type(step)))
                .transpose()?;
            Ok(step.take_operands())
        }
        CheckOp::RunParallel(grid) => parallel::run(grid, step),
    }
}

fn operand_type<'s>(step: &Step<'s, '_>) -> &'s TensorType {
    step.operand_types[0].as_tensor().expect("the verifier admits only a tensor here")
}

fn check(op: &Expect, step: &Step) -> Result<()> {
    let unavailable = |message| Finding::cannot_judge(rule::run::unsupported, message);
    let expected = match &op.expected {
        Expected::SecondOperand => step.tensor(1).clone(),
        Expected::Literal(elements) => Tensor::from_elements(elements)
            .ok_or_else(|| unavailable("the expected value has no data"))?,
        Expected::Probed { id, iteration } => {
            let probes = step.process.run.settings.probes.as_deref();
            let probes =
                probes.ok_or_else(|| unavailable("this run keeps no probes to compare with"))?;
            probes.probed(id, *iteration, operand_type(step))?
        }
    };
    require_close(&step.module()[step.id].name, op.closeness, step.tensor(0), &expected)
}
