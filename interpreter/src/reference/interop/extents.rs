//! Shapes as values: vectors of `index`.

use ir::diagnostic::Finding;
use scalar::{Number, Scalar};
use spec::rule;

use crate::{Result, Tensor};

pub(super) fn size(size: i64) -> Tensor {
    Tensor::from_number(Scalar::I64, Number::Integer(size.into()))
}

fn vector(sizes: Vec<i64>) -> Tensor {
    Tensor::from_vec(Scalar::I64, &[sizes.len()], sizes)
}

pub(super) fn of(tensor: &Tensor) -> Tensor {
    vector(tensor.shape().iter().map(|&size| size as i64).collect())
}

/// It wraps, as all arithmetic on `index` does.
pub(super) fn product(extents: &Tensor) -> Tensor {
    size(extents.integers().into_iter().fold(1, i64::wrapping_mul))
}

pub(super) fn broadcast(shapes: &[Tensor]) -> Result<Tensor> {
    let mut joint = vec![1; shapes.iter().map(Tensor::len).max().unwrap_or(0)];
    for shape in shapes {
        for (joint, size) in joint.iter_mut().rev().zip(shape.integers().into_iter().rev()) {
            if *joint == 1 {
                *joint = size;
            } else if size != 1 && size != *joint {
                return Err(broken(shapes, "do not broadcast"));
            }
        }
    }
    Ok(vector(joint))
}

pub(super) fn require_equal(shapes: &[Tensor]) -> Result<()> {
    match shapes.iter().all(|shape| *shape == shapes[0]) {
        true => Ok(()),
        false => Err(broken(shapes, "are not equal")),
    }
}

fn broken(shapes: &[Tensor], problem: &str) -> Finding {
    let shapes: Vec<String> =
        shapes.iter().map(|shape| format!("{:?}", shape.integers())).collect();
    let message = format!("at run time, the shapes {} {problem}", shapes.join(" and "));
    Finding::invalid(rule::interop::condition, message)
}
