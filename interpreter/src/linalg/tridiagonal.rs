//! The reduction of a symmetric or Hermitian matrix to tridiagonal form.

use std::ops::Range;

use kernels::columns::Sweep;
use kernels::simd::Level;

use super::field::{Field, add_multiple, inner_product};
use super::matrix::Matrix;
use super::reflector::Reflector;
use super::solve::Triangle;

/// Blocks of this size on the diagonal hold both their triangles, so that a sweep has columns of one length.
const BLOCK: usize = 8;

/// A real tridiagonal matrix, and the reflectors that led to it.
pub(crate) struct Tridiagonal<T> {
    pub diagonal: Vec<f64>,
    pub beside: Vec<f64>,
    /// One for each element of `beside`. For the upper triangle they act on the flipped matrix.
    pub reflectors: Vec<Reflector<T>>,
}

/// `sytrd`: reads one triangle of `a`, and packs the result into it. The other is spoilt.
pub(crate) fn tridiagonalize<T: Field>(a: &mut Matrix<T>, triangle: Triangle) -> Tridiagonal<T> {
    if triangle == Triangle::Upper {
        a.flip();
        let mut result = tridiagonalize(a, Triangle::Lower);
        a.flip();
        result.diagonal.reverse();
        result.beside.reverse();
        result.reflectors.reverse();
        return result;
    }
    let n = a.rows();
    for j in 0..n {
        a[(j, j)] = a[(j, j)].re().into();
        (j / BLOCK * BLOCK..j).for_each(|i| a[(i, j)] = a[(j, i)].conjugate());
    }
    let mut room = vec![T::ZERO; 6 * n];
    let mut parts = room.chunks_mut(n.max(1));
    let [v, w, v_factors, w_factors, direction, image] =
        [(); 6].map(|()| parts.next().unwrap_or_default());
    let mut reflectors = Vec::with_capacity(n);
    // Each step leaves `a -= v * w^H + w * v^H` to the next, which has to pass over the matrix anyway.
    for k in 0..n {
        let rest = k + 1..n;
        // Adding nothing would turn -0, which decides a reflector's sign, into +0.
        if k > 0 {
            (k..n).for_each(|i| a[(i, k)] += v[i] * v_factors[k] + w[i] * w_factors[k]);
        }
        a[(k, k)] = a[(k, k)].re().into();
        if rest.is_empty() {
            break;
        }
        let reflector = Reflector::pack(a, rest.clone(), k);
        direction[rest.clone()].copy_from_slice(&reflector.v);
        update_and_multiply(a, rest.clone(), [(v, v_factors), (w, w_factors)], direction, image);
        v[rest.clone()].copy_from_slice(&reflector.v);
        rest.clone().for_each(|i| w[i] = image[i] * reflector.tau);
        let correction =
            (reflector.tau * inner_product(&w[rest.clone()], &reflector.v)).times(-0.5);
        add_multiple(&mut w[rest.clone()], correction, &reflector.v);
        rest.for_each(|i| (v_factors[i], w_factors[i]) = (-w[i].conjugate(), -v[i].conjugate()));
        reflectors.push(reflector);
    }
    Tridiagonal {
        diagonal: (0..n).map(|k| a[(k, k)].re()).collect(),
        beside: (1..n).map(|k| a[(k, k - 1)].re()).collect(),
        reflectors,
    }
}

/// Adds two outer products to the trailing block `rest`, and then sets `image = a * direction` there.
fn update_and_multiply<T: Field>(
    a: &mut Matrix<T>,
    rest: Range<usize>,
    updates: [(&[T], &[T]); 2],
    direction: &[T],
    image: &mut [T],
) {
    // From the right, so that the projections can replace what a block has added to its own rows.
    for block in (rest.start / BLOCK..rest.end.div_ceil(BLOCK)).rev() {
        let own = rest.start.max(block * BLOCK)..rest.end.min((block + 1) * BLOCK);
        let (start, mut projections) = (own.start, [T::ZERO; BLOCK]);
        let sweep = Sweep {
            updates: updates.map(|(vector, factors)| (&vector[start..], &factors[start..])),
            projections: Some((&direction[start..], &mut projections)),
            combination: Some((&direction[start..], &mut image[start..])),
        };
        sweep.run(Level::best(), a.part_mut(start..rest.end, own.clone()));
        image[own]
            .iter_mut()
            .zip(projections)
            .for_each(|(x, projection)| *x = projection.conjugate());
    }
}
