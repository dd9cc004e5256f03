//! A program, or a part that is cut from one, with its real inputs and our run of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use dialect::build::Builder;
use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::rewrite::Rewriter;
use dialect::verify::VerifiedModule;
use interpreter::{Executable, ObservedOp, OpObserver, Settings, Tensor, Value, Values};
use ir::{Attribute, Element, OpId, RegionId, Type, ValueId};
use judge::{Baseline, tensors_of};
use scalar::{Scalar, with_standard_mode};

use crate::Result;
use crate::suite::{Arrays, Contents, Description};

/// A larger constant that is cut out becomes an input, which keeps the program's text short.
const LARGEST_KEPT_CONSTANT: usize = 4096;

pub(super) struct Piece {
    pub(super) module: Arc<VerifiedModule>,
    pub(super) executable: Executable,
    pub(super) baseline: Baseline,
}

/// As a back end is given it: with `entry` as `@main`.
pub(crate) fn text(module: &VerifiedModule, entry: OpId) -> Result<String> {
    let print = |module: &VerifiedModule| {
        with_standard_mode(|| dialect::print::module(module, module.root()))
    };
    if module[entry].symbol_name() == Some("main") {
        return Ok(print(module));
    }
    let mut rewriter = Rewriter::new(module);
    rewriter.remove_unused_functions(entry)?;
    rewriter.set_attribute(entry, "sym_name", Attribute::string("main"));
    rewriter.remove_attribute(entry, "sym_visibility");
    Ok(print(&rewriter.finish()?))
}

pub(super) fn is_small_constant(module: &VerifiedModule, op: OpId) -> bool {
    matches!(module.op(op), Op::Elementwise(ElementwiseOp::Constant(elements))
        if elements.bytes().is_some_and(|bytes| bytes.len() <= LARGEST_KEPT_CONSTANT))
}

/// Many back ends take no token or `index` from outside, and return none.
fn is_data(ty: &Type) -> bool {
    ty.leaves().all(|leaf| leaf.as_tensor().is_some_and(|it| it.element != Element::Index))
}

impl Piece {
    pub(super) fn whole(module: Arc<VerifiedModule>, baseline: &Baseline) -> Piece {
        let baseline = Baseline {
            arguments: baseline.arguments.clone(),
            infeed: baseline.infeed.clone(),
            expected: baseline.expected.clone(),
            ..*baseline
        };
        Piece { executable: Executable::new(module.clone()), module, baseline }
    }

    pub(super) fn run(
        module: VerifiedModule,
        function: OpId,
        (arguments, infeed): (Values, Vec<Tensor>),
        settings: &Settings,
    ) -> Result<Piece> {
        let returned = module.types_of(&module.returned_by(module[function].regions[0]));
        let results =
            returned.iter().flat_map(Type::leaves).filter(|ty| ty.element().is_some()).count();
        let (module, start) = (Arc::new(module), Instant::now());
        let executable = Executable::new(module.clone());
        let mut baseline = Baseline {
            function,
            arguments,
            infeed,
            expected: vec![],
            results,
            time: Duration::ZERO,
        };
        baseline.expected = baseline.replay(&executable, &settings.unobserved())?.outputs;
        baseline.time = start.elapsed();
        Ok(Piece { module, executable, baseline })
    }

    /// A program that returns its argument.
    pub(super) fn identity(settings: &Settings) -> Result<Piece> {
        let mut builder = Builder::new();
        let ty = Type::tensor(&[2], Scalar::F32);
        let entry = builder.function("main", &[ty], |_, arguments| Ok(arguments.to_vec()))?;
        let arguments = Values::from_iter([Tensor::zeros(Scalar::F32, &[2]).into()]);
        Piece::run(builder.finish()?, entry, (arguments, Vec::new()), settings)
    }

    pub(super) fn takes_only_data(&self) -> bool {
        let mut blocks = self.module.blocks(self.baseline.function);
        blocks.all(|block| self.module.types_of(&self.module[block].arguments).iter().all(is_data))
    }

    /// Those of the entry's body, without its small constants.
    pub(super) fn ops(&self) -> Vec<OpId> {
        let mut ops = Vec::from_iter(self.module.children(self.baseline.function));
        ops.pop();
        ops.retain(|&op| !is_small_constant(&self.module, op));
        ops
    }

