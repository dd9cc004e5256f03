//! PJRT's numbers for element types.

use scalar::Scalar;

use crate::{Result, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct ElementType(i32);

const NUMBERS: [(i32, Scalar); 31] = [
    (1, Scalar::I1),
    (2, Scalar::I8),
    (3, Scalar::I16),
    (4, Scalar::I32),
    (5, Scalar::I64),
    (6, Scalar::U8),
    (7, Scalar::U16),
    (8, Scalar::U32),
    (9, Scalar::U64),
    (10, Scalar::F16),
    (11, Scalar::F32),
    (12, Scalar::F64),
    (13, Scalar::BF16),
    (14, Scalar::C64),
    (15, Scalar::C128),
    (16, Scalar::F8E5M2),
    (17, Scalar::F8E4M3FN),
    (18, Scalar::F8E4M3B11FNUZ),
    (19, Scalar::F8E5M2FNUZ),
    (20, Scalar::F8E4M3FNUZ),
    (21, Scalar::I4),
    (22, Scalar::U4),
    (24, Scalar::I2),
    (25, Scalar::U2),
    (26, Scalar::F8E4M3),
    (27, Scalar::F8E3M4),
    (28, Scalar::F8E8M0FNU),
    (29, Scalar::F4E2M1FN),
    (32, Scalar::F6E2M3FN),
    (33, Scalar::F6E3M2FN),
    (34, Scalar::F8E5M3FNU),
];

impl ElementType {
    pub(crate) const TOKEN: ElementType = ElementType(23);

    pub(crate) fn of(scalar: Scalar) -> Result<ElementType> {
        let found = NUMBERS.iter().find(|&&(_, known)| known == scalar);
        found.map(|&(number, _)| ElementType(number)).ok_or_else(|| {
            Status::unimplemented(format!("PJRT has no buffers of `{}`", scalar.name()))
        })
    }

    pub(crate) fn scalar(self) -> Result<Scalar> {
        let found = NUMBERS.iter().find(|&&(number, _)| number == self.0);
        found.map(|&(_, scalar)| scalar).ok_or_else(|| {
            Status::unimplemented(format!("StableHLO has no element type for PJRT's {}", self.0))
        })
    }
}
