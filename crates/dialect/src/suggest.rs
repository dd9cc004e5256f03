//! "Did you mean" for misspelt names.

/// Bounds the work of one suggestion, so that a file full of errors stays linear.
const MAX_CANDIDATES: usize = 512;
const MAX_LENGTH: usize = 80;

/// The candidate that `wrong` is most likely a slip for, if any is near enough.
pub fn closest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let own_part = wrong.rsplit('.').next().unwrap_or(wrong);
    let allowed = (own_part.len() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .take(if wrong.len() <= MAX_LENGTH { MAX_CANDIDATES } else { 0 })
        .filter(|candidate| *candidate != wrong && candidate.len().abs_diff(wrong.len()) <= allowed)
        .map(|candidate| {
            (strsim::osa_distance(&wrong.to_lowercase(), &candidate.to_lowercase()), candidate)
        })
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Whether `wrong` is surely a slip for one of `known`, and not a new name. An added digit makes a new name.
pub fn is_near_miss<'a>(wrong: &str, known: impl Iterator<Item = &'a str> + Clone) -> bool {
    let without_digits = || wrong.chars().filter(|letter| !letter.is_ascii_digit());
    let adds_digits = |name: &str| name.chars().eq(without_digits());
    let is_near = |name| strsim::osa_distance(&wrong.to_lowercase(), name) <= 2;
    !known.clone().any(adds_digits) && closest(wrong, known).is_some_and(is_near)
}

/// A help line for the closest candidate, shown after `sigil`.
pub fn did_you_mean<'a>(
    sigil: &str,
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(wrong, candidates).map(|right| format!("did you mean `{sigil}{right}`?"))
}
