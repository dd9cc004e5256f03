//! Follows the back end's own picks, such as the tokens of a greedy decode.
//!
//! After one near tie has gone the other way, our run says nothing about the rest. So each pick that shows in an output
//! is forced to the back end's, and is legal if, on that path, its score is within the noise of the best.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use interpreter::{Call, Executable, Result, Settings, Tensor, Value, Values};
use ir::diagnostic::Kind;
use ndarray::Array1;
use scalar::Number;

use crate::derived::{self, Aim, MOST_RUNS, PLAIN_RUNS, seed};
use crate::evidence::{GAIN, Outcome};
use crate::model::{Model, PICK_TARGET, Variant};
use crate::{Output, Profile, Reason, Run, Subject, Trial, Verdict};

/// Labels lie far from any index, and far enough apart that arithmetic on one gives no other.
const FIRST_LABEL: i64 = 1 << 30;
const LABEL_STEP: i64 = 97;
const MOST_PICKS: usize = 1 << 23;

/// Up to the first of these many deviations of its noise, a lead may be overturned; past the second it may not.
const NEAR_TIE: [f64; 2] = [5.0, 7.0];
/// A lead that a few runs suffice to call too large.
const PLAIN_LEAD: f64 = 21.0;

/// What is to become of one pick.
#[derive(Clone, Copy, Default)]
struct Pick {
    forced: Option<i64>,
    /// What we pick without noise, on the forced path.
    ours: Option<i64>,
}

/// The picks of a run are numbered in the order in which it makes them.
#[derive(Default)]
struct Picks {
    /// Each pick gives its label, so that the outputs show where it goes.
    is_labelling: bool,
    planned: Vec<Pick>,
    /// What the last run picked by itself, and by how much our pick's score led that of the forced one there.
    seen: Vec<(i64, f64)>,
    /// The standard deviation of the scores of each disputed pick.
    spreads: BTreeMap<usize, f64>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Picks>>);

impl Shared {
    fn get(&self) -> MutexGuard<'_, Picks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pick(&self, call: &Call) -> Result<Values> {
        let ([picked, scores, indices], axis, mut picks) =
            (call.tensors()?, call.integer("axis")? as usize, self.get());
        let (length, inner) =
            (scores.shape()[axis], scores.shape()[axis + 1..].iter().product::<usize>());
        let taken = picked.integers().into_iter().enumerate().map(|(row, own)| {
            let (number, start) = (picks.seen.len(), row / inner * inner * length + row % inner);
            let Pick { forced, ours } = picks.planned.get(number).copied().unwrap_or_default();
            let score = |index: i64| {
                let mut places = (0..length).map(|step| start + step * inner);
                let guess = usize::try_from(index)
                    .ok()
                    .filter(|&step| step < length)
                    .map(|step| start + step * inner);
                let place = guess
                    .filter(|&at| indices.integer(at) == index)
                    .or_else(|| places.find(|&at| indices.integer(at) == index));
                place.map_or(f64::NAN, |at| scores.number(at).parts().0)
            };
            picks.seen.push((
                own,
                forced.map_or(0.0, |forced| score(ours.unwrap_or(own)) - score(forced)),
            ));
            if ours.is_none() && forced.is_some_and(|forced| forced != own) {
                let row = (0..length).map(|step| scores.number(start + step * inner).parts().0);
                picks.spreads.insert(
                    number,
                    Array1::from_iter(row.filter(|score| score.is_finite())).std(0.0),
                );
            }
            let label = (picks.is_labelling && number < MOST_PICKS)
                .then(|| FIRST_LABEL + LABEL_STEP * number as i64);
            Number::Integer(label.or(forced).unwrap_or(own).into())
        });
        Ok(Values::from_iter([Value::from(Tensor::from_numbers(
            picked.scalar(),
            picked.shape(),
            taken,
        ))]))
    }
}

/// A pick of the back end's that is not ours.
struct Dispute {
    number: usize,
    lead: f64,
    spread: f64,
    /// The sum of the squares of what noise has added to the lead.
    squares: f64,
}

impl Dispute {
    /// The deviation of the lead under unamplified noise.
    fn noise(&self, runs: u32) -> f64 {
        (self.squares / f64::from(runs)).sqrt() / GAIN
    }

    /// The lead, in such deviations.
    fn deviations(&self, runs: u32) -> f64 {
        // A NaN is no near tie.
        (self.lead.abs() / self.noise(runs)).min(f64::INFINITY)
    }
}