    /// Some of `ops`, on the values that they take in our run.
    pub(super) fn keeping(&self, ops: &[OpId], settings: &Settings) -> Result<Piece> {
        let (module, entry) = (&*self.module, self.baseline.function);
        let definers =
            ops.iter().flat_map(|&op| module.used_by(op)).filter_map(|it| module.definer(it));
        let is_kept =
            |&op: &OpId| is_small_constant(module, op) && module.parent(op) == Some(entry);
        let mut constants = Vec::from_iter(definers.filter(is_kept));
        constants.sort_unstable();
        constants.dedup();
        let mut rewriter = Rewriter::new(module);
        let taken = rewriter.isolate(entry, &[&constants, ops].concat())?;
        let mut returned = rewriter.returned_by(rewriter[entry].regions[0]);
        returned.retain(|&value| is_data(rewriter.type_of(value)));
        let terminator = rewriter.children(entry).next_back().expect("a body has a terminator");
        rewriter.set_operands(terminator, &returned);
        rewriter.update_signature(entry);

        let values = Arc::new(Recorder(Mutex::new(taken.iter().map(|&it| (it, None)).collect())));
        let parameters = module.entry_block(module[entry].regions[0]).map(|body| &body.arguments);
        values.record(parameters.map_or(&[], Vec::as_slice), &self.baseline.arguments);
        if taken.iter().any(|&value| module.definer(value).is_some()) {
            let op_observer: Option<Arc<dyn OpObserver>> = Some(values.clone());
            self.baseline
                .replay(&self.executable, &Settings { op_observer, ..settings.unobserved() })?;
        }
        let mut values = values.0.lock().unwrap_or_else(PoisonError::into_inner);
        let arguments = taken.iter().map(|it| values.remove(it).flatten().unwrap_or(Value::Token));
        let inputs = (arguments.collect(), self.baseline.infeed.clone());
        Piece::run(rewriter.finish()?, entry, inputs, settings)
    }

    /// What may stand in the place of `op`: the body of its callee, a branch, or one trip of its loop.
    pub(super) fn insides(&self, op: OpId) -> Vec<RegionId> {
        use dialect::ops::control::ControlOp::{Case, If, While};
        match (self.module.op(op), self.module.callee(op)) {
            (_, Some(callee)) => self.module[callee].regions.to_vec(),
            (Op::Control(If | Case), _) => self.module[op].regions.to_vec(),
            (Op::Control(While), _) => self.module[op].regions[1..].to_vec(),
            _ => Vec::new(),
        }
    }

    pub(super) fn opened(&self, op: OpId, inside: RegionId, settings: &Settings) -> Result<Piece> {
        let Baseline { function, arguments, infeed, .. } = &self.baseline;
        let mut rewriter = Rewriter::new(&self.module);
        rewriter.inline(op, inside)?;
        rewriter.remove_unused_functions(*function)?;
        Piece::run(rewriter.finish()?, *function, (arguments.clone(), infeed.clone()), settings)
    }

    pub(super) fn case(&self, about: String) -> Result<Contents> {
        let Baseline { function, arguments, infeed, expected, results, .. } = &self.baseline;
        let mut names =
            self.module.walk(self.module.root()).map(|op| self.module[op].name.as_str());
        let has_infeed = names.any(|name| matches!(name, "stablehlo.infeed" | "stablehlo.recv"));
        let arrays = Arrays {
            inputs: tensors_of(arguments),
            infeed: if has_infeed { infeed.clone() } else { Vec::new() },
            results: expected[..*results].to_vec(),
            outfeed: expected[*results..].to_vec(),
        };
        let description = Description { about, ..Description::default() };
        Ok(Contents { program: text(&self.module, *function)?, description, arrays })
    }
}

/// Keeps the values that it has a place for.
struct Recorder(Mutex<HashMap<ValueId, Option<Value>>>);

impl Recorder {
    fn record(&self, ids: &[ValueId], values: &[Value]) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (id, value) in ids.iter().zip(values) {
            kept.entry(*id).and_modify(|place| *place = Some(value.clone()));
        }
    }
}

impl OpObserver for Recorder {
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        self.record(&op.module[op.id].results, results);
        Ok(())
    }
}
