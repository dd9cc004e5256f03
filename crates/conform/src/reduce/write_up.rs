//! A reduced case as Markdown, to be pasted into a bug report.

use interpreter::Tensor;
use ir::diagnostic::{Finding, counted};
use ir::display::Literal;
use spec::rule;

use super::counted_ops;
use super::trial::Witness;
use crate::backend::Backend;
use crate::locate::Blame;
use crate::oracle::Runnable;
use crate::suite::{Arrays, Case};
use judge::Slot;
use program::printable;

const MAX_NAMED_OPS: usize = 10;
const MAX_LOG_LINES: usize = 20;

pub(super) fn markdown(
    case: &Case,
    original: &Runnable,
    culprits: &[&Blame],
    witness: &Witness,
    backend: &Backend,
) -> String {
    let Witness { contents, verdict, oracle } = witness;
    let Arrays { inputs, infeed, results, outfeed } = &contents.arrays;
    let (before, after) = (counted_ops(original).count(), counted_ops(&oracle.program).count());
    let mut summary = vec![
        format!("case: {}, reduced from {} to {after}", case.name, counted(before, "op")),
        format!("back end: {backend}"),
    ];
    for (position, Blame { finding, .. }) in culprits.iter().take(MAX_NAMED_OPS).enumerate() {
        let role = if position == 0 { "first op to diverge" } else { "also at fault" };
        summary.push(format!("{role}: {}", place(original, finding)));
    }
    let bound = culprits.first().filter(|blame| blame.finding.rule == rule::locate::bound);
    summary.extend(bound.map(|blame| format!("on its real operands, {}", blame.finding.message)));
    summary.extend(format!("{}: {}", verdict.status, verdict.reason).lines().map(str::to_owned));

    let numbered = |stem: &str, tensors: &[Tensor]| literals(tensors, &|at| format!("{stem}_{at}"));
    let output = |position| Slot::at(position, results.len()).to_string();
    let lines = |text: &str| Vec::from_iter(text.trim_end().lines().map(str::to_owned));
    let sections = [
        ("Summary", "text", summary),
        ("Program", "mlir", lines(&contents.program)),
        ("After the pass", "mlir", lines(&verdict.answer.rewritten)),
        ("Inputs", "mlir", [numbered("input", inputs), numbered("infeed", infeed)].concat()),
        ("Expected", "mlir", literals(&[&results[..], outfeed].concat(), &output)),
        ("The back end gave", "mlir", literals(&verdict.given, &output)),
        ("The back end said", "text", verdict.answer.excerpt(MAX_LOG_LINES)),
    ];
    let sections = sections.iter().filter(|(.., lines)| !lines.is_empty());
    let sections: Vec<_> = sections
        .map(|(title, language, lines)| format!("### {title}\n\n{}", fenced(language, lines)))
        .collect();
    sections.join("\n")
}

fn place(program: &Runnable, finding: &Finding) -> String {
    let place = program.module.diagnostic(finding.clone());
    let line = place.position().map_or(String::new(), |at| format!(" at line {}", at.line));
    let origin = place.origin().map_or(String::new(), |origin| format!(", from {origin}"));
    format!("{}{line}{origin}", place.op().unwrap_or_default())
}

fn literals(tensors: &[Tensor], name: &dyn Fn(usize) -> String) -> Vec<String> {
    let line = |(position, tensor): (usize, &Tensor)| {
        let literal = Literal { ty: &tensor.ty(), bytes: tensor.bytes(), shortened: true };
        format!("{} = {literal}", name(position))
    };
    tensors.iter().enumerate().map(line).collect()
}

/// The fence is longer than any run of backticks inside it.
fn fenced(language: &str, lines: &[String]) -> String {
    let text: String = lines.iter().map(|line| printable(line) + "\n").collect();
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}{fence}\n")
}
