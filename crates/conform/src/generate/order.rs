//! Which case comes when. What real programs are made of comes first, so that a short suite covers it.

use scalar::Scalar;

use super::dice::Dice;
use super::filter::Kind::{self, Graph, Pattern, Single};
use super::ops::Recipe;

/// The kinds of ten cases in a row. Patterns come in pairs.
const ROUND: [Kind; 10] =
    [Single, Single, Single, Single, Graph, Pattern, Pattern, Single, Pattern, Pattern];

const COMMON_TYPES: [Scalar; 5] = [Scalar::F32, Scalar::I32, Scalar::BF16, Scalar::F16, Scalar::I1];
/// The most common first.
const COMMON_OPS: &str = "add multiply dot_general reduce broadcast_in_dim reshape transpose convert \
    subtract divide select compare maximum slice concatenate exponential convolution gather \
    dynamic_slice dynamic_update_slice pad iota tanh rsqrt negate minimum log sqrt scatter \
    reduce_window while and or abs clamp logistic power sort reverse constant";

/// The kind of a case, and how many of that kind come before it.
pub(super) fn place(number: u64, only: Option<Kind>) -> (Kind, u64) {
    if let Some(kind) = only {
        return (kind, number);
    }
    let (rounds, at) = (number / ROUND.len() as u64, number as usize % ROUND.len());
    let count = |kinds: &[Kind]| kinds.iter().filter(|&&kind| kind == ROUND[at]).count() as u64;
    (ROUND[at], rounds * count(&ROUND) + count(&ROUND[..at]))
}

/// The turns of the cases that test one op.
pub(super) struct Turns {
    /// Each common op on the first common type that it takes.
    opening: Vec<(&'static Recipe, Scalar)>,
    /// The same ops on the other common types. These have every other turn while they last.
    common: Vec<(&'static Recipe, Scalar)>,
    /// All ops, over and over, on any type. Those that had no turn yet come first.
    rota: Vec<&'static Recipe>,
}

impl Turns {
    pub(super) fn new(dice: &mut Dice, recipes: &[&'static Recipe], types: &[Scalar]) -> Turns {
        let named = |name| recipes.iter().copied().find(|recipe| recipe.name == name);
        let (mut opening, mut common) = (Vec::new(), Vec::new());
        for recipe in COMMON_OPS.split_whitespace().filter_map(named) {
            let suits = |scalar: &Scalar| types.contains(scalar) && (recipe.takes)(*scalar);
            let mut pairs = COMMON_TYPES.into_iter().filter(suits).map(|scalar| (recipe, scalar));
            opening.extend(pairs.next());
            common.extend(pairs);
        }
        common.sort_by_key(|(_, scalar)| COMMON_TYPES.iter().position(|it| it == scalar));
        let mut rota = dice.shuffled(recipes.to_vec());
        rota.sort_by_key(|recipe| opening.iter().any(|(it, _)| it.name == recipe.name));
        Turns { opening, common, rota }
    }

    /// The op of a turn, and its type unless any will do.
    pub(super) fn get(&self, turn: u64) -> (&'static Recipe, Option<Scalar>) {
        let fixed = |(recipe, scalar)| (recipe, Some(scalar));
        let Some(turn) = turn.checked_sub(self.opening.len() as u64) else {
            return fixed(self.opening[turn as usize]);
        };
        let common_before = (turn / 2).min(self.common.len() as u64);
        match self.common.get(common_before as usize).filter(|_| turn % 2 == 1) {
            Some(&pair) => fixed(pair),
            None => (self.rota[((turn - common_before) % self.rota.len() as u64) as usize], None),
        }
    }
}

/// The types that real programs use are drawn most.
pub(super) fn weight(scalar: Scalar) -> usize {
    match scalar {
        Scalar::F32 => 16,
        Scalar::I32 => 8,
        Scalar::F16 | Scalar::BF16 | Scalar::F64 | Scalar::I1 | Scalar::C64 => 5,
        Scalar::BC32 | Scalar::C32 => 1,
        _ if scalar.bits() < if scalar.is_float() { 16 } else { 8 } => 1,
        _ => 3,
    }
}
