//! The fast engine.

#[cfg(test)]
mod heavy;
