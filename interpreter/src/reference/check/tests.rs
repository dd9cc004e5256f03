use dialect::ops::check::Closeness;
use scalar::Scalar;

use super::require_close;
use crate::Tensor;

#[test]
fn what_is_not_close_fails() {
    let float = |value: f32| Tensor::from_vec(Scalar::F32, &[], vec![value]);
    let ulps = |least, most| Closeness::Ulps { least, most };
    for (closeness, a, b) in [
        (Closeness::Equal, 1.0, 1.0_f32.next_up()),
        (Closeness::Absolute(1e-4), 1.0, 1.0002),
        (Closeness::Absolute(f64::INFINITY), f32::NAN, 1.0),
        (Closeness::Absolute(f64::INFINITY), f32::INFINITY, f32::NEG_INFINITY),
        (ulps(0, 1), 1.0_f32.next_down(), 1.0_f32.next_up()),
        (ulps(0, 3), f32::MAX, f32::INFINITY),
        (ulps(0, 3), 1.0, -1.0),
        (ulps(1, 3), 1.0, 1.0),
    ] {
        assert!(
            require_close("check", closeness, &float(a), &float(b)).is_err(),
            "{closeness:?} {a} {b}"
        );
    }
}

#[test]
fn a_failure_names_the_check_and_the_first_differences() {
    let matrix = |values: [i64; 6]| Tensor::from_vec(Scalar::I64, &[2, 3], values.to_vec());
    let (found, expected) = (matrix([0, 1, 2, 3, 4, 5]), matrix([0, 2, 2, 4, 5, 6]));
    assert_eq!(
        require_close("check.eq", Closeness::Absolute(9.0), &found, &expected).unwrap_err().message,
        "`check.eq` failed, with 4 of 6 elements not equal: at [0, 1] found 1, expected 2; \
         at [1, 0] found 3, expected 4; at [1, 1] found 4, expected 5"
    );
}
