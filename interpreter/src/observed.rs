//! A run that is watched: op by op and without fusion, but with the chosen engine's kernels.

use std::borrow::{Borrow, BorrowMut};
use std::cell::RefCell;

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::collective::{Groups, Pattern};
use dialect::ops::control::ControlOp;
use dialect::ops::interop::InteropOp;
use ir::{OpId, RegionId, TensorType, Type};
use scalar::Scalar;

use crate::reference::{self, Evaluator, Frame, Regions, Step};
use crate::runtime::observer::{Exchanged, Rerun, Watch};
use crate::runtime::process::Process;
use crate::{ObservedOp, OpObserver, OpenElements, Result, Tensor, Value, Values, sanitizer};

#[derive(Default)]
struct ObservedFrame(Frame);

pub(crate) fn run_isolated(
    process: &mut Process,
    region: RegionId,
    arguments: Values,
) -> Result<Values> {
    ObservedFrame::default().run_region(process, region, arguments)
}

impl ObservedFrame {
    fn run_region(
        &mut self,
        process: &mut Process,
        region: RegionId,
        arguments: Values,
    ) -> Result<Values> {
        let observer = match process.watch {
            Watch::Nothing => {
                return reference::run_region(&mut self.0, process, region, arguments);
            }
            Watch::Ops => process.run.settings.op_observer.as_deref(),
            Watch::Body(_) => None,
        };
        let Some(observer) = observer else {
            return reference::run_region(self, process, region, arguments);
        };
        observer.enter(process.member.id, region, &arguments)?;
        let returned = reference::run_region(self, process, region, arguments)?;
        observer.leave(process.member.id, region, &returned)?;
        Ok(returned)
    }
}

impl Regions for ObservedFrame {
    fn run(
        &mut self,
        process: &mut Process,
        op: OpId,
        index: usize,
        arguments: Values,
    ) -> Result<Values> {
        self.run_region(process, process.module()[op].regions[index], arguments)
    }

    fn evaluator(&self) -> Evaluator {
        evaluate
    }

    fn static_evaluator(&self) -> Evaluator {
        evaluate
    }
}

impl Borrow<Frame> for ObservedFrame {
    fn borrow(&self) -> &Frame {
        &self.0
    }
}

impl BorrowMut<Frame> for ObservedFrame {
    fn borrow_mut(&mut self) -> &mut Frame {
        &mut self.0
    }
}

fn evaluate(op: &Op, step: &mut Step) -> Result<Values> {
    if let Watch::Body(_) = step.process.watch {
        return sanitizer::evaluate_in_body(op, step);
    }
    step.process.watch = Watch::Nothing;
    let results = evaluate_watched(op, step);
    step.process.watch = Watch::Ops;
    results
}

fn evaluate_watched(op: &Op, step: &mut Step) -> Result<Values> {
    let (settings, operands) = (step.process.run.settings, step.operands.clone());
    show(step, op, &operands, &[], |observer, op| observer.before(op))?;
    if shows_its_regions(op) || (settings.sanitize && sanitizer::must_watch_regions(op, step)) {
        step.process.watch = Watch::Ops;
    }
    let mut results = sanitizer::evaluate_alone(op, step)?;
    step.process.watch = Watch::Nothing;
    let mut open = Vec::new();
    if settings.sanitize {
        open = sanitizer::inspect(op, step, &operands, &results)?;
        sanitizer::report(step, &open);
    }
    show(step, op, &operands, &open, |observer, op| observer.after(op, &mut results))?;
    Ok(results)
}

fn show(
    step: &mut Step,
    op: &Op,
    operands: &[Value],
    open: &[OpenElements],
    event: impl FnOnce(&dyn OpObserver, &ObservedOp) -> Result<()>,
) -> Result<()> {
    let Step { id, operand_types, result_types, .. } = *step;
    let (run, process) = (step.process.run, step.process.member.id);
    let Some(observer) = run.settings.op_observer.as_deref() else { return Ok(()) };
    let (module, dying) = (run.executable.module(), run.executable.lifetimes().ending_at(id));
    let rerun = &RefCell::new(step);
    event(
        observer,
        &ObservedOp {
            module,
            id,
            process,
            op,
            operands,
            operand_types,
            result_types,
            dying,
            open,
            rerun,
        },
    )
}

