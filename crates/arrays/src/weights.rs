//! Finds the arrays that the names of arguments stand for.

use rustc_hash::FxHashMap;

use super::Array;

/// The arrays of all files that count by their keys.
pub(super) struct Weights<'a> {
    arrays: &'a [(String, Array)],
    by_path: FxHashMap<Vec<&'a str>, Vec<usize>>,
}

impl<'a> Weights<'a> {
    pub(super) fn new(arrays: &'a [(String, Array)]) -> Weights<'a> {
        let mut by_path = FxHashMap::<_, Vec<_>>::default();
        for (position, (key, _)) in arrays.iter().enumerate() {
            by_path.entry(path_of(key)).or_default().push(position);
        }
        Weights { arrays, by_path }
    }

    /// The entries that fit `name` best: by its spelling, else by its path, else by its path within the parameter.
    pub(super) fn named(&self, name: &str) -> Vec<&'a (String, Array)> {
        let path = path_of(name);
        let positions = self.by_path.get(&path[..]).or_else(|| self.by_path.get(path.get(1..)?));
        let mut found: Vec<_> =
            positions.into_iter().flatten().map(|&position| &self.arrays[position]).collect();
        if found.iter().any(|(key, _)| key == name) {
            found.retain(|(key, _)| key == name);
        }
        found
    }

    /// For each of `names` that has no array while another leaf of the same parameter has one, the key that it lacks.
    pub(super) fn missing_keys(&self, names: &[Option<&str>]) -> Vec<Option<String>> {
        let mut words_left_out = FxHashMap::default();
        for &name in names.iter().flatten() {
            if let (path @ [parameter, ..], Some((key, _))) =
                (&path_of(name)[..], self.named(name).first())
            {
                words_left_out.insert(*parameter, path.len() - path_of(key).len());
            }
        }
        let missing_key = |name: &Option<&str>| {
            let path = path_of(name.filter(|name| self.named(name).is_empty())?);
            Some(path[*words_left_out.get(path.first()?)?..].join("."))
        };
        names.iter().map(missing_key).collect()
    }
}

/// The words of a key, so that `params['h'][0]['w']` is `params.h.0.w`.
fn path_of(key: &str) -> Vec<&str> {
    key.split(['.', '/', '[', ']', '\'', '"', '\\']).filter(|word| !word.is_empty()).collect()
}
