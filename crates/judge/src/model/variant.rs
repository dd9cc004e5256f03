//! The same program as another back end might compute it. Its arguments and outputs keep their types.

use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::linalg::LinalgOp;
use interpreter::{Executable, Result, Settings, TargetClass, target_class};
use ir::limits::with_stack;
use ir::{OpId, RegionId, ValueId};
use scalar::{Number, Scalar};

use super::editor::Editor;
use super::flow::{computes_with_floats, is_in_scalar_body};
use super::graph::{arguments, body_of};
use super::noisy::{self, Sample};
use super::role::{Role, computed_in, is_quantized};
use super::widen::{Widening, keeps_its_types, stored};
use super::{Model, factorization, in_order, round_terms};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Variant {
    /// Narrow floats stay in `f32` from op to op.
    Unrounded,
    /// That, with noise in place of each rounding, `gain` times as large.
    Noisy { seed: u32, gain: f32 },
    /// Every float stays in `f64` from op to op.
    Double,
    /// Subnormal operands and results are zeros.
    Flushed,
    /// Long sums go from left to right.
    InOrder,
    /// The terms that noise takes for counts are one ULP larger, in sums that round.
    RoundTerms,
}

type Scalars = Vec<Option<Scalar>>;

struct Rewriting<'a> {
    model: &'a Model<'a>,
    variant: Variant,
    widening: Widening,
    editor: Editor,
    /// Functions that something calls which knows nothing of this variant.
    fixed: Vec<OpId>,
    sums: in_order::Sums,
}

impl Model<'_> {
    /// The variant and the settings to run it with; `None` if it would compute just what the program does.
    pub(crate) fn variant(
        &self,
        variant: Variant,
        settings: &Settings,
    ) -> Result<Option<(Executable, Settings)>> {
        let widening = match variant {
            Variant::Unrounded | Variant::Noisy { .. } => Widening::to(Scalar::F32, self),
            Variant::Double => Widening::to(Scalar::F64, self),
            Variant::Flushed | Variant::InOrder | Variant::RoundTerms => Widening::none(),
        };
        let (editor, fixed) = (Editor::new(self.module), self.fixed_functions());
        let mut rewriting =
            Rewriting { model: self, variant, widening, editor, fixed, sums: Default::default() };
        for &op in &self.flow.ops {
            if matches!(self.module.op(op), Op::Function(FunctionOp::Function)) {
                rewriting.function(op);
            }
        }
        if !rewriting.editor.has_changed {
            return Ok(None);
        }
        let mut settings = settings.clone();
        factorization::register(&mut settings.custom_calls);
        round_terms::register(&mut settings.custom_calls);
        rewriting.sums.register(&mut settings.custom_calls);
        Ok(Some((Executable::new(Arc::new(rewriting.editor.finish()?)), settings)))
    }

    fn fixed_functions(&self) -> Vec<OpId> {
        let mut fixed = vec![self.entry];
        for op in self.module.walk(self.module.root()) {
            match self.module.op(op) {
                Op::Control(ControlOp::CustomCall(call)) => {
                    fixed.extend(
                        call.called_computations
                            .iter()
                            .filter_map(|name| self.module.symbol(op, name)),
                    );
                }
                Op::Check(CheckOp::RunParallel(grid)) => {
                    fixed.extend(grid.programs.iter().chain(&grid.infeed))
                }
                _ => {}
            }
        }
        fixed
    }
}

