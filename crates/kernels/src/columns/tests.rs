use super::*;
use crate::parallel::with_eager_threads;
use crate::simd::Level;

fn values<T: Entry>(count: usize, seed: usize) -> Vec<T> {
    let part = |at: usize| ((at * at + 7 * seed) % 23) as f64 / 7.0 - 1.5;
    (0..count).map(|at| T::from_parts(part(at), part(at + 5))).collect()
}

fn complex<T: Entry>(x: T) -> Complex64 {
    Complex64::new(x.re(), x.im())
}

/// The result, which must have the same bits on each level.
fn on_each_level<T: Entry>(run: impl Fn(Level) -> Vec<T>) -> Vec<Complex64> {
    let result = with_eager_threads(3, || run(Level::best()));
    for level in Level::supported() {
        assert!(
            bytemuck::cast_slice::<T, u8>(&run(level)) == bytemuck::cast_slice::<T, u8>(&result),
            "{level:?}"
        );
    }
    result.into_iter().map(complex).collect()
}

fn assert_close(found: &[Complex64], expected: &[Complex64]) {
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(x, y)| (x - y).norm() < 1e-11),
        "{found:?} {expected:?}"
    );
}

fn check_sweep<T: Entry>(rows: usize, count: usize) {
    let stride = rows + 2;
    let ([x, y, v], [f, g, h]) = (
        [1, 2, 3].map(|seed| values::<T>(rows, seed)),
        [4, 5, 6].map(|seed| values::<T>(count, seed)),
    );
    let found = on_each_level(|level| {
        let (mut a, mut dots, mut sum) = (values::<T>(stride * count, 0), f.clone(), x.clone());
        Sweep {
            updates: [(&x, &f), (&y, &g)],
            projections: Some((&v, &mut dots)),
            combination: Some((&h, &mut sum)),
        }
        .run(level, Columns { elements: &mut a, rows, count, stride });
        [a, dots, sum, vec![inner_product(level, &x, &y)]].concat()
    });
    let [x, y, v, f, g, h, mut a] = [x, y, v, f, g, h, values(stride * count, 0)]
        .map(|all| all.into_iter().map(complex).collect::<Vec<_>>());
    let (mut dots, mut sum) = (vec![Complex64::ZERO; count], x.clone());
    for (j, i) in (0..count).flat_map(|j| (0..rows).map(move |i| (j, i))) {
        a[j * stride + i] += x[i] * f[j] + y[i] * g[j];
        dots[j] += v[i].conj() * a[j * stride + i];
        sum[i] += a[j * stride + i] * h[j];
    }
    let inner = x.iter().zip(&y).map(|(x, y)| x.conj() * y).sum();
    assert_close(&found, &[a, dots, sum, vec![inner]].concat());
}

#[test]
fn a_sweep_updates_projects_and_combines() {
    for (rows, count) in [(0, 2), (3, 1), (8, 4), (21, 7)] {
        check_sweep::<f64>(rows, count);
        check_sweep::<Complex64>(rows, count);
    }
}

#[test]
fn a_product_reads_any_layout_and_conjugates() {
    let elements = values::<Complex64>(90, 0);
    let whole = Block { elements: &elements, grid: Grid::by_columns(10, 9), is_conjugated: false };
    let (a, b) = (whole.part(1..6, 2..5), whole.transposed().part(4..7, 0..4));
    for (a, b) in [(a, b), (a.conjugated(), b), (a, b.conjugated())] {
        let found = on_each_level(|level| Product::new(level, a, b).elements_mut().to_vec());
        let element = |at: usize| (0..3).map(|k| a.get(at % 5, k) * b.get(k, at / 5)).sum();
        assert_close(&found, &(0..20).map(element).collect::<Vec<_>>());
    }
}

#[test]
fn rotations_are_applied_in_order() {
    let (rows, turns) = (70, [(1, 2), (2, 3), (0, 1), (3, 2), (2, 1)]);
    let found = on_each_level(|level| {
        let mut a = values::<f64>(4 * rows, 0);
        let mut rotations = Rotations::new(level, &mut a, 4);
        turns.iter().for_each(|&(j, k)| rotations.push(j, k, 0.6, 0.8));
        rotations.finish();
        a
    });
    let mut a: Vec<_> = values::<f64>(4 * rows, 0).into_iter().map(complex).collect();
    for (x, y) in
        turns.iter().flat_map(|(j, k)| (0..rows).map(move |i| (j * rows + i, k * rows + i)))
    {
        (a[x], a[y]) = (0.6 * a[x] + 0.8 * a[y], 0.6 * a[y] - 0.8 * a[x]);
    }
    assert_close(&found, &a);
}
