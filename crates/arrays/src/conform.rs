//! Holds data against the type that the program wants. Nothing is converted if a value would change.

use dialect::verify::shapes_compatible;
use ir::diagnostic::Finding;
use ir::{Shape, TensorType};
use scalar::{Number, Scalar};
use spec::rule;

use super::npy::type_code;
use interpreter::{Result, Tensor};

/// `tensor` as a value of type `wanted`. `name` says where it came from.
pub fn conform(name: &str, tensor: Tensor, wanted: &TensorType) -> Result<Tensor> {
    if !fits(tensor.shape(), wanted) {
        check_shape(name, &format!("`{}`", tensor.ty()), tensor.shape(), wanted)?;
    }
    let (from, to) = (tensor.scalar(), storage(wanted)?);
    if from == to {
        return Ok(tensor);
    }
    let mut converted = Tensor::zeros(to, tensor.shape());
    for (position, (number, bytes)) in
        tensor.numbers().zip(converted.bytes_mut().chunks_exact_mut(to.size())).enumerate()
    {
        to.write(number, bytes);
        if !same_value(number, to.read(bytes)) {
            let message = format!(
                "`{name}` holds `{from}` and `{to}` is wanted, which cannot hold its element {position}, {}",
                show(number)
            );
            return Err(Finding::bad_data(rule::data::element_type, message)
                .help("convert the array yourself, as with `astype`, if the change is meant"));
        }
    }
    Ok(converted)
}

pub(super) fn fits(shape: &[usize], wanted: &TensorType) -> bool {
    shapes_compatible(&TensorType::new(Shape::of_sizes(shape), wanted.element.clone()), wanted)
}

pub(super) fn check_shape(
    name: &str,
    held: &str,
    shape: &[usize],
    wanted: &TensorType,
) -> Result<()> {
    match fits(shape, wanted) {
        true => Ok(()),
        false => Err(Finding::bad_data(
            rule::data::shape,
            format!("`{name}` holds {held}, but `{wanted}` is wanted"),
        )),
    }
}

/// Gives the wanted type to bytes that `ml_dtypes` saved without saying what they are.
pub fn from_raw(name: &str, raw: Tensor, wanted: &TensorType) -> Result<Tensor> {
    let (size, to, shape) = (raw.scalar().size(), storage(wanted)?, raw.shape().to_vec());
    let refusal = |why: &str| {
        Finding::bad_data(
            rule::data::element_type,
            format!("`{name}` holds raw {size}-byte elements, {why} `{to}`"),
        )
    };
    if type_code(to) != format!("V{size}") {
        return Err(refusal("as `ml_dtypes` saves them, which cannot be the wanted"));
    }
    let fits = |&byte: &u8| byte >> to.bits() == 0 || to.is_normalized(&[byte]);
    if to.bits() < 8 && !raw.bytes().iter().all(fits) {
        return Err(refusal("some of which have too many bits for the wanted"));
    }
    Ok(raw.reinterpreted(to, &shape))
}

fn storage(wanted: &TensorType) -> Result<Scalar> {
    wanted.element.storage().ok_or_else(|| {
        Finding::cannot_judge(
            rule::run::unsupported,
            format!("cannot make a value of type `{wanted}`"),
        )
    })
}

fn same_value(a: Number, b: Number) -> bool {
    let same_float = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan());
    match (a, b) {
        (Number::Integer(a), Number::Integer(b)) => a == b,
        (Number::Integer(integer), other) | (other, Number::Integer(integer)) => {
            let (re, im) = other.parts();
            im == 0.0 && re.fract() == 0.0 && re as i128 == integer
        }
        _ => same_float(a.parts().0, b.parts().0) && same_float(a.parts().1, b.parts().1),
    }
}

fn show(number: Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Float(value) => format!("{value:?}"),
        Number::Complex(re, im) => format!("({re:?}, {im:?})"),
    }
}
