//! Where one process's results and outfeed go: the screen, a folder, a file.

use std::fs;
use std::path::{Path, PathBuf};

use arrays::{AtomicFile, OutfeedFile, save_npy};
use interpreter::{Outfeed, Result, Tensor};
use ir::TensorType;
use ir::diagnostic::{Finding, counted};
use spec::rule;

use super::files::outfeed_file;
use super::inputs::process_folder;
use super::options::Options;

const MAX_PRINTED_ENTRIES: usize = 1000;

pub(super) fn literal(tensor: &Tensor, declared: &TensorType) -> String {
    let ty = TensorType::new(tensor.ty().shape, declared.element.clone());
    ir::display::Literal { ty: &ty, bytes: tensor.bytes(), shortened: true }.to_string()
}

pub(super) struct Outputs {
    folder: Option<PathBuf>,
    outfeed_file: Option<OutfeedFile>,
    /// Held until the run ends, so that what the processes of a grid print never depends on scheduling.
    pub(super) printed: String,
    /// The outfeed, where it is to be judged.
    pub(super) kept: Option<Vec<Tensor>>,
    sent: usize,
}

impl Outputs {
    /// `process` is `None` when it is the only one.
    pub(super) fn create(options: &Options, process: Option<usize>) -> Result<Outputs> {
        let folder = options.output_dir.as_ref().map(|folder| process_folder(folder, process));
        folder.as_deref().map(create_folder).transpose()?;
        let create = |file| OutfeedFile::create(&outfeed_file(file, process)?);
        Ok(Outputs {
            folder,
            outfeed_file: options.outfeed.as_deref().map(create).transpose()?,
            printed: String::new(),
            kept: (!options.expect.is_empty()).then(Vec::new),
            sent: 0,
        })
    }

    pub(super) fn save(&self, stem: &str, index: usize, tensor: &Tensor) -> Result<()> {
        self.folder
            .iter()
            .try_for_each(|folder| save_npy(tensor, &folder.join(format!("{stem}_{index}.npy"))))
    }

    /// Writes the results, completes the outfeed's file, and warns of files that an earlier run left.
    pub(super) fn finish(&mut self, results: &[(Tensor, TensorType)]) -> Result<Option<Finding>> {
        if let Some(unprinted) =
            self.sent.checked_sub(MAX_PRINTED_ENTRIES).filter(|&count| count > 0)
        {
            self.printed += &format!("// and {} of outfeed\n", counted(unprinted, "more entry"));
        }
        for (index, (tensor, ty)) in results.iter().enumerate() {
            self.save("result", index, tensor)?;
            self.printed += &format!("result_{index} = {}\n", literal(tensor, ty));
        }
        self.outfeed_file.take().map(OutfeedFile::commit).transpose()?;
        Ok(self.folder.as_ref().and_then(|folder| {
            stale_files(folder, &[("result_", results.len()), ("outfeed_", self.sent)])
        }))
    }
}

impl Outfeed for Outputs {
    fn send(&mut self, tensor: &Tensor, ty: &TensorType) -> Result<()> {
        if self.sent < MAX_PRINTED_ENTRIES {
            self.printed += &format!("outfeed_{} = {}\n", self.sent, literal(tensor, ty));
        }
        self.save("outfeed", self.sent, tensor)?;
        self.kept.iter_mut().for_each(|kept| kept.push(tensor.clone()));
        self.sent += 1;
        self.outfeed_file.iter_mut().try_for_each(|file| file.send(tensor, ty))
    }
}

/// The outfeed of a run that is only timed.
pub(super) struct Discard;

impl Outfeed for Discard {
    fn send(&mut self, _: &Tensor, _: &TensorType) -> Result<()> {
        Ok(())
    }
}

pub(super) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| AtomicFile::failure(folder, &error))
}

pub(super) fn stale_files(folder: &Path, written: &[(&str, usize)]) -> Option<Finding> {
    let is_stale = |name: &String| {
        let index =
            |stem: &str| name.strip_prefix(stem)?.strip_suffix(".npy")?.parse::<usize>().ok();
        written.iter().any(|&(stem, count)| index(stem).is_some_and(|index| index >= count))
    };
    let stale: Vec<String> = fs::read_dir(folder)
        .ok()?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .filter(is_stale)
        .collect();
    let first = stale.iter().min_by_key(|name| (name.len(), *name))?;
    let message = format!(
        "`{}` holds {} left by an earlier run, such as `{first}`",
        folder.display(),
        counted(stale.len(), "stale file")
    );
    Some(
        Finding::notice(rule::file::stale, message)
            .help("nothing was deleted; use an empty folder to keep runs apart"),
    )
}
