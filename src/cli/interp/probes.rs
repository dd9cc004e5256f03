//! What `interpreter.print` and `interpreter.probe` show.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use arrays::{Container, save_npy};
use dialect::mapping::check_mapped_files;
use interpreter::{ProbeSink, Result, Tensor};
use ir::TensorType;
use ir::diagnostic::Finding;
use program::printable;
use spec::rule;

use super::csv_index::{self, INDEX, path_cell, text_cell};
use super::lock;
use super::options::Options;
use super::outputs::{create_folder, literal};
use crate::cli::console::Console;

/// All runs of the command share it, so that none writes over the probes of another.
pub(super) struct Probes {
    console: Option<Arc<Mutex<Console>>>,
    folder: Option<PathBuf>,
    recorded: Mutex<Recorded>,
}

#[derive(Default)]
struct Recorded {
    probes: Vec<Probe>,
    /// How many of them are in the index.
    indexed: usize,
    /// Where those of the last run that had any begin.
    latest: usize,
}

struct Probe {
    /// The user's text, which is never part of a path.
    id: String,
    ty: String,
    file: PathBuf,
}

impl Probes {
    pub(super) fn new(options: &Options, console: &Arc<Mutex<Console>>) -> Probes {
        Probes {
            console: options.shows_values().then(|| console.clone()),
            folder: options.probe_output_dir.clone(),
            recorded: Mutex::default(),
        }
    }

    /// Writes the index, if this run probed anything.
    pub(super) fn finish(&self) -> Result<()> {
        let Recorded { probes, indexed, .. } = &mut *lock(&self.recorded);
        let Some(folder) = self.folder.as_ref().filter(|_| *indexed < probes.len()) else {
            return Ok(());
        };
        *indexed = probes.len();
        let row = |Probe { id, ty, file }: &Probe| [text_cell(id), text_cell(ty), path_cell(file)];
        csv_index::write(folder, probes.iter().map(row))
    }

    fn find(&self, folder: &Path, id: &str, iteration: usize) -> csv::Result<Option<PathBuf>> {
        let recorded = lock(&self.recorded);
        if !recorded.probes.is_empty() {
            let mut probes = recorded.probes[recorded.latest..].iter().filter(|it| it.id == id);
            return Ok(probes.nth(iteration).map(|probe| probe.file.clone()));
        }
        let rows = csv_index::read(folder)?;
        // Other writers put no `'` before a formula.
        let cells = [text_cell(id), printable(id)];
        let cell = cells.iter().find(|&cell| rows.iter().any(|row| row[0] == *cell));
        let row = cell.and_then(|cell| rows.iter().filter(|row| row[0] == *cell).nth(iteration));
        let name = row.and_then(|row| Path::new(row.iter().next_back()?).file_name());
        Ok(name.map(|name| folder.join(name)))
    }
}

impl ProbeSink for Probes {
    fn print(&self, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        if let Some(console) = &self.console {
            let line = format!("{}\n", literal(tensor, ty));
            check_mapped_files()?;
            lock(console).print_or_end(&line);
        }
        Ok(())
    }

    fn probe(&self, id: &str, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let Recorded { probes, indexed, latest } = &mut *lock(&self.recorded);
        let file = folder.join(format!("probe{}.npy", probes.len() + 1));
        create_folder(folder).and_then(|()| save_npy(tensor, &file))?;
        probes.push(Probe { id: id.to_owned(), ty: ty.to_string(), file });
        *latest = *indexed;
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
        let file = self
            .find(folder, id, iteration)
            .map_err(|error| missing(&format!("{INDEX}: {error}")))?;
        let arrays = Container::open(&file.ok_or_else(|| missing("it was not recorded"))?)?.arrays;
        arrays.first().ok_or_else(|| missing("its file holds no array"))?.1.read(ty)
    }
}
