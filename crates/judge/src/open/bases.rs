//! Finds what stays the same under every choice of eigenvectors and singular vectors, by running with other choices.

use std::sync::{Arc, Mutex, PoisonError};

use interpreter::sanitizer::{MatrixOp, Routine, epsilon};
use interpreter::{CustomCalls, ObservedOp, OpObserver, Random, Result, Settings, Tensor, Value};
use ndarray::{Array1, Array3, ArrayViewMut2, Axis};
use num_complex::Complex64;
use scalar::Number;

use super::mask::{Kind, Mark};
use crate::Run;

/// Vectors are told apart by this many bits of their number. Runs with random choices tell the others apart.
const NUMBER_BITS: u32 = 10;
const RANDOM_RUNS: u64 = 3;
/// Values that are this many epsilons of the largest apart count as equal.
const CLUSTER_WIDTH: f64 = 16.0;
/// Changing signs is exact, so an element may then move by only this many epsilons of itself.
const SIGN_SLACK: f64 = 4.0;
/// Other changes round, and an element may then move by this many epsilons of its tensor's largest.
const ROTATION_SLACK: f64 = 64.0;

#[derive(Clone, Copy)]
enum Choice {
    /// Negates the vectors whose number has this bit set, or all.
    Signs(Option<u32>),
    /// Random signs or phases, another basis for equal values, and another order where there is none.
    Random(u64),
}

struct Chooser {
    choice: Choice,
    calls: CustomCalls,
    progress: Mutex<Progress>,
}

struct Progress {
    /// How many vectors the run has made.
    vectors: usize,
    /// That of the coarsest type among them.
    epsilon: f64,
    random: Random,
}

/// Turns each mark of the kind `Basis` into "determined" or "dependent".
pub(super) fn settle(
    run: &dyn Fn(&Settings) -> Result<Run>,
    settings: &Settings,
    ours: &[Tensor],
    marks: &mut [Vec<Mark>],
) -> Result<()> {
    let mut choices: Vec<Choice> =
        (0..RANDOM_RUNS).map(Choice::Random).chain([Choice::Signs(None)]).collect();
    while marks.iter().flatten().any(|mark| mark.kind() == Kind::Basis)
        && let Some(choice) = choices.pop()
    {
        let seed = if let Choice::Random(seed) = choice { seed } else { 0 };
        let progress = Mutex::new(Progress { vectors: 0, epsilon: 0.0, random: Random::new(seed) });
        let chooser = Arc::new(Chooser { choice, calls: settings.custom_calls.clone(), progress });
        let theirs = match run(&Settings { op_observer: Some(chooser.clone()), ..settings.clone() })
        {
            Ok(run) => run.outputs,
            Err(fault) if fault.kind == ir::diagnostic::Kind::CannotJudge => return Err(fault),
            // The program's own checks, or its infeed, do not allow this choice.
            Err(_) => Vec::new(),
        };
        let progress = chooser.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Choice::Signs(None) = choice {
            let bits = progress.vectors.next_power_of_two().ilog2().min(NUMBER_BITS);
            choices.extend((0..bits).map(|bit| Choice::Signs(Some(bit))));
        }
        for (index, marks) in marks.iter_mut().enumerate().filter(|(_, marks)| !marks.is_empty()) {
            let theirs = theirs
                .get(index)
                .filter(|it| theirs.len() == ours.len() && it.ty() == ours[index].ty());
            open_what_moved(&ours[index], theirs, (choice, progress.epsilon), marks);
        }
    }
    marks.iter_mut().flatten().for_each(|mark| *mark = mark.turning(Kind::Basis, Kind::Determined));
    Ok(())
}

