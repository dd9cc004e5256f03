//! The figures behind a failed comparison.

/// How one tensor of another back end differs from ours.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mismatch {
    /// Such as `result_0` or `outfeed_2`.
    pub tensor: String,
    /// How many elements differ by more than is allowed.
    pub count: usize,
    /// How many elements there are.
    pub total: usize,
    /// The element that is furthest past what is allowed for it.
    pub index: Vec<usize>,
    /// How far that element is from ours.
    pub difference: f64,
    /// How far it may be.
    pub allowed: f64,
    /// The built-in profile that explains the difference, if one does and none was named.
    pub profile: Option<String>,
}
