//! How far runs that round differently lie apart, for one tensor.

use interpreter::Tensor;

/// A run that moves a tensor by more than this share of its largest value has taken another branch, or flipped a sign
/// that is arbitrary. Narrow types move further by rounding alone.
const JUMP: f64 = 0.01;
const NARROW_JUMP: f64 = 0.25;

/// Two bounds on the gap at an element, of which the tighter holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spread {
    /// The largest gap of any element.
    pub(super) absolute: f64,
    /// The largest gap of any element, as a share of that element.
    pub(super) relative: f64,
}

pub(super) fn magnitude((re, im): (f64, f64)) -> f64 {
    re.abs().max(im.abs())
}

fn scale(tensor: &Tensor) -> f64 {
    tensor
        .numbers()
        .map(|number| magnitude(number.parts()))
        .filter(|size| size.is_finite())
        .fold(0.0, f64::max)
}

impl Spread {
    /// The spread of the runs that stay near ours, and that of them all.
    pub(super) fn between(ours: &Tensor, others: &[&Tensor]) -> (Spread, Spread) {
        let jump = scale(ours) * if ours.scalar().part().bits() < 32 { NARROW_JUMP } else { JUMP };
        let spreads: Vec<Spread> = others.iter().map(|other| Spread::of(ours, other)).collect();
        // What is zero on paper, as some gradients are, is all rounding error: each run gives other values, and the
        // widened one next to none.
        let is_all_noise = spreads.len() > 1
            && spreads.iter().all(|spread| spread.absolute > jump)
            && others.iter().any(|other| scale(other) < jump);
        let smooth = spreads.iter().filter(|spread| is_all_noise || spread.absolute <= jump);
        let widest = |a: Spread, b: &Spread| a.widest(*b);
        (smooth.fold(Spread::default(), widest), spreads.iter().fold(Spread::default(), widest))
    }

    fn of(ours: &Tensor, other: &Tensor) -> Spread {
        let (scalar, mut rounded) = (ours.scalar(), [0; 16]);
        let gap = |(ours, other): (scalar::Number, _)| {
            // The last rounding is allowed for in any case, and must not be multiplied.
            scalar.write(other, &mut rounded);
            let (ours, other) = (ours.parts(), scalar.read(&rounded).parts());
            let absolute = magnitude((ours.0 - other.0, ours.1 - other.1));
            (absolute.is_finite() && absolute > 0.0)
                .then(|| Spread { absolute, relative: absolute / magnitude(ours) })
        };
        ours.numbers().zip(other.numbers()).filter_map(gap).fold(Spread::default(), Spread::widest)
    }

    fn widest(self, other: Spread) -> Spread {
        Spread {
            absolute: self.absolute.max(other.absolute),
            relative: self.relative.max(other.relative),
        }
    }

    /// The gap to reckon with at an element of this magnitude.
    pub(super) fn at(self, magnitude: f64) -> f64 {
        // Where one element has cancelled, a zero may have too.
        if self.relative >= 1.0 {
            self.absolute
        } else {
            self.absolute.min(self.relative * magnitude)
        }
    }
}