fn open_what_moved(
    ours: &Tensor,
    theirs: Option<&Tensor>,
    (choice, of_vectors): (Choice, f64),
    marks: &mut [Mark],
) {
    let epsilon = of_vectors.max(epsilon(ours.scalar()));
    let sizes = ours.numbers().map(|number| complex(number).norm());
    let largest = sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
    let stays = |at: usize, theirs: &Tensor| {
        let (a, b) = (complex(ours.number(at)), complex(theirs.number(at)));
        let slack = match choice {
            Choice::Signs(_) => SIGN_SLACK * a.norm().min(largest),
            Choice::Random(_) => ROTATION_SLACK * largest,
        };
        ours.number(at) == theirs.number(at)
            || (a.is_nan() && b.is_nan())
            || (ours.number(at).as_integer().is_none() && (a - b).norm() <= slack * epsilon)
    };
    for (at, mark) in marks.iter_mut().enumerate() {
        if mark.kind() == Kind::Basis && !theirs.is_some_and(|theirs| stays(at, theirs)) {
            *mark = mark.turning(Kind::Basis, Kind::Dependent);
        }
    }
}

fn complex(number: Number) -> Complex64 {
    let (re, im) = number.parts();
    Complex64::new(re, im)
}

/// A result as a batch of matrices. A vector is one row.
fn load(tensor: &Tensor, batch_rank: usize) -> Array3<Complex64> {
    let (batch, own) = tensor.shape().split_at(batch_rank);
    let (columns, rows) =
        own.split_last().map_or((1, 1), |(&last, others)| (last, others.iter().product()));
    let elements = tensor.numbers().map(complex).collect();
    Array3::from_shape_vec((batch.iter().product(), rows, columns), elements)
        .expect("the elements fill the shape")
}

fn store(batch: &Array3<Complex64>, like: &Tensor) -> Tensor {
    let number = |z: &Complex64| {
        if like.scalar().is_complex() { Number::Complex(z.re, z.im) } else { Number::Float(z.re) }
    };
    Tensor::from_numbers(like.scalar(), like.shape(), batch.iter().map(number))
}

impl OpObserver for Chooser {
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let Some(MatrixOp { routine, batch_rank, .. }) =
            MatrixOp::of(op.op, op.operands, &self.calls)
        else {
            return Ok(());
        };
        let tensors: Vec<Tensor> =
            results.iter().flat_map(Value::leaves).filter_map(Value::as_tensor).cloned().collect();
        // The results that hold the values, and those that hold the vectors.
        let (values, vectors) = match routine {
            Routine::Eigh { .. } => (1..2, 0..1),
            Routine::Svd { has_vectors: true } => (1..2, 2..4),
            Routine::Eig { .. } => (0..tensors.len() - 3, tensors.len() - 3..tensors.len() - 1),
            _ => return Ok(()),
        };
        let mut batches: Vec<_> = tensors.iter().map(|tensor| load(tensor, batch_rank)).collect();
        let is_svd = matches!(routine, Routine::Svd { .. });
        if is_svd {
            // Conjugating `v` as well gives it the phases of `u`.
            batches[3] = batches[3].mapv(|z| z.conj()).permuted_axes([0, 2, 1]);
        }
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let scalar = tensors[vectors.start].scalar();
        progress.epsilon = progress.epsilon.max(epsilon(scalar));
        for problem in 0..batches[0].len_of(Axis(0)) {
            let mut all: Vec<_> =
                batches.iter_mut().map(|it| it.index_axis_mut(Axis(0), problem)).collect();
            let mut spectrum = all[values.start].row(0).to_owned();
            if values.len() == 2 {
                spectrum += &(&all[values.start + 1].row(0) * Complex64::I);
            }
            progress.choose_signs(self.choice, scalar.is_complex(), &mut all[vectors.clone()]);
            if let Choice::Random(turn) = self.choice {
                progress.choose_bases(
                    &spectrum,
                    (is_svd, epsilon(scalar)),
                    &mut all[vectors.clone()],
                );
                if matches!(routine, Routine::Eig { .. } | Routine::Eigh { is_sorted: false, .. }) {
                    let order = progress.order(spectrum.len(), turn);
                    for index in values.clone().chain(vectors.clone()) {
                        let reordered = all[index].select(Axis(1), &order);
                        all[index].assign(&reordered);
                    }
                }
            }
        }
        if is_svd {
            batches[3] = batches[3].mapv(|z| z.conj()).permuted_axes([0, 2, 1]);
        }
        let mut leaves =
            batches.iter().zip(&tensors).map(|(batch, like)| Value::from(store(batch, like)));
        for (result, ty) in results.iter_mut().zip(op.result_types) {
            *result = Value::assemble(ty, &mut |_| leaves.next().ok_or(()))
                .expect("each leaf is a tensor");
        }
        Ok(())
    }
}

