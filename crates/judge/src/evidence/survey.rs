//! A fixed sample of a tensor's elements, of which every run is kept. It shows what single elements cannot: the noise
//! that is usual at each magnitude, and whether the error as a whole is too large or leans one way.

use super::{Elements, GAIN};

const MOST_ELEMENTS: usize = 2048;
/// Fewer elements say nothing as a whole that they do not say one by one.
const LEAST_ELEMENTS: usize = 8;
const LEAST_PEERS: usize = 12;
/// The lower quartile of the peers' noise, times this, is about six deviations of unamplified noise.
const PEER_MULTIPLE: f64 = 2.5;
/// So that a few elements cannot speak for all.
const CLIP: f64 = 2.0;
/// An error under this share of an element's noise has another cause.
const TRACE: f64 = 0.002;
/// Fewer errors may all have one sign by chance.
const LEAST_LEANING: f64 = 16.0;

/// What a statistic may reach, in deviations of unamplified noise: at least `least`, and `spreads` times as far as it
/// varies from run to run.
struct Limit {
    least: f64,
    spreads: f64,
}

/// Up to the first of each the error passes, and past the second it fails.
const NORM: [Limit; 2] = [Limit { least: 2.2, spreads: 6.0 }, Limit { least: 2.6, spreads: 10.0 }];
const BIAS: [Limit; 2] = [Limit { least: 0.9, spreads: 6.0 }, Limit { least: 1.1, spreads: 10.0 }];

/// Values are deviations from the centre, in units of `unit`.
struct Entry {
    at: usize,
    centre: f64,
    unit: f64,
    theirs: f32,
    ours: f32,
    /// So much of an error is the last rounding's, and says nothing of the whole.
    slack: f32,
    /// What the centre and the runs without noise span.
    span: [f32; 2],
    noisy: Vec<f32>,
    is_reproduced: bool,
}

impl Entry {
    fn noise(&self) -> f64 {
        root_mean_square(self.noisy.iter().filter(|x| x.is_finite()).map(|&x| x.into()))
    }
}

/// Shares of the two limits of a statistic.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shares {
    pub(super) of_pass: f64,
    pub(super) of_failure: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WholeError {
    pub(super) norm: Shares,
    pub(super) bias: Shares,
}

/// The noise of elements with the same exponent, where there are enough of them. By ascending exponent.
#[derive(Default)]
pub(super) struct PeerNoise(Vec<(u64, f64)>);

impl PeerNoise {
    #[inline]
    pub(super) fn at(&self, size: f64) -> f64 {
        let above = self.0.partition_point(|&(exponent, _)| exponent < size.to_bits() >> 52);
        self.0.get(above).or(self.0.last()).map_or(0.0, |&(_, noise)| noise)
    }
}

pub(super) struct Survey {
    entries: Vec<Entry>,
    /// The median magnitude of the elements that are not zero.
    pub(super) scale: f64,
    runs: usize,
}

impl Survey {
    /// `slack` takes the magnitude of an element.
    pub(super) fn new(
        centre: &Elements,
        ours: &Elements,
        theirs: &Elements,
        slack: impl Fn(f64) -> f64,
    ) -> Survey {
        let (length, count) = (centre.len(), centre.len().min(MOST_ELEMENTS));
        // One from each stretch, at a place that follows no row length.
        let mut random = interpreter::Random::new(0);
        let stretch = |index: usize| (index as u128 * length as u128 / count as u128) as usize;
        let positions = (0..count).map(|index| {
            stretch(index) + random.word() as usize % (stretch(index + 1) - stretch(index))
        });
        let positions: Vec<usize> = positions.filter(|&at| centre.get(at).is_finite()).collect();
        let scale =
            quantile(positions.iter().map(|&at| centre.size(at)).filter(|&size| size > 0.0), 0.5);
        let entry = |at: usize| {
            let unit = [centre.size(at), scale, theirs.size(at)]
                .into_iter()
                .find(|&unit| unit > 0.0)
                .unwrap_or(1.0);
            let [theirs, ours] =
                [theirs, ours].map(|other| (other.minus(centre, at) / unit) as f32);
            Entry {
                at,
                centre: centre.get(at),
                unit,
                theirs,
                ours,
                slack: (slack(centre.size(at)) / unit) as f32,
                span: [0.0; 2],
                noisy: Vec::new(),
                is_reproduced: theirs == ours,
            }
        };
        Survey { entries: positions.into_iter().map(entry).collect(), scale, runs: 0 }
    }

