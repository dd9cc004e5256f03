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

use crate::reference::{self, Frame};
use crate::runtime::context::{Evaluator, OpContext, Regions};
use crate::runtime::executor::{Executor, Shortcut};
use crate::runtime::observer::{Exchanged, Rerun, Watch};
use crate::runtime::process::Process;
use crate::{ObservedOp, OpObserver, OpenElements, Result, Tensor, Value, Values, sanitizer};

/// An engine, whose regions go op by op whenever a process is being watched.
pub(crate) struct Observed<'a>(pub(crate) &'a dyn Executor);

impl Executor for Observed<'_> {
    fn run_isolated(
        &self,
        process: &mut Process,
        region: RegionId,
        arguments: Values,
    ) -> Result<Values> {
        match process.watch {
            Watch::Nothing => self.0.run_isolated(process, region, arguments),
            _ => ObservedFrame::default().run_region(process, region, arguments),
        }
    }

    fn evaluate(&self, op: &Op, context: &mut OpContext) -> Result<Values> {
        self.0.evaluate(op, context)
    }

    fn shortcut(
        &self,
        process: &Process,
        work: &Shortcut,
        operands: &[Tensor],
    ) -> Option<Vec<Tensor>> {
        self.0.shortcut(process, work, operands)
    }
}

#[derive(Default)]
struct ObservedFrame(Frame);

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

    fn evaluator(&self, _: bool) -> Evaluator {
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

fn evaluate(op: &Op, context: &mut OpContext) -> Result<Values> {
    if let Watch::Body(_) = context.process.watch {
        return sanitizer::evaluate_in_body(op, context);
    }
    context.process.watch = Watch::Nothing;
    let results = evaluate_watched(op, context);
    context.process.watch = Watch::Ops;
    results
}

fn evaluate_watched(op: &Op, context: &mut OpContext) -> Result<Values> {
    let (settings, operands) = (context.process.run.settings, context.operands.clone());
    show(context, op, &operands, &[], |observer, op| observer.before(op))?;
    if shows_its_regions(op) || (settings.sanitize && sanitizer::must_watch_regions(op, context)) {
        context.process.watch = Watch::Ops;
    }
    let mut results = sanitizer::evaluate_alone(op, context)?;
    context.process.watch = Watch::Nothing;
    let mut open = Vec::new();
    if settings.sanitize {
        open = sanitizer::inspect(op, context, &operands, &results)?;
        sanitizer::report(context, &open);
    }
    show(context, op, &operands, &open, |observer, op| observer.after(op, &mut results))?;
    Ok(results)
}

fn show(
    context: &mut OpContext,
    op: &Op,
    operands: &[Value],
    open: &[OpenElements],
    event: impl FnOnce(&dyn OpObserver, &ObservedOp) -> Result<()>,
) -> Result<()> {
    let OpContext { id, operand_types, result_types, .. } = *context;
    let (run, process) = (context.process.run, context.process.member.id);
    let Some(observer) = run.settings.op_observer.as_deref() else { return Ok(()) };
    let (module, dying) = (&*run.loaded.module, run.loaded.lifetimes().ending_at(id));
    let rerun = &RefCell::new(context);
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

impl Rerun for RefCell<&mut OpContext<'_, '_>> {
    fn evaluate(&self, op: &Op, operands: Values, results: &[Scalar]) -> Result<Values> {
        let context = &mut **RefCell::borrow_mut(self);
        let retyped = |(&ty, &scalar): (&&Type, &Scalar)| match ty.as_tensor() {
            Some(tensor) => TensorType::new(tensor.shape.clone(), scalar).into(),
            None => ty.clone(),
        };
        let types: Vec<Type> = context.result_types.iter().zip(results).map(retyped).collect();
        sanitizer::evaluate_on(context, op, (operands, None), &types)
    }

    fn exchange(
        &self,
        groups: &Groups,
        pattern: Pattern,
        offer: Vec<Tensor>,
    ) -> Result<Option<Exchanged>> {
        let context = RefCell::borrow(self);
        context.process.exchange(context.id, groups, pattern, offer)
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
