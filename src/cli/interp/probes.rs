//! What `interpreter.print` and `interpreter.probe` show.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use arrays::{AtomicFile, Container, save_npy};
use interpreter::{ProbeSink, Result, Tensor};
use ir::TensorType;
use ir::diagnostic::Finding;
use spec::rule;

use super::lock;
use super::outputs::{create_folder, literal};
use crate::cli::console::Console;
use program::printable;

/// One line for each probe: its id, its type, and its file.
const INDEX: &str = "index.csv";

pub(super) struct Probes {
    console: Option<Arc<Mutex<Console>>>,
    folder: Option<PathBuf>,
    index: Mutex<Vec<String>>,
}

impl Probes {
    pub(super) fn new(console: Option<Arc<Mutex<Console>>>, folder: Option<PathBuf>) -> Probes {
        Probes { console, folder, index: Mutex::default() }
    }

    /// Writes the index, if this run probed anything.
    pub(super) fn finish(&self) -> Result<()> {
        let index = lock(&self.index);
        match &self.folder {
            Some(folder) if !index.is_empty() => AtomicFile::write(&folder.join(INDEX), |file| {
                file.write_all(index.concat().as_bytes())
            }),
            _ => Ok(()),
        }
    }
}

/// An id is the user's text: it is quoted in the index, and never part of a path.
fn field(text: &str) -> String {
    let text = printable(text);
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

impl ProbeSink for Probes {
    fn print(&self, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        if let Some(console) = &self.console {
            lock(console).print_or_end(&format!("{}\n", literal(tensor, ty)));
        }
        Ok(())
    }

    fn probe(&self, id: &str, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let mut index = lock(&self.index);
        let path = folder.join(format!("probe{}.npy", index.len() + 1));
        create_folder(folder).and_then(|()| save_npy(tensor, &path))?;
        index.push(format!(
            "{},{},{}\n",
            field(id),
            field(&ty.to_string()),
            printable(&path.to_string_lossy())
        ));
        Ok(())
    }

    fn probed(&self, id: &str, iteration: usize, ty: &TensorType) -> Result<Tensor> {
        let missing = |why: &str| {
            Finding::bad_data(
                rule::file::unreadable,
                format!("cannot read iteration {iteration} of the probe `{id}`: {why}"),
            )
        };
        let folder =
            self.folder.as_ref().ok_or_else(|| missing("there is no `--probe-output-dir`"))?;
        let mut index = lock(&self.index).concat();
        if index.is_empty() {
            index = std::fs::read_to_string(folder.join(INDEX))
                .map_err(|error| missing(&format!("{INDEX}: {error}")))?;
        }
        let prefix = field(id) + ",";
        let line = index.lines().filter(|line| line.starts_with(&prefix)).nth(iteration);
        let file = line
            .and_then(|line| Path::new(line.rsplit(',').next()?).file_name())
            .ok_or_else(|| missing("it was not recorded"))?;
        let arrays = Container::open(&folder.join(file))?.arrays;
        arrays.first().ok_or_else(|| missing("its file holds no array"))?.1.read(ty)
    }
}