    pub(super) fn leave_out(&mut self, is_left_out: impl Fn(usize) -> bool) {
        self.entries.retain(|entry| !is_left_out(entry.at));
    }

    pub(super) fn add(&mut self, run: &Elements, centre: &Elements, is_noisy: bool) {
        self.runs += usize::from(is_noisy);
        for entry in &mut self.entries {
            let deviation = (run.minus(centre, entry.at) / entry.unit) as f32;
            entry.is_reproduced |= deviation == entry.theirs;
            if is_noisy {
                entry.noisy.push(deviation);
            } else if deviation.is_finite() {
                entry.span = [entry.span[0].min(deviation), entry.span[1].max(deviation)];
            }
        }
    }

    /// How far a run moves most elements at most.
    pub(super) fn usual_move(&self, run: &Elements, centre: &Elements) -> f64 {
        quantile(
            self.entries
                .iter()
                .map(|entry| run.minus(centre, entry.at).abs())
                .filter(|gap| gap.is_finite()),
            0.75,
        )
    }

    pub(super) fn peer_noise(&self) -> PeerNoise {
        let mut noises: Vec<(u64, f64)> = self
            .entries
            .iter()
            .map(|entry| (entry.centre.abs().to_bits() >> 52, entry.noise() * entry.unit))
            .collect();
        noises.sort_unstable_by_key(|&(exponent, noise)| (exponent, noise.to_bits()));
        let groups = noises.chunk_by(|a, b| a.0 == b.0).filter(|peers| peers.len() >= LEAST_PEERS);
        PeerNoise(
            groups.map(|peers| (peers[0].0, PEER_MULTIPLE * peers[peers.len() / 4].1)).collect(),
        )
    }

    /// Among the elements that noise moves: its median size, and that of `of` them.
    pub(super) fn medians(&self, of: impl Fn(usize) -> f64) -> [f64; 2] {
        let moved = || self.entries.iter().filter(|entry| entry.noise() > 0.0);
        [
            quantile(moved().map(|entry| entry.noise() * entry.unit), 0.5),
            quantile(moved().map(|entry| of(entry.at).abs()), 0.5),
        ]
    }

    /// The root mean square of `of` the elements that noise moves.
    pub(super) fn magnitude(&self, of: impl Fn(usize) -> f64) -> f64 {
        let moved = Vec::from_iter(self.entries.iter().filter(|entry| entry.noise() > 0.0));
        let norm = moved.iter().map(|entry| of(entry.at)).fold(0.0, f64::hypot);
        norm / (moved.len().max(1) as f64).sqrt()
    }

    /// Whether the error has the look of the noise, whatever its size: it is in about as many elements, and does not
    /// keep to one side of them all unless the noise does.
    pub(super) fn is_like_noise(&self) -> bool {
        let moved = Vec::from_iter(
            self.entries
                .iter()
                .map(|entry| (entry, entry.noise()))
                .filter(|&(_, noise)| noise > 0.0),
        );
        let look = |deviation: &dyn Fn(&Entry) -> f32| {
            let deviations = moved
                .iter()
                .map(|&(entry, noise)| f64::from(deviation(entry)) * entry.centre.signum() / noise);
            let (count, outward) = deviations
                .filter(|score| score.abs() > TRACE)
                .fold((0.0, 0.0), |(count, sum), score| (count + 1.0, sum + score.signum()));
            (
                count / moved.len() as f64,
                if count >= LEAST_LEANING { (outward / count).abs() } else { 0.0 },
            )
        };
        let runs = Vec::from_iter((0..self.runs).map(|run| look(&|entry| entry.noisy[run])));
        let (spread, lean) = look(&|entry| entry.theirs);
        let is_sparse =
            moved.len() >= LEAST_ELEMENTS && spread < 0.15 && runs.iter().all(|run| run.0 > 0.9);
        let without_noise = look(&|entry| entry.span[0] + entry.span[1]);
        !is_sparse && (lean < 0.9 || runs.iter().chain([&without_noise]).any(|run| run.1 > 0.75))
    }

