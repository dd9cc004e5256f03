//! Each case in `cases/` is the body of a `@main`. Its line `// open:` has a word for each output, with a letter for
//! each element (`.` determined, `F` free, `D` dependent), or `-` if all are determined.
//! Each `// notice:` line is a part of one notice.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use arrays::Entries;
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::verify::{Options, verify};
use interpreter::sanitizer::MatrixOp;
use interpreter::{
    CustomCalls, Engine, Feeds, Freedom, ObservedOp, OpObserver, Tensor, Value, Values,
};
use ir::OpId;
use scalar::Number;

use super::mask::Mask;
use super::rules::Flow;
use super::*;

const ALIASES: &str = "!i = tensor<i32>  !v = tensor<4xi32>  !u = tensor<4xui32>  !p = tensor<4xi1>  !b = tensor<i1>
    !f = tensor<f32>  !w = tensor<4xf32>  !m = tensor<2x2xf32>  !n = tensor<3x3xf32>  !x = tensor<2x2xi32>
    sdy.mesh @mesh = <[\"x\"=2]>
    func.func private @quotient(%a: !v, %b: !v) -> !v {
      %q = stablehlo.divide %a, %b : !v
      return %q : !v
    }
    func.func private @sum(%a: !i, %b: !i) -> !i {
      %sum = stablehlo.add %a, %b : !i
      return %sum : !i
    }";

/// Every case may use these. The third element of `%q` is free.
const PRELUDE: &str = "%a = stablehlo.constant dense<[8, 6, 4, 2]> : !v
    %b = stablehlo.constant dense<[1, 2, 0, 2]> : !v
    %zero = stablehlo.constant dense<0> : !i
    %one = stablehlo.constant dense<1> : !i
    %q = func.call @quotient(%a, %b) : (!v, !v) -> !v";

/// A module, and its `@main` if that takes no arguments.
fn load(text: &str) -> std::result::Result<(Executable, OpId), String> {
    let (mut module, mut findings) = (ir::Module::default(), Vec::new());
    let root = dialect::text::read(text, 0..text.len(), &mut module, &mut findings);
    let verified =
        root.and_then(|root| verify(module, root, Options::default(), &mut findings).ok());
    let module = verified.ok_or_else(|| format!("{findings:?}"))?;
    let is_main = |&op: &OpId| {
        module[op].symbol_name() == Some("main")
            && module
                .entry_block(module[op].regions[0])
                .is_some_and(|body| body.arguments.is_empty())
    };
    let main = module.children(module.root()).find(is_main).ok_or("there is no `@main`")?;
    Ok((Executable::new(Arc::new(module)), main))
}

fn run_main(executable: &Executable, main: OpId, settings: &Settings) -> Result<Run> {
    let (mut outfeed, mut notices) = (Vec::new(), Vec::new());
    let feeds = Feeds { infeed: &mut Entries::new(std::iter::empty()), outfeed: &mut outfeed };
    let results = executable.run(main, Values::new(), feeds, settings, &mut notices)?;
    let results = results.iter().flat_map(Value::leaves).filter_map(Value::as_tensor);
    Ok(Run { outputs: results.cloned().chain(outfeed).collect(), notices })
}

fn traced(body: &str, engine: Engine) -> std::result::Result<Trace, String> {
    let (_, types) = body.trim_end().rsplit_once(" : ").expect("a case ends with a return");
    let (executable, main) =
        load(&format!("{ALIASES}\nfunc.func @main() -> ({types}) {{\n{PRELUDE}\n{body}\n}}"))?;
    let run = |settings: &Settings| run_main(&executable, main, settings);
    trace(&run, &executable, &Settings { engine, ..Settings::default() })
        .map_err(|fault| fault.message.clone())
}

fn fault(case: &str, engine: Engine) -> Option<String> {
    let lines = |key| case.lines().filter_map(move |line| line.strip_prefix(key));
    let letter = |openness: &Openness| ['.', 'F', 'D'][*openness as usize];
    let trace = match traced(case, engine) {
        Ok(trace) => trace,
        Err(message) => return Some(message),
    };
    let words: Vec<String> = trace
        .outputs
        .iter()
        .map(|it| it.as_ref().map_or("-".into(), |it| it.iter().map(letter).collect()))
        .collect();
    let notices: Vec<&str> = trace.notices.iter().map(|notice| &*notice.message).collect();
    let wanted: Vec<&str> = lines("// notice: ").collect();
    let has_notices = wanted.is_empty()
        || (wanted.len() == notices.len()
            && wanted.iter().zip(&notices).all(|(part, notice)| notice.contains(part)));
    let is_explained = notices.is_empty() == trace.outputs.iter().all(Option::is_none);
    let is_right = lines("// open: ").eq([words.join(" ")]) && has_notices && is_explained;
    (!is_right).then(|| format!("found {}, with {notices:?}", words.join(" ")))
}

fn check(cases: &str) {
    let faults = |case: &str| {
        let found =
            [Engine::Fast, Engine::Reference].into_iter().find_map(|engine| fault(case, engine))?;
        Some(format!("{}\n    {found}", case.trim().lines().next()?))
    };
    let faults: Vec<String> = cases.split("// -----").filter_map(faults).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn only_the_elements_that_meet_open_behaviour_are_open() {
    check(include_str!("cases/sources.mlir"));
}

#[test]
fn open_elements_reach_just_what_depends_on_them() {
    check(include_str!("cases/flow.mlir"));
}

#[test]
fn factorizations_leave_open_what_they_must() {
    check(include_str!("cases/matrices.mlir"));
}

/// Changes one element of one operand of each op, and notes the ops whose rule misses a result that changes with it.
#[derive(Default)]
struct Changer {
    tried: AtomicUsize,
    missed: Mutex<Vec<String>>,
}

impl OpObserver for Changer {
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let is_plain =
            |ty: &&ir::Type| ty.as_tensor().is_some_and(|it| it.element.as_scalar().is_some());
        let only_computes = match op.op {
            Op::Control(ControlOp::CustomCall(_)) => {
                MatrixOp::of(op.op, op.operands, &CustomCalls::default()).is_some()
            }
            Op::Elementwise(_)
            | Op::Chlo(_)
            | Op::Layout(_)
            | Op::Indexing(_)
            | Op::Linalg(_)
            | Op::Reduction(_) => true,
            _ => false,
        };
        if !only_computes || !op.operand_types.iter().chain(op.result_types).all(is_plain) {
            return Ok(());
        }
        let ours: Vec<&Tensor> = results.iter().filter_map(Value::as_tensor).collect();
        let scalars: Vec<_> = ours.iter().map(|result| result.scalar()).collect();
        for (index, operand) in op.operands.iter().filter_map(Value::as_tensor).enumerate() {
            for at in (0..operand.len()).step_by(operand.len() / 3 + 1) {
                let other = match operand.number(at) {
                    Number::Integer(value) => Number::Integer(value ^ 1),
                    number => Number::Float(3.0 - number.parts().0),
                };
                let (mut operands, mut changed): (Values, _) =
                    (op.operands.into(), operand.clone());
                changed.set_element(at, &Tensor::from_number(operand.scalar(), other));
                operands[index] = changed.into();
                let Ok(theirs) = op.evaluate(operands, &scalars) else { continue };

                let (mut masks, open) =
                    (vec![Mask::DETERMINED; op.operands.len()], Mark::new(Freedom::Any, 0));
                masks[index] =
                    Mask::tabulate(
                        operand.shape(),
                        |it| if it == at { open } else { Mark::DETERMINED },
                    );
                let (calls, operands) = (&CustomCalls::default(), op.operands.iter().collect());
                let masks = Flow { op, calls, operands, masks, results: results.iter().collect() }
                    .follow()?;
                self.tried.fetch_add(1, Ordering::Relaxed);
                for ((ours, theirs), mask) in
                    ours.iter().zip(theirs.iter().filter_map(Value::as_tensor)).zip(masks)
                {
                    let changes = |it| {
                        ours.element(it) != theirs.element(it)
                            && ours.number(it) != theirs.number(it)
                    };
                    if (0..ours.len()).any(|it| !mask.at(it).is_open() && changes(it)) {
                        let name = &op.module[op.id].name;
                        self.missed.lock().unwrap().push(format!(
                            "{name}: element {at} of operand {index} in {:?}",
                            op.operands
                        ));
                    }
                }
            }
        }
        Ok(())
    }
}

#[test]
fn no_rule_misses_an_element_that_changes_with_an_operand() {
    let changer = Arc::new(Changer::default());
    let settings =
        Settings { sanitize: true, op_observer: Some(changer.clone()), ..Settings::default() };
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/run")).unwrap();
    for text in files.filter_map(|file| std::fs::read_to_string(file.ok()?.path()).ok()) {
        for (executable, main) in text.split("// -----").filter_map(|section| load(section).ok()) {
            // Some of these programs are meant to fail.
            let _ = run_main(&executable, main, &settings);
        }
    }
    assert!(changer.tried.load(Ordering::Relaxed) > 1000);
    assert_eq!(*changer.missed.lock().unwrap(), [""; 0]);
}
