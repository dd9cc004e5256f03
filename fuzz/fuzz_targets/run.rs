//! Verifies a program and runs its functions on both engines, which must give the same bits.
#![no_main]

use std::sync::Arc;
use std::time::Duration;

use dialect::ops::function::function_type;
use dialect::verify::{self, VerifiedModule};
use interpreter::Random;
use interpreter::{Engine, Executable, Feeds, Infeed, Layout, Result, Settings};
use interpreter::{Tensor, Value, Values};
use ir::diagnostic::{Finding, Kind};
use ir::{OpId, TensorType, Type};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use scalar::Number;

const MAX_BYTES: usize = 1 << 16;
const TIMEOUT: Duration = Duration::from_millis(50);

fuzz_target!(|program: &[u8]| -> Corpus {
    let Some(module) = str::from_utf8(program).ok().and_then(verified) else {
        return Corpus::Reject;
    };
    let executable = Executable::new(Arc::new(module));
    let module = executable.module();
    for function in module.walk(module.root()).filter(|&op| module[op].name == "func.func").take(4)
    {
        if executable.unsupported(function, &Settings::default()).is_empty() {
            let outcome = |engine| run(&executable, function, engine, program.len() as u64);
            match (outcome(Engine::Reference), outcome(Engine::Fast)) {
                (Err(fault), _) | (_, Err(fault)) if fault.kind == Kind::CannotJudge => {}
                (Ok(reference), Ok(fast)) => assert_eq!(reference, fast),
                (Err(_), Err(_)) => {}
                (reference, fast) => panic!("only one engine fails: {reference:?}, {fast:?}"),
            }
        }
    }
    Corpus::Keep
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    stablehlo_oracle_fuzz::mutate_program(data, size, max_size, seed)
});

fn verified(text: &str) -> Option<VerifiedModule> {
    let (mut module, mut findings) = (ir::Module::default(), Vec::new());
    let root = dialect::text::read(text, 0..text.len(), &mut module, &mut findings)?;
    let options = verify::Options { allow_unregistered: false };
    let module = verify::verify(module, root, options, &mut findings).ok()?;
    let may_run = |finding: &Finding| matches!(finding.kind, Kind::Notice | Kind::Warning);
    findings.iter().all(may_run).then_some(module)
}

/// The results and the outfeed.
fn run(
    executable: &Executable,
    function: OpId,
    engine: Engine,
    seed: u64,
) -> Result<(Values, Vec<Tensor>)> {
    let (mut inputs, mut outfeed) = (Inputs(Random::new(seed)), Vec::new());
    let types = function_type(&executable.module()[function]).into_iter().flat_map(|ty| &ty.inputs);
    let arguments = types
        .map(|ty| Value::assemble(ty, &mut |leaf| inputs.value(leaf)))
        .collect::<Result<_>>()?;
    let settings = Settings {
        engine,
        threads: 1,
        timeout: Some(TIMEOUT),
        max_memory: Some(MAX_BYTES),
        ..Settings::default()
    };
    let feeds = Feeds { infeed: &mut inputs, outfeed: &mut outfeed };
    let results = executable.run(function, arguments, feeds, &settings, &mut Vec::new())?;
    Ok((results, outfeed))
}

struct Inputs(Random);

impl Inputs {
    fn value(&mut self, ty: &Type) -> Result<Value> {
        match ty {
            Type::Token => Ok(Value::Token),
            Type::Tensor(ty) => self.tensor(ty).map(Value::Tensor),
            _ => self.filled(&Layout::of(ty)?).map(Value::Tensor),
        }
    }

    fn tensor(&mut self, ty: &TensorType) -> Result<Tensor> {
        let size = [0, 1, 2, 2, 2, 2, 2, 3][self.0.word() as usize % 8];
        let shape = ty.shape.iter().map(|dim| dim.or(Some(size))).collect();
        let tensor =
            self.filled(&Layout::of_tensor(&TensorType::new(shape, ty.element.clone()))?)?;
        let fits = Value::Tensor(tensor.clone()).conforms_to(&ty.clone().into());
        fits.then_some(tensor).ok_or_else(no_input)
    }

    /// Small numbers, and now and then one from the edge of the type.
    fn filled(&mut self, layout: &Layout) -> Result<Tensor> {
        if layout.byte_count() > MAX_BYTES {
            return Err(no_input());
        }
        let (mut tensor, scalar) = (self.0.tensor(layout), layout.scalar);
        let edges = match scalar.integer_range() {
            Some((least, greatest)) => [least, greatest, least.max(-1), 0].map(Number::Integer),
            None => [f64::NAN, f64::INFINITY, -0.0, -1e-40].map(Number::Float),
        };
        for element in tensor.bytes_mut().chunks_exact_mut(scalar.size()) {
            if let Some(&edge) = edges.get(self.0.word() as usize % 24) {
                scalar.write(edge, element);
            }
        }
        Ok(tensor)
    }
}

impl Infeed for Inputs {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        wanted.iter().map(|ty| self.tensor(ty)).collect()
    }
}

fn no_input() -> Finding {
    ir::limits::Limit::Elements.diagnostic()
}