    /// The error is held against the centre and against our own result, and the better of the two counts.
    pub(super) fn whole_error(&self, is_decided: bool) -> WholeError {
        let moved: Vec<(&Entry, f64)> = self
            .entries
            .iter()
            .map(|entry| (entry, entry.noise()))
            .filter(|&(_, noise)| noise > 0.0)
            .collect();
        if moved.len() < LEAST_ELEMENTS {
            return WholeError::default();
        }
        let statistics = |deviation: &dyn Fn(&Entry) -> f32| {
            let mut sums = [0.0; 3];
            for &(entry, noise) in &moved {
                let score =
                    Some(f64::from(deviation(entry)) / noise).filter(|score| score.is_finite());
                let score = score.unwrap_or(0.0).clamp(-CLIP, CLIP);
                sums = [
                    sums[0] + score * score,
                    sums[1] + score,
                    sums[2] + score * entry.centre.signum(),
                ];
            }
            let [square, shift, growth] = sums.map(|sum| sum / moved.len() as f64);
            [square.sqrt(), shift.abs(), growth.abs()]
        };
        let runs: Vec<[f64; 3]> =
            (0..self.runs).map(|run| statistics(&|entry| entry.noisy[run])).collect();
        let shares = |found: [f64; 3], index: usize, limits: &[Limit; 2]| {
            let values = || runs.iter().map(|run| run[index]);
            let usual = if index == 0 { values().sum::<f64>() / runs.len() as f64 } else { 0.0 };
            let spread = root_mean_square(values().map(|value| value - usual));
            // A flipped decision has its size however small the noise that flipped it.
            let flipped = if is_decided { 1.05 * values().fold(0.0, f64::max) } else { 0.0 };
            let share = |limit: &Limit| {
                found[index] / (limit.least.max(usual + limit.spreads * spread) / GAIN).max(flipped)
            };
            Shares { of_pass: share(&limits[0]), of_failure: share(&limits[1]) }
        };
        let against = |distance: &dyn Fn(&Entry) -> f32| {
            let found = statistics(&|entry| {
                let past_slack = distance(entry) - distance(entry).clamp(-entry.slack, entry.slack);
                if is_decided && entry.is_reproduced { 0.0 } else { past_slack }
            });
            let [shift, growth] = [1, 2].map(|index| shares(found, index, &BIAS));
            WholeError {
                norm: shares(found, 0, &NORM),
                bias: if shift.of_failure > growth.of_failure { shift } else { growth },
            }
        };
        let errors = [
            against(&|entry| entry.theirs - entry.theirs.clamp(entry.span[0], entry.span[1])),
            against(&|entry| entry.theirs - entry.ours),
        ];
        let worst = |error: &WholeError| error.norm.of_pass.max(error.bias.of_pass);
        let is_ours_usable = moved.iter().all(|(entry, _)| entry.ours.is_finite());
        errors[usize::from(is_ours_usable && worst(&errors[1]) < worst(&errors[0]))]
    }
}

fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    (sum / f64::max(count, 1.0)).sqrt()
}

/// Zero if there are no values.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    match values.len() {
        0 => 0.0,
        count => {
            *values
                .select_nth_unstable_by(
                    ((count - 1) as f64 * share).round() as usize,
                    f64::total_cmp,
                )
                .1
        }
    }
}
