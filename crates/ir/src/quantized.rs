//! Uniformly quantized element types.

use std::fmt;

use scalar::Scalar;

use super::Float;

/// A `!quant.uniform` type whose storage and expressed types StableHLO knows. Any other is an `Element::Other`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantized {
    pub storage: Scalar,
    /// The storage type is spelt `ui8`, not `u8`. Both store the same values, yet MLIR holds them to be two types.
    pub spelt_ui: bool,
    pub storage_min: i64,
    pub storage_max: i64,
    pub expressed: Scalar,
    /// The quantization dimension of a per-axis type.
    pub dimension: Option<i64>,
    /// One for a per-tensor type; as many as `zero_points`.
    pub scales: Vec<Float>,
    pub zero_points: Vec<i64>,
}

impl Quantized {
    pub fn is_per_axis(&self) -> bool {
        self.dimension.is_some()
    }

    /// Everything but the scales, zero points and quantization dimension is the same.
    pub fn has_baseline_of(&self, other: &Quantized) -> bool {
        (self.storage, self.spelt_ui, self.storage_min, self.storage_max, self.expressed)
            == (
                other.storage,
                other.spelt_ui,
                other.storage_min,
                other.storage_max,
                other.expressed,
            )
    }
}

impl fmt::Display for Quantized {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match (self.storage.is_signed(), self.spelt_ui) {
            (true, _) => "i",
            (false, true) => "ui",
            (false, false) => "u",
        };
        write!(f, "!quant.uniform<{prefix}{}", self.storage.bits())?;
        if self.storage.integer_range() != Some((self.storage_min.into(), self.storage_max.into()))
        {
            write!(f, "<{}:{}>", self.storage_min, self.storage_max)?;
        }
        write!(f, ":{}", self.expressed)?;
        let pair = |(scale, &zero_point): (&Float, &i64)| match zero_point {
            0 => scale.to_string(),
            _ => format!("{scale}:{zero_point}"),
        };
        let pairs =
            self.scales.iter().zip(&self.zero_points).map(pair).collect::<Vec<_>>().join(",");
        match self.dimension {
            Some(dimension) => write!(f, ":{dimension}, {{{pairs}}}>"),
            None => write!(f, ", {pairs}>"),
        }
    }
}
