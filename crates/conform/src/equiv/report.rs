//! What a search found, in words and as a case.

use std::fmt;
use std::path::Path;

use arrays::AtomicFile;
use interpreter::Tensor;
use ir::diagnostic::{Finding, counted};
use ir::display::{Literal, write_element};
use judge::{Baseline, Slot, Verdict, tensors_of};
use program::Diagnostic;
use scalar::Number;
use spec::rule;

use super::difference::{Counterexample, Outcome};
use crate::Result;
use crate::locate::{index, text};
use crate::oracle::Runnable;
use crate::suite::{Arrays, Contents, Description};

/// A longer tensor is shown by its elements that are not zero, if it has no more of those than this.
const FEW: usize = 16;

/// It displays as the counterexample with both results, or as a line that says how much was tried.
pub struct Equivalence {
    before: Runnable,
    after: Runnable,
    /// How many inputs were tried, and how many of those did not count.
    pub tried: usize,
    pub excluded: usize,
    /// Why the first of those did not.
    exclusion: Option<String>,
    doubt: Option<Finding>,
    pub counterexample: Option<Counterexample>,
    /// The time ran out before the work was done.
    pub was_cut_short: bool,
}

impl Equivalence {
    pub(super) fn new(before: Runnable, after: Runnable) -> Equivalence {
        let (tried, excluded, exclusion, doubt, counterexample, was_cut_short) = Default::default();
        Equivalence {
            before,
            after,
            tried,
            excluded,
            exclusion,
            doubt,
            counterexample,
            was_cut_short,
        }
    }

    pub(super) fn note(&mut self, outcome: Outcome) {
        self.tried += 1;
        match outcome {
            Outcome::Same => {}
            Outcome::Excluded(why) => {
                self.excluded += 1;
                self.exclusion.get_or_insert(why);
            }
            Outcome::Doubt(fault) => self.doubt = Some(fault),
            Outcome::Differs(found) => self.counterexample = Some(*found),
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.counterexample {
            Some(_) => Verdict::Wrong,
            None if self.doubt.is_some() || self.excluded == self.tried => Verdict::Open,
            None => Verdict::Pass,
        }
    }

    /// The difference, or why the programs cannot be compared.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let open = |why| Finding::cannot_judge(rule::conform::comparable, why);
        let (program, finding) = match (&self.counterexample, &self.doubt, &self.exclusion) {
            (Some(found), ..) => {
                let message = format!("the programs differ: {}", found.message);
                (&self.after, Finding::invalid(rule::conform::equivalent, message))
            }
            (_, Some(fault), _) => {
                let why = format!("on some input only the first program ends: {}", fault.message);
                (&self.after, open(why))
            }
            (.., Some(why)) if self.excluded == self.tried => {
                let finding = open(format!("no input counts; on the first, {why}"));
                (&self.before, finding.help("fix the arguments that must meet a condition"))
            }
            _ => return None,
        };
        Some(program.module.diagnostic(finding.in_op(program.module.verified(), program.entry)))
    }

    /// Into a new or empty folder: the first program as a case, and beside it the second. Says if there was one.
    pub fn write_case(&self, folder: &Path) -> Result<bool> {
        let Some(Counterexample { before, message, .. }) = &self.counterexample else {
            return Ok(false);
        };
        let text = |program: &Runnable| text(program.module.verified(), program.entry);
        let (program, rewritten) = (text(&self.before)?, text(&self.after)?);
        let (results, outfeed) = before.expected.split_at(before.results);
        let arrays = Arrays {
            inputs: tensors_of(&before.arguments),
            infeed: before.infeed.clone(),
            results: results.to_vec(),
            outfeed: outfeed.to_vec(),
        };
        let about = format!("The program differs from rewritten.mlir: {message}");
        let description = Description { about, ..Description::default() };
        Contents { program, description, arrays }.write(folder)?;
        AtomicFile::write(&folder.join("rewritten.mlir"), |file| {
            file.write_all(rewritten.as_bytes())
        })?;
        Ok(true)
    }
}

impl fmt::Display for Equivalence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Counterexample { before, after, .. }) = &self.counterexample else {
            write!(f, "found no difference on {}", counted(self.tried - self.excluded, "input"))?;
            if self.excluded > 0 {
                write!(f, ", beside {} that did not count", self.excluded)?;
            }
            let cut = if self.was_cut_short { ", before the time ran out" } else { "" };
            return write!(f, "{cut}; this is no proof");
        };
        let mut lines = Vec::new();
        for (stem, tensors) in
            [("input", &tensors_of(&before.arguments)), ("infeed", &before.infeed)]
        {
            lines.extend(
                tensors.iter().enumerate().map(|(at, it)| format!("{stem}_{at} = {}", shown(it))),
            );
        }
        for (when, run) in [("before:", Some(before)), ("after: ", after.as_ref())] {
            let Some(Baseline { expected, results, .. }) = run else { continue };
            let line = |(at, it)| format!("{when} {} = {}", Slot::at(at, *results), shown(it));
            lines.extend(expected.iter().enumerate().map(line));
        }
        f.write_str(&lines.join("\n"))
    }
}

fn shown(tensor: &Tensor) -> String {
    let elements = tensor.bytes().chunks_exact(tensor.scalar().size()).enumerate();
    let set = elements.filter(|(_, bytes)| bytes.iter().any(|&byte| byte != 0));
    let set = Vec::from_iter(set.map(|(at, _)| at).take(FEW + 1));
    if tensor.len() <= FEW || set.len() > FEW {
        return Literal { ty: &tensor.ty(), bytes: tensor.bytes(), shortened: true }.to_string();
    }
    let each =
        set.iter().map(|&at| format!("{} at {:?}", spelt(tensor, at), index(at, tensor.shape())));
    let rest = if set.is_empty() { "zeros" } else { ", else zeros" };
    format!("{}{rest} : {}", Vec::from_iter(each).join(", "), tensor.ty())
}

/// Such as `result_0[1, 2]`.
pub(super) fn name(slot: Slot, tensor: &Tensor, element: usize) -> String {
    match tensor.rank() {
        0 => slot.to_string(),
        _ => format!("{slot}{:?}", index(element, tensor.shape())),
    }
}

/// As MLIR spells it, but with words for NaN and the infinities.
pub(super) fn spelt(tensor: &Tensor, element: usize) -> String {
    let element = tensor.element(element);
    match element.number(0) {
        Number::Float(x) if !x.is_finite() => x.to_string(),
        _ => fmt::from_fn(|f| write_element(f, element.scalar(), element.bytes())).to_string(),
    }
}
