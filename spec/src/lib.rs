//! The StableHLO spec as Markdown, and the rule labels derived from it.