/// The outcomes on the back end's path; `None` unless picks show in an output that differs from ours.
pub(crate) fn assess(
    trial: &Trial,
    model: &Model,
    positions: &[usize],
    profile: &Profile,
) -> Result<Option<Vec<Outcome>>> {
    let subject = trial.subject;
    let is_one_process = subject.outputs.iter().all(|output| output.process.is_none());
    if !positions.iter().any(|&position| subject.outputs[position].ours.scalar().is_integer()) {
        return Ok(None);
    }
    let Some(executable) = is_one_process.then(|| model.with_picks_shown()).transpose()?.flatten()
    else {
        return Ok(None);
    };
    let (picks, mut settings) = (Shared::default(), trial.quiet.clone());
    let handler = picks.clone();
    settings.custom_calls.register(PICK_TARGET, move |call| handler.pick(call));
    let replay = |executable: &Executable, settings: &Settings| {
        picks.get().seen.clear();
        trial.run(executable, settings)
    };
    // A forced pick may keep a loop from ending, or lead it to other shapes.
    let attempt = |executable: &Executable, settings: &Settings| match replay(
        executable,
        &derived::patient(subject, settings),
    ) {
        Ok(Run { outputs, .. }) => Ok(subject.is_like(&outputs).then_some(outputs)),
        Err(fault)
            if fault.kind == Kind::CannotJudge && !derived::is_own_timeout(subject, &fault) =>
        {
            Err(fault)
        }
        Err(_) => Ok(None),
    };

    picks.get().is_labelling = true;
    let Some(labelled) = attempt(&executable, &settings)? else { return Ok(None) };
    let forced = back_ends_picks(trial, &labelled, picks.get().seen.len());
    if forced.iter().all(Option::is_none) {
        return Ok(None);
    }
    *picks.get() = Picks {
        planned: forced.iter().map(|&forced| Pick { forced, ours: None }).collect(),
        ..Picks::default()
    };
    let Some(mut steered) = attempt(&executable, &settings)? else { return Ok(None) };
    let spreads = std::mem::take(&mut picks.get().spreads);
    let (seen, mut disputes) = (std::mem::take(&mut picks.get().seen), Vec::new());
    for (number, (pick, (own, lead))) in picks.get().planned.iter_mut().zip(seen).enumerate() {
        pick.ours = Some(own);
        disputes.extend(pick.forced.filter(|&forced| forced != own).map(|_| Dispute {
            number,
            lead,
            spread: spreads.get(&number).copied().unwrap_or(0.0),
            squares: 0.0,
        }));
    }

    let model = Model::new(executable.module(), subject.function, profile);
    let (mut runs, mut is_vague) = (0, false);
    let is_plain = |disputes: &[Dispute], runs: u32| {
        runs > PLAIN_RUNS && disputes.iter().any(|dispute| dispute.deviations(runs) > PLAIN_LEAD)
    };
    while runs < MOST_RUNS && !disputes.is_empty() && !is_plain(&disputes, runs) {
        runs += 1;
        let Some((noisy, settings)) =
            model.variant(Variant::Noisy { seed: seed(runs), gain: GAIN as f32 }, &settings)?
        else {
            return Ok(None);
        };
        let (outputs, picks) = (attempt(&noisy, &settings)?, picks.get());
        if outputs.is_none() {
            return Ok(None);
        }
        disputes.retain_mut(|dispute| {
            let Some(&(own, lead)) = picks.seen.get(dispute.number) else { return true };
            dispute.squares += (lead - dispute.lead).powi(2);
            // Scores that are equal after rounding get equal noise, but need not be equal before it.
            let is_tie = dispute.lead == 0.0;
            let is_overturned =
                Some(own) == forced[dispute.number] && !dispute.deviations(runs).is_finite();
            let is_near = runs >= PLAIN_RUNS && dispute.deviations(runs) <= NEAR_TIE[0];
            // An allowance as wide as the scores are spread would pass any pick.
            is_vague |= is_near && !is_tie && NEAR_TIE[0] * dispute.noise(runs) > dispute.spread;
            !(is_tie || is_overturned || is_near)
        });
    }
    let (mut aim, sure) = (Aim::Verdict, if runs < MOST_RUNS { PLAIN_LEAD } else { NEAR_TIE[1] });
    let doubt = match disputes.iter().any(|dispute| dispute.deviations(runs) <= sure) {
        _ if is_vague => Some(Reason::Unstable),
        is_close => is_close.then_some(Reason::Borderline),
    };
    disputes.retain(|dispute| dispute.deviations(runs) > sure);
    if !disputes.is_empty() {
        // Where the back end's pick is illegal, ours takes its place, and the outputs then differ there.
        for dispute in &disputes {
            let pick = &mut picks.get().planned[dispute.number];
            pick.forced = pick.ours;
        }
        let Some(corrected) = attempt(&executable, &settings)? else { return Ok(None) };
        if corrected
            .iter()
            .zip(&steered)
            .any(|(corrected, steered)| corrected.scalar().is_integer() && corrected != steered)
        {
            aim = Aim::Figures;
        }
        steered = corrected;
    }

    let outputs = subject
        .outputs
        .iter()
        .zip(steered)
        .map(|(output, ours)| Output { ours, ..output.clone() })
        .collect();
    let subject = Subject {
        executable: &executable,
        settings: &settings,
        outputs,
        replay: &replay,
        progress: None,
        ..*subject
    };
    let mut outcomes = derived::by_sampling(&trial.with_subject(&subject), &model, positions, aim)?;
    for (outcome, &position) in outcomes.iter_mut().zip(positions) {
        let (ours, theirs) = trial.pair(position);
        if let Some(reason) =
            doubt.filter(|_| outcome.verdict == Verdict::Pass && ours.scalar().is_integer())
        {
            let differing = Vec::from_iter(
                (0..ours.len()).filter(|&at| ours.integer(at) != theirs.integer(at)),
            );
            let furthest = (differing.first().copied().unwrap_or(0), 0.0, 0.0);
            *outcome = Outcome {
                verdict: Verdict::Open,
                reason,
                count: differing.len(),
                share: f64::INFINITY,
                furthest,
                ..*outcome
            };
        }
    }
    Ok(Some(outcomes))
}

/// For each pick, the back end's value at the first place where its label shows.
fn back_ends_picks(trial: &Trial, labelled: &[Tensor], count: usize) -> Vec<Option<i64>> {
    let mut forced = vec![None; count];
    for (labels, theirs) in
        labelled.iter().zip(trial.theirs).filter(|(labels, _)| labels.scalar().is_integer())
    {
        let Some(theirs) = theirs else { continue };
        for at in 0..labels.len() {
            let offset = labels.integer(at).saturating_sub(FIRST_LABEL);
            if let Some(pick) = usize::try_from(offset / LABEL_STEP)
                .ok()
                .filter(|_| offset % LABEL_STEP == 0)
                .and_then(|number| forced.get_mut(number))
            {
                pick.get_or_insert(theirs.integer(at));
            }
        }
    }
    forced
}