/// The vectors are the columns of each of `sides`.
impl Progress {
    fn choose_signs(
        &mut self,
        choice: Choice,
        is_complex: bool,
        sides: &mut [ArrayViewMut2<Complex64>],
    ) {
        for column in 0..sides.iter().map(|side| side.ncols()).max().unwrap_or(0) {
            let factor = match choice {
                Choice::Signs(Some(bit)) if self.vectors >> bit & 1 == 0 => Complex64::ONE,
                Choice::Signs(_) => -Complex64::ONE,
                Choice::Random(_) if is_complex => {
                    let z = Complex64::new(self.random.float(), self.random.float());
                    z / z.norm()
                }
                Choice::Random(_) => self.random.float().signum().into(),
            };
            self.vectors += 1;
            for side in sides.iter_mut().filter(|side| column < side.ncols()) {
                side.column_mut(column).mapv_inplace(|z| z * factor);
            }
        }
    }

    /// Reflects the vectors of equal values among themselves. The null spaces of `u` and `v` are not tied together.
    fn choose_bases(
        &mut self,
        values: &Array1<Complex64>,
        (is_svd, epsilon): (bool, f64),
        sides: &mut [ArrayViewMut2<Complex64>],
    ) {
        let largest = values.iter().map(|value| value.norm()).fold(0.0, f64::max);
        let width =
            CLUSTER_WIDTH * epsilon * largest * (values.len() as f64 / 16.0).sqrt().max(1.0);
        let rank = values.iter().filter(|value| !is_svd || value.norm() > width).count();
        let mut clusters: Vec<Vec<usize>> = Vec::new();
        for column in 0..rank {
            let is_near = |&other: &usize| (values[other] - values[column]).norm() <= width;
            match clusters.iter_mut().find(|cluster| cluster.iter().rev().any(is_near)) {
                Some(cluster) => cluster.push(column),
                None => clusters.push(vec![column]),
            }
        }
        for cluster in clusters.iter().filter(|cluster| cluster.len() > 1) {
            let normal = self.normal(cluster.len());
            sides.iter_mut().for_each(|side| reflect(side, cluster, &normal));
        }
        for (index, side) in sides.iter_mut().enumerate().filter(|_| is_svd) {
            let null: Vec<usize> = (rank..side.ncols()).collect();
            // To reflect a single vector on both sides would leave them tied.
            if null.len() > index {
                reflect(side, &null, &self.normal(null.len()));
            }
        }
    }

    /// A unit vector of which no element is small.
    fn normal(&mut self, length: usize) -> Vec<f64> {
        let vector: Vec<f64> =
            (0..length).map(|_| self.random.float()).map(|x| x + x.signum()).collect();
        let norm = vector.iter().map(|x| x * x).sum::<f64>().sqrt();
        vector.iter().map(|x| x / norm).collect()
    }

    /// The first turn moves every place.
    fn order(&mut self, length: usize, turn: u64) -> Vec<usize> {
        let mut order: Vec<usize> = (0..length).map(|place| (place + 1) % length).collect();
        if turn > 0 {
            order.sort_by_cached_key(|_| self.random.word());
        }
        order
    }
}

fn reflect(vectors: &mut ArrayViewMut2<Complex64>, columns: &[usize], normal: &[f64]) {
    for mut row in vectors.rows_mut() {
        let along: Complex64 = columns.iter().zip(normal).map(|(&column, x)| row[column] * x).sum();
        columns.iter().zip(normal).for_each(|(&column, x)| row[column] -= 2.0 * x * along);
    }
}
