//! From an op to Cranelift's IR, and from that to a program.

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{Function, InstBuilder};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::indexing::IndexingOp;
use dialect::verify::VerifiedModule;
use ir::OpId;

use super::emitter::{Emitter, Needs};
use super::guesses::MOST_ATTEMPTS;
use super::loops::varies;
use super::mapping::Code;
use super::memory::{Held, is_small};
use super::program::{Origin, Program};
use crate::Layout;
use crate::fast::hot::captured;

/// About how long Cranelift takes for an instruction, in nanoseconds.
const INSTRUCTION_TIME: usize = 2000;
const STACK_BYTES: usize = 1 << 20;

pub(in crate::fast) struct Translation {
    target: OwnedTargetIsa,
    function: Function,
    needs: Needs,
    results: Vec<(usize, Layout)>,
}

impl Translation {
    pub(in crate::fast) fn of(module: &VerifiedModule, id: OpId) -> Option<Translation> {
        let (target, mut retracted) = (this_processor()?, Vec::new());
        for _ in 0..MOST_ATTEMPTS {
            let (mut function, mut context) = (Function::new(), FunctionBuilderContext::new());
            function.signature.call_conv = target.default_call_conv();
            let builder = FunctionBuilder::new(&mut function, &mut context);
            let mut emitter = Emitter::new(module, id, builder, &retracted);
            let Some(results) = emitter.root(id) else {
                let wrong = emitter.guesses.wrong?;
                retracted.push(wrong);
                continue;
            };
            let Emitter { mut builder, needs, exit, .. } = emitter;
            builder.ins().jump(exit, &[]);
            builder.switch_to_block(exit);
            builder.ins().return_(&[]);
            builder.seal_all_blocks();
            builder.finalize(target.frontend_config());
            return Some(Translation { target, function, needs, results });
        }
        None
    }

    /// An estimate in nanoseconds.
    pub(in crate::fast) fn compiling_time(&self) -> usize {
        self.function.dfg.num_insts() * INSTRUCTION_TIME
    }

    pub(in crate::fast) fn compile(self) -> Option<Program> {
        let Translation { target, function, needs, results } = self;
        let code = stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || {
            let mut context = Context::for_function(function);
            let compiled = context.compile(&*target, &mut ControlPlane::default());
            debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err());
            // A relocation asks for the platform's maths library, in place of an instruction that is missing.
            Code::new(compiled.ok().filter(|it| it.buffer.relocs().is_empty())?.code_buffer())
        })?;
        let Needs { ports, steps, scratch_bytes, call_depth } = needs;
        Some(Program { code, ports, steps, results, scratch_bytes, call_depth })
    }
}

/// `None` on any but those whose bits have been compared.
fn this_processor() -> Option<OwnedTargetIsa> {
    let is_known = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
        && cfg!(all(target_endian = "little", target_pointer_width = "64"));
    let mut flags = is_known.then(settings::builder)?;
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(any(test, debug_assertions)) { "true" } else { "false" }),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

impl Emitter<'_> {
    /// Emits the op between its ports, and returns those of its results.
    fn root(&mut self, id: OpId) -> Option<Vec<(usize, Layout)>> {
        let module = self.module;
        let mut inputs = Vec::new();
        for (position, value) in module[id].operand_values().enumerate() {
            let layout = self.layout_of(value)?;
            let is_updated = match module.op(id) {
                Op::Control(ControlOp::While) => varies(module, id, position)?,
                Op::Indexing(IndexingOp::Scatter(scatter)) => position < scatter.count,
                _ => false,
            };
            inputs.push(self.port(Origin::Input, &layout, is_updated && !is_small(&layout)));
        }
        let operands = inputs.clone();
        for value in captured(module, id) {
            let input = self.port(Origin::Input, &self.layout_of(value)?, false);
            inputs.push(input.clone());
            let held = self.constant_of(value).unwrap_or(input);
            self.values.insert(value, held);
        }
        let results = self.op(id, &operands)?;
        results.iter().map(|result| self.output(result, &inputs)).collect()
    }

    fn output(&mut self, result: &Held, inputs: &[Held]) -> Option<(usize, Layout)> {
        let layout = result.window.layout();
        self.require_current(result)?;
        if let Some(port) = inputs.iter().position(|input| result.lies_as(input)) {
            return Some((port, layout));
        }
        let target = self.port(Origin::Fresh, &layout, true);
        self.store(result, &target)?;
        Some((self.needs.ports.len() - 1, layout))
    }
}
