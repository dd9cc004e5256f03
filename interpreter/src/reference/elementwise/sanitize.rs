//! Finds the first element for which the spec leaves the result of an elementwise op open.

use dialect::ops::elementwise::{Binary, ElementwiseOp};
use scalar::{Number, Scalar, Specials};

use crate::reference::Step;

pub(super) fn inspect(op: &ElementwiseOp, step: &Step, result: Scalar) {
    let finding = match *op {
        ElementwiseOp::Binary(function) if result.is_integer() => {
            let integers = |index| step.tensor(index).numbers().filter_map(Number::as_integer);
            let pairs = integers(0).zip(integers(1));
            first(pairs.map(|(lhs, rhs)| open_binary(function, result, lhs, rhs)))
        }
        ElementwiseOp::Convert => {
            first(step.tensor(0).numbers().map(|x| open_conversion(x, result)))
        }
        _ => None,
    };
    if let Some((position, what)) = finding {
        let shape = step.tensor(0).shape();
        let place = if shape.is_empty() {
            String::new()
        } else {
            format!(", at index {:?}", index(position, shape))
        };
        step.open_behaviour(|| what + &place);
    }
}

fn first(findings: impl Iterator<Item = Option<String>>) -> Option<(usize, String)> {
    findings.enumerate().find_map(|(position, finding)| Some((position, finding?)))
}

fn index(position: usize, shape: &[usize]) -> Vec<usize> {
    (0..shape.len())
        .map(|axis| position / shape[axis + 1..].iter().product::<usize>() % shape[axis])
        .collect()
}

fn open_binary(function: Binary, scalar: Scalar, lhs: i128, rhs: i128) -> Option<String> {
    let (least, _) = scalar.integer_range()?;
    match function {
        Binary::Divide | Binary::Remainder if rhs == 0 => {
            Some(format!("integer division of {lhs} by zero"))
        }
        Binary::Divide | Binary::Remainder if (lhs, rhs) == (least, -1) => {
            Some(format!("integer division of {lhs} by -1 overflows `{scalar}`"))
        }
        Binary::Power if rhs < 0 && lhs.abs() != 1 => {
            Some(format!("the integer {lhs} is raised to the negative power {rhs}"))
        }
        Binary::ShiftLeft | Binary::ShiftRightArithmetic | Binary::ShiftRightLogical
            if !(0..scalar.bits().into()).contains(&rhs) =>
        {
            Some(format!("the shift count {rhs} is out of range for `{scalar}`"))
        }
        _ => None,
    }
}

fn open_conversion(number: Number, to: Scalar) -> Option<String> {
    let real = number.parts().0;
    let fits = match (to.integer_range(), to.float_format()) {
        _ if to.is_boolean() => true,
        (Some((least, greatest)), _) => {
            !real.is_nan()
                && (least..=greatest).contains(&number.as_integer().unwrap_or(real as i128))
        }
        // Overflow to an infinity is IEEE 754's rule; a type without infinities has no such rule.
        (_, Some(format)) if format.specials != Specials::Ieee => {
            let least = if !format.is_signed() { f64::MIN_POSITIVE } else { f64::NEG_INFINITY };
            let in_range = real >= least && real.abs() <= format.decode(format.max_code());
            in_range || (real.is_nan() && format.specials != Specials::Finite)
        }
        _ => true,
    };
    (!fits).then(|| {
        let value =
            number.as_integer().map_or_else(|| format!("{real:?}"), |integer| integer.to_string());
        format!("{value} is out of range for `{to}`")
    })
}
