//! The files of `--expect`.

use std::path::{Path, PathBuf};

use arrays::{Array, Container};
use interpreter::{Result, Tensor};
use ir::TensorType;
use ir::diagnostic::{Finding, counted};
use judge::Mismatch;
use serde_json::{Value, json};
use spec::rule;

use super::inputs::{for_process, process_folder};

/// What one process is expected to give.
pub(super) struct Expected {
    arrays: Vec<Array>,
    /// How many of them are results, where a folder says so.
    results: Option<usize>,
}

impl Expected {
    pub(super) fn open(paths: &[PathBuf], process: Option<usize>) -> Result<Expected> {
        let (files, results) = match paths {
            [folder] if process_folder(folder, process).is_dir() => {
                let folder = process_folder(folder, process);
                let [results, outfeed] =
                    ["result", "outfeed"].map(|stem| numbered_files(&folder, stem));
                let count = results.len();
                ([results, outfeed].concat(), Some(count))
            }
            _ => (paths.iter().map(|path| for_process(path, process.unwrap_or(0))).collect(), None),
        };
        let containers =
            files.iter().map(|file| Container::open(file)).collect::<Result<Vec<_>>>()?;
        Ok(Expected {
            arrays: containers
                .into_iter()
                .flat_map(|container| container.arrays)
                .map(|(_, array)| array)
                .collect(),
            results,
        })
    }

    /// The expected tensors, each with the type of its like among `ours`: `results` results, and then the outfeed.
    pub(super) fn read(&self, ours: &[Tensor], results: usize) -> Result<Vec<Tensor>> {
        let given = self.results.unwrap_or(self.arrays.len().min(results));
        if given != results
            || (self.results.is_none() && self.arrays.len() > results && ours.len() == results)
        {
            let message = format!(
                "the program has {}, but `--expect` gives {}",
                counted(results, "result"),
                self.results.unwrap_or(self.arrays.len())
            );
            return Err(Finding::bad_data(rule::expect::files, message)
                .help("give a file for each result, or a folder of `result_N.npy`"));
        }
        // Files name the outfeed only if they want it judged; a folder always does.
        let (sent, expected) = (ours.len() - results, self.arrays.len() - results);
        if sent != expected && (expected > 0 || self.results.is_some()) {
            let message = format!(
                "the program sends {} to the outfeed, but {expected} are expected",
                counted(sent, "entry")
            );
            return Err(Finding::invalid(rule::expect::mismatch, message));
        }
        self.arrays
            .iter()
            .zip(ours)
            .map(|(array, ours)| array.read(&TensorType::new(ours.ty().shape, ours.scalar())))
            .collect()
    }
}

fn numbered_files(folder: &Path, stem: &str) -> Vec<PathBuf> {
    (0..)
        .map(|index| folder.join(format!("{stem}_{index}.npy")))
        .take_while(|file| file.exists())
        .collect()
}

/// JSON has no infinity, so a difference between a number and what is none is null.
pub(super) fn as_json(name: &str, mismatch: &Mismatch) -> Value {
    let Mismatch { count, total, index, ours, theirs, difference, allowed, is_sure: _ } = mismatch;
    json!({"tensor": name, "count": count, "total": total, "index": index, "computed": ours, "expected": theirs, "difference": difference, "allowed": allowed})
}
