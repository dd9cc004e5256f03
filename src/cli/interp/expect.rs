//! The files of `--expect`.

use std::path::{Path, PathBuf};

use arrays::{Array, Container};
use interpreter::{Result, Tensor};
use ir::diagnostic::{Finding, counted};
use scalar::Scalar;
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
        self.arrays.iter().zip(ours).map(|(array, ours)| read_like(array, ours)).collect()
    }
}

/// A result of another type is the back end's mistake or the user's, even where its values would convert.
fn read_like(array: &Array, ours: &Tensor) -> Result<Tensor> {
    match array.scalar().filter(|&held| !holds(held, ours.scalar())) {
        None => array.read(&ours.ty()),
        Some(held) => {
            let message = format!(
                "`{}` holds `{held}`, but the program gives a `{}`",
                array.name(),
                ours.ty()
            );
            Err(Finding::bad_data(rule::expect::files, message)
                .help("save the back end's result in its own element type"))
        }
    }
}

/// Integers of fewer than 8 bits are also saved as bytes.
fn holds(held: Scalar, wanted: Scalar) -> bool {
    held == wanted
        || (wanted.is_integer() && held.class() == wanted.class() && held.size() == wanted.size())
}

fn numbered_files(folder: &Path, stem: &str) -> Vec<PathBuf> {
    (0..)
        .map(|index| folder.join(format!("{stem}_{index}.npy")))
        .take_while(|file| file.exists())
        .collect()
}
