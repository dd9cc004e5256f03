//! The files of `--expect`.

use std::fs;
use std::path::{Path, PathBuf};

use arrays::{Array, Container};
use interpreter::{Result, Tensor};
use ir::TensorType;
use ir::diagnostic::{Finding, counted};
use judge::Mismatch;
use serde_json::{Value, json};
use spec::rule;

use super::inputs::{for_process, process_folder};
use super::options::Options;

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

/// Fails if the run could write where an expected file is.
pub(super) fn refuse_overwriting(options: &Options, process: Option<usize>) -> Result<()> {
    let (number, real) = (process.unwrap_or(0), |path: &Path| fs::canonicalize(path).ok());
    let folders = [
        options.output_dir.as_ref().map(|folder| process_folder(folder, process)),
        options.probe_output_dir.clone(),
    ];
    let folders: Vec<PathBuf> =
        folders.iter().flatten().filter_map(|folder| real(folder)).collect();
    let outfeed = options.outfeed.as_ref().and_then(|file| real(&for_process(file, number)));
    let is_written = |file: &Path| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let has_our_name =
            ["result_", "outfeed_", "input_", "probe"].iter().any(|stem| name.starts_with(stem));
        let folder = real(&Path::new(".").join(file).with_file_name(""));
        (has_our_name && folder.is_some_and(|folder| folders.contains(&folder)))
            || (outfeed.is_some() && real(file) == outfeed)
    };
    let files = options.expect.iter().flat_map(|path| match process_folder(path, process) {
        folder if folder.is_dir() => [
            vec![folder.join("result_0.npy")],
            numbered_files(&folder, "result"),
            numbered_files(&folder, "outfeed"),
        ]
        .concat(),
        _ => vec![Container::file_of(&for_process(path, number)).to_owned()],
    });
    match files.flat_map(|file| [real(&file), Some(file)]).flatten().find(|file| is_written(file)) {
        Some(file) => Err(Finding::bad_data(
            rule::expect::files,
            format!("the run would write over `{}`, which `--expect` reads", file.display()),
        )
        .help("write the output to another folder")),
        None => Ok(()),
    }
}

/// JSON has no infinity, so a difference between a number and what is none is null.
pub(super) fn as_json(name: &str, mismatch: &Mismatch) -> Value {
    let Mismatch { count, total, index, ours, theirs, difference, allowed, is_sure: _ } = mismatch;
    json!({"tensor": name, "count": count, "total": total, "index": index, "computed": ours, "expected": theirs, "difference": difference, "allowed": allowed})
}
