//! Where a producer says that an op came from.

use std::sync::Arc;

use super::{Attribute, LocationId, Module};

/// An alias may be used before its definition, so locations refer to each other by id.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Location {
    #[default]
    Unknown,
    /// `end` is the last line and column of a range.
    File {
        path: Arc<str>,
        line: u32,
        column: u32,
        end: Option<(u32, u32)>,
    },
    Named {
        name: Arc<str>,
        child: Option<LocationId>,
    },
    CallSite {
        callee: LocationId,
        caller: LocationId,
    },
    Fused {
        metadata: Option<Attribute>,
        parts: Box<[LocationId]>,
    },
}

/// Shared parts can make a location exponentially large, and the telling ones come first.
const MAX_VISITED: usize = 64;

impl Module {
    /// The outermost name and the innermost file position, such as `jit(f)/add at model.py:12:8`.
    pub fn describe_location(&self, id: LocationId) -> Option<String> {
        let position = self.location_parts(id).find_map(|location| match location {
            Location::File { path, line, column, .. } => Some(format!("{path}:{line}:{column}")),
            _ => None,
        });
        match (self.location_name(id), position) {
            (Some(name), Some(position)) => Some(format!("{name} at {position}")),
            (name, position) => position.or(name.map(str::to_owned)),
        }
    }

    pub fn location_name(&self, id: LocationId) -> Option<&str> {
        self.location_parts(id).find_map(|location| match location {
            Location::Named { name, .. } if !name.is_empty() => Some(&**name),
            _ => None,
        })
    }

    fn location_parts(&self, id: LocationId) -> impl Iterator<Item = &Location> {
        let mut pending = vec![id];
        let parts = std::iter::from_fn(move || {
            let location = &self[pending.pop()?];
            match location {
                Location::Named { child, .. } => pending.extend(child),
                Location::CallSite { callee, caller } => pending.extend([caller, callee]),
                Location::Fused { parts, .. } => {
                    pending.extend(parts.iter().take(MAX_VISITED).rev())
                }
                Location::Unknown | Location::File { .. } => {}
            }
            Some(location)
        });
        parts.take(MAX_VISITED)
    }
}
