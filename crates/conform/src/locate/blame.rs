//! One op that is wrong or in doubt, in words.

use std::fmt;

use dialect::verify::VerifiedModule;
use ir::OpId;
use ir::diagnostic::{Finding, Kind, counted};
use ir::display::write_element;
use judge::op_check::{Fault, Suspect, Worst};
use judge::{Reason, Verdict};
use scalar::Number;
use spec::rule;

use super::spread;

pub(super) const ONLY_IN_CONTEXT: &str = "by itself the op is right, so the compiler may have rewritten it together with the ops before it";
pub(super) const NOT_RETRIED: &str = "the op could not be run by itself, and the compiler may have used other operands than it returned";

pub struct Blame {
    /// `Open` if it is in doubt.
    pub verdict: Verdict,
    pub finding: Finding,
    /// Unless the op is one of a group that goes wrong together.
    pub(super) fault: Option<Fault>,
    pub(super) trips: Vec<usize>,
    /// Ops with the same one are wrong in the same way.
    pub(super) likeness: String,
}

/// Ties a finding to an op of `module`, which may be a copy of one in `program`.
pub(super) fn about(
    finding: Finding,
    module: &VerifiedModule,
    op: OpId,
    program: &program::Program,
) -> Finding {
    let (mut finding, original) = (finding.in_op(module, op), program.verified());
    if let Some(subject) = finding.op.as_mut().filter(|_| op.index() >= original.op_count()) {
        let key = |it: &ir::Operation| (it.name.clone(), it.span, it.location);
        let mut alike =
            original.walk(original.root()).filter(|&it| key(&original[it]) == key(&module[op]));
        subject.id = alike.next().filter(|_| alike.next().is_none());
    }
    finding
}

impl Blame {
    pub(super) fn of_member(finding: Finding) -> Blame {
        let verdict = if finding.kind == Kind::Invalid { Verdict::Wrong } else { Verdict::Open };
        Blame { verdict, finding, fault: None, trips: Vec::new(), likeness: String::new() }
    }

    /// With a `doubt`, the op is not blamed, whatever the fault.
    pub(super) fn of_op(
        program: &program::Program,
        module: &VerifiedModule,
        suspect: &Suspect,
        fault: &Fault,
        doubt: Option<&str>,
    ) -> Blame {
        let (op, verdict) = (&module[suspect.op], doubt.map_or(fault.verdict, |_| Verdict::Open));
        let (name, size) = (&op.name, size(fault));
        let finding = match verdict {
            Verdict::Wrong => {
                Finding::invalid(rule::locate::bound, format!("`{name}` is wrong: {size}"))
            }
            _ => {
                Finding::cannot_judge(rule::locate::doubt, format!("cannot judge `{name}`: {size}"))
            }
        };

        let mut notes = Vec::from_iter(fault.cause.map(|cause| cause.to_string()));
        notes.push(worst_element(fault));
        if op.results.len() > 1 {
            notes.push(format!("that is in result {}", fault.result));
        }
        if suspect.executions > 1 {
            let trips = Vec::from_iter(suspect.trips.iter().map(usize::to_string)).join(", ");
            let trips = if trips.is_empty() { trips } else { format!("; this is trip {trips}") };
            let all = counted(suspect.executions, "execution");
            notes.push(format!("it misses its bound in {} of {all}{trips}", suspect.misses));
        }
        notes.extend(match (doubt, &fault.profile) {
            (_, Some(profile)) => Some(format!(
                "the profile `{profile}` explains it; if the back end is meant to compute so, pass `--profile {profile}`"
            )),
            (None, None) if verdict == Verdict::Open => {
                Some("that is too near the bound to be sure; a profile can state the back end's accuracy".to_owned())
            }
            (doubt, None) => doubt.map(str::to_owned),
        });
        let finding = finding.label(op.span, where_wrong(fault)).help(notes.join("; "));
        let cause = fault.cause.map(|cause| cause.name());
        Blame {
            verdict,
            finding: about(finding, module, suspect.op, program),
            fault: Some(fault.clone()),
            trips: suspect.trips.clone(),
            likeness: format!("{name} {} {cause:?} {:?} {doubt:?}", fault.scalar, fault.profile),
        }
    }
}

/// With about three digits.
fn figure(number: f64) -> String {
    match number {
        0.0 => "0".to_owned(),
        0.01..10.0 => format!("{}", (number * 100.0).round() / 100.0),
        10.0..1e6 => format!("{number:.0}"),
        _ => format!("{number:.1e}"),
    }
}

fn size(fault: &Fault) -> String {
    let (Worst { error, allowed, .. }, times) = (fault.worst.clone(), figure(fault.share));
    let unit = if fault.scalar.part().is_float() { " ULPs" } else { "" };
    match fault.reason {
        Reason::Norm => format!("its error as a whole is {times} times what rounding can explain"),
        Reason::Bias => {
            format!("its error leans one way, {times} times as far as rounding can explain")
        }
        _ if error <= allowed && fault.share.is_finite() => {
            format!("its error as a whole is {times} times what is allowed")
        }
        _ if error == 0.0 => "it changes the sign of a zero".to_owned(),
        _ if error.is_infinite() => "it differs in a NaN or an infinity".to_owned(),
        _ if allowed == 0.0 => format!("it is off by {}{unit}, and must be exact", figure(error)),
        _ => format!("it is off by {}{unit}, with {} allowed", figure(error), figure(allowed)),
    }
}

fn worst_element(Fault { worst, shape, .. }: &Fault) -> String {
    let given = fmt::from_fn(|f| write_element(f, worst.given.scalar(), worst.given.bytes()));
    let short = |x: f64| match worst.given.scalar().part().bits() < 64 && (x as f32).is_normal() {
        true => format!("{:?}", x as f32),
        false => format!("{x:?}"),
    };
    let truth = match worst.truth {
        Number::Integer(0) if worst.given.scalar().is_boolean() => "false".to_owned(),
        Number::Integer(_) if worst.given.scalar().is_boolean() => "true".to_owned(),
        Number::Integer(value) => value.to_string(),
        Number::Float(value) => short(value),
        Number::Complex(re, im) => format!("({}, {})", short(re), short(im)),
    };
    format!("at {:?} it gives {given} for {truth}", spread::index(worst.position, shape))
}

pub(super) fn where_wrong(fault: &Fault) -> String {
    spread::describe(&fault.is_wrong, &fault.shape)
}