impl Rerun for RefCell<&mut Step<'_, '_>> {
    fn evaluate(&self, op: &Op, operands: Values, results: &[Scalar]) -> Result<Values> {
        let step = &mut **RefCell::borrow_mut(self);
        let retyped = |(&ty, &scalar): (&&Type, &Scalar)| match ty.as_tensor() {
            Some(tensor) => TensorType::new(tensor.shape.clone(), scalar).into(),
            None => ty.clone(),
        };
        let types: Vec<Type> = step.result_types.iter().zip(results).map(retyped).collect();
        sanitizer::evaluate_on(step, op, (operands, None), &types)
    }

    fn exchange(
        &self,
        groups: &Groups,
        pattern: Pattern,
        offer: Vec<Tensor>,
    ) -> Result<Option<Exchanged>> {
        let step = RefCell::borrow(self);
        step.process.exchange(step.id, groups, pattern, offer)
    }
}

fn shows_its_regions(op: &Op) -> bool {
    use ControlOp::{AsyncStart, Case, Composite, If, While};
    matches!(
        op,
        Op::Function(_)
            | Op::Control(If | Case | While | Composite { .. } | AsyncStart)
            | Op::Interop(InteropOp::Assuming)
            | Op::Check(CheckOp::RunParallel(_))
            | Op::Sharding(_)
    )
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::testing::{integer, run_with};
    use crate::{Engine, Settings};

    /// Logs the first element of each value, and makes every `reduce` give 1.
    #[derive(Default)]
    struct Log(Mutex<String>);

    impl Log {
        fn add(&self, event: &str, values: &[Value]) -> Result<()> {
            let firsts: Vec<i64> = values.iter().map(|value| value.tensor().integer(0)).collect();
            *self.0.lock().unwrap() += &format!("{event}{firsts:?} ");
            Ok(())
        }
    }

    impl OpObserver for Log {
        fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
            self.add("op", results)?;
            if matches!(op.op, Op::Reduction(_)) {
                results[0] = integer(1).into();
            }
            Ok(())
        }

        fn enter(&self, _: usize, _: RegionId, arguments: &[Value]) -> Result<()> {
            self.add("enter", arguments)
        }

        fn leave(&self, _: usize, _: RegionId, returned: &[Value]) -> Result<()> {
            self.add("leave", returned)
        }
    }

    #[test]
    fn an_observer_sees_into_loops_and_calls_but_not_into_scalar_bodies() {
        let program = "
            func.func @sum(%start: tensor<i32>) -> tensor<i32> {
              %twos = stablehlo.constant dense<2> : tensor<100xi32>
              %sum = stablehlo.reduce(%twos init: %start) applies stablehlo.add across dimensions = [0]
                : (tensor<100xi32>, tensor<i32>) -> tensor<i32>
              return %sum : tensor<i32>
            }
            func.func @main() -> tensor<i32> {
              %zero = stablehlo.constant dense<0> : tensor<i32>
              %last = stablehlo.while(%i = %zero) : tensor<i32> cond {
                %more = stablehlo.compare EQ, %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
                stablehlo.return %more : tensor<i1>
              } do {
                %next = func.call @sum(%i) : (tensor<i32>) -> tensor<i32>
                stablehlo.return %next : tensor<i32>
              }
              return %last : tensor<i32>
            }";
        for engine in [Engine::Fast, Engine::Reference] {
            let log = Arc::new(Log::default());
            let settings =
                Settings { engine, op_observer: Some(log.clone()), ..Settings::default() };
            assert_eq!(run_with(program, &settings).unwrap()[0], integer(1).into());
            assert_eq!(
                *log.0.lock().unwrap(),
                "enter[] op[0] enter[0] op[1] leave[1] enter[0] enter[0] op[2] op[200] leave[1] op[1] \
                 leave[1] enter[1] op[0] leave[0] op[1] leave[1] "
            );
        }
    }
}