impl Rewriting<'_> {
    fn stored(&self, values: impl IntoIterator<Item = ValueId>) -> Scalars {
        values.into_iter().map(|value| stored(self.model.module, value)).collect()
    }

    fn at_boundary(&self, values: &[ValueId]) -> Scalars {
        values.iter().map(|&value| self.widening.at_boundary(self.model.module, value)).collect()
    }

    /// The element types of a function's arguments and results.
    fn signature(&self, function: OpId) -> Option<[Scalars; 2]> {
        let module = self.model.module;
        let body = body_of(module, function)?;
        Some([arguments(module, body), &module.returned_by(body)].map(|values| {
            match self.fixed.contains(&function) {
                true => self.stored(values.iter().copied()),
                false => self.at_boundary(values),
            }
        }))
    }

    fn function(&mut self, function: OpId) {
        let Some([inputs, results]) = self.signature(function) else { return };
        self.region(self.model.module[function].regions[0], &inputs, &results);
        self.editor.update_signature(function);
    }

    fn region(&mut self, region: RegionId, inputs: &[Option<Scalar>], results: &[Option<Scalar>]) {
        let module = self.model.module;
        let &[block] = &module[region].blocks[..] else { return };
        let (Some(&terminator), outer) = (module[block].ops.last(), self.editor.place) else {
            return;
        };
        self.retype(&module[block].arguments, inputs);
        for pair in module[block].ops.windows(2) {
            self.editor.place = [pair[0], pair[1]];
            with_stack(|| self.op(pair[0]));
        }
        self.editor.place = [terminator; 2];
        let operands = self.operands(terminator, results);
        self.editor.keep(&operands);
        self.editor.place = outer;
    }

    fn retype(&mut self, values: &[ValueId], scalars: &[Option<Scalar>]) {
        for (&value, &scalar) in values.iter().zip(scalars) {
            if let Some(scalar) = scalar.filter(|&scalar| self.editor.scalar(value) != Some(scalar))
            {
                let ty = self.editor.with_scalar(value, scalar);
                self.editor.retype(value, &ty);
            }
        }
    }

    /// The op's operands as they are now, each converted if a type is given for it.
    fn operands(&mut self, op: OpId, scalars: &[Option<Scalar>]) -> Vec<ValueId> {
        let convert = |(index, value)| {
            self.editor.convert(self.editor.current(value), scalars.get(index).copied().flatten())
        };
        self.model.module[op].operand_values().enumerate().map(convert).collect()
    }

    fn op(&mut self, op: OpId) {
        let module = self.model.module;
        let (results, regions) = (&module[op].results[..], &module[op].regions);
        let [inputs, outputs] = match (module.op(op), module.callee(op)) {
            (_, Some(callee)) => self.signature(callee).unwrap_or_else(|| {
                [self.stored(module[op].operand_values()), self.stored(results.iter().copied())]
            }),
            (Op::Control(ControlOp::While), _) => {
                let state = self.at_boundary(results);
                self.region(regions[0], &state, &[]);
                self.region(regions[1], &state, &state);
                [state.clone(), state]
            }
            (Op::Control(ControlOp::If | ControlOp::Case), _) => {
                let outputs = self.at_boundary(results);
                regions.iter().for_each(|&region| self.region(region, &[], &outputs));
                [Vec::new(), outputs]
            }
            (Op::Control(ControlOp::OptimizationBarrier), _) => {
                [(); 2].map(|()| self.at_boundary(results))
            }
            // A program's own checks are about its own rounding.
            (Op::Check(CheckOp::Expect(_)), _) => return self.passed_check(op),
            (Op::Control(ControlOp::CustomCall(call)), _)
                if target_class(&call.target) == Some(TargetClass::Check) =>
            {
                return self.passed_check(op);
            }
            _ => return self.computation(op),
        };
        let operands = self.operands(op, &inputs);
        self.retype(results, &outputs);
        self.editor.keep(&operands);
    }

    fn passed_check(&mut self, op: OpId) {
        let module = self.model.module;
        for &result in &module[op].results {
            let passed = self
                .editor
                .derive(result, |builder| builder.number(Scalar::I1, Number::Integer(1)));
            self.editor.substitute(result, passed);
        }
        let has_changed = self.editor.has_changed;
        self.editor.remove();
        self.editor.has_changed = has_changed;
    }

    fn computation(&mut self, op: OpId) {
        let (model, module) = (self.model, self.model.module);
        let (results, is_noisy) = (&module[op].results[..], model.flow.noisy.contains(op));
        let drops_algorithm = self.variant == Variant::Double && self.drop_algorithm(op);
        let is_widened = |value: ValueId| {
            self.editor.scalar(self.editor.current(value)) != stored(module, value)
        };
        let is_wide = (drops_algorithm || !keeps_its_types(model, op))
            && (is_noisy || module[op].operand_values().any(is_widened));
        let scalars = |rewriting: &Self, values: &[ValueId]| -> Scalars {
            let stored = rewriting.stored(values.iter().copied()).into_iter();
            stored
                .map(|scalar| {
                    scalar.map(
                        |scalar| if is_wide { rewriting.widening.widened(scalar) } else { scalar },
                    )
                })
                .collect()
        };
        // These read operands of any type, so that weights need no wide copy.
        let takes_any_type = match module.op(op) {
            Op::Linalg(LinalgOp::DotGeneral(_)) => {
                results.iter().all(|&result| stored(module, result).is_some_and(Scalar::is_float))
            }
            other => matches!(other, Op::Elementwise(ElementwiseOp::Convert)),
        };
        let inputs = if is_wide && takes_any_type {
            Vec::new()
        } else {
            scalars(self, &Vec::from_iter(module[op].operand_values()))
        };
        let mut operands = self.operands(op, &inputs);
        for &region in &module[op].regions {
            self.region(
                region,
                &scalars(self, arguments(module, region)),
                &scalars(self, &module.returned_by(region)),
            );
        }
        self.retype(results, &scalars(self, results));
        match (self.variant, model.flow.roles[op]) {
            (Variant::Noisy { seed, gain }, Some(role)) if is_noisy => {
                self.with_noise(Sample { model, op, seed, gain }, role, operands);
            }
            (Variant::Flushed, _)
                if computes_with_floats(module, op) && !is_in_scalar_body(module, op) =>
            {
                operands
                    .iter_mut()
                    .for_each(|operand| *operand = noisy::flush(&mut self.editor, *operand));
                self.editor.keep(&operands);
                for &result in results {
                    let flushed = noisy::flush(&mut self.editor, result);
                    self.editor.substitute(result, flushed);
                }
            }
            (Variant::InOrder, Some(Role::Sum { terms }))
                if self.sums.replace(&mut self.editor, model, op, terms, &operands) => {}
            (Variant::RoundTerms, Some(Role::Sum { terms })) => {
                round_terms::raise(&mut self.editor, model, op, terms, &mut operands);
                self.editor.keep(&operands);
            }
            _ => self.editor.keep(&operands),
        }
    }

    /// A back end may multiply more precisely than a product's algorithm asks.
    fn drop_algorithm(&mut self, op: OpId) -> bool {
        let is_plain = self.model.module[op].operands.len() == 2
            && self.model.module[op].attribute("algorithm").is_some();
        if is_plain {
            self.editor.remove_attribute(op, "algorithm");
            self.editor.has_changed = true;
        }
        is_plain
    }

    fn with_noise(&mut self, sample: Sample, role: Role, mut operands: Vec<ValueId>) {
        let (module, op, editor) = (self.model.module, sample.op, &mut self.editor);
        let results = &module[op].results;
        // A quantized op is its float twin between conversions, and there the noise goes.
        let is_requantized = |value: ValueId| {
            is_quantized(module, value)
                && module[op].regions.is_empty()
                && !matches!(module.op(op), Op::Control(_))
        };
        let expressed = |editor: &Editor, value: ValueId| {
            computed_in(module, value).map(|scalar| editor.with_scalar(value, scalar))
        };
        if results.iter().all(|&result| is_requantized(result)) {
            for (operand, original) in operands.iter_mut().zip(module[op].operand_values()) {
                if let Some(ty) =
                    expressed(editor, original).filter(|_| is_quantized(module, original))
                {
                    *operand = editor.cast("uniform_dequantize", *operand, ty);
                }
            }
            if matches!(module.op(op), Op::Elementwise(ElementwiseOp::Convert)) {
                let shaken = sample.shake_result(editor, role, 0, operands[0], &operands);
                return editor.keep(&[shaken]);
            }
            results.iter().for_each(|&result| {
                expressed(editor, result).into_iter().for_each(|ty| editor.retype(result, &ty))
            });
        }
        sample.shake_operands(editor, role, &mut operands);
        editor.keep(&operands);
        for (index, &result) in results.iter().enumerate() {
            let mut shaken = sample.shake_result(editor, role, index, result, &operands);
            if is_quantized(module, result) && editor.scalar(shaken).is_some() {
                shaken = editor.cast("uniform_quantize", shaken, module.type_of(result).clone());
            }
            editor.substitute(result, shaken);
        }
    }
}
