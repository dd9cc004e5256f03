//! What `locate` needs of a back end, and a command as one.

use std::fs;
use std::path::PathBuf;

use arrays::{AtomicFile, save_npy};
use interpreter::Tensor;
use ir::TensorType;
use ir::diagnostic::Finding;
use judge::Slot;
use spec::rule;

use crate::Result;
use crate::backend::{Ending, Worker};
use crate::oracle::open_arrays;
use crate::scratch::Scratch;
use crate::suite::{Arrays, Case, Description};
use crate::verdict::{Status, by_ending};

/// Reads one of the tensors that a back end gave, as the given type.
pub type Outputs = Box<dyn Fn(Slot, &TensorType) -> Result<Tensor> + Send>;
pub type Reply = std::result::Result<Outputs, Failure>;

pub trait Runner {
    /// The program is text, and its entry is `@main`. An error ends the search.
    fn run(&mut self, program: &str, inputs: &[Tensor], infeed: &[Tensor]) -> Result<Reply>;
}

/// The back end gave no results.
pub struct Failure {
    pub(super) status: Status,
    ending: Option<Ending>,
    pub(super) reason: String,
}

impl Failure {
    pub fn new(status: Status, reason: String) -> Failure {
        Failure { status, ending: None, reason }
    }

    pub(super) fn is_like(&self, other: &Failure) -> bool {
        (self.status, self.ending) == (other.status, other.ending)
    }
}

pub struct Command<'a> {
    worker: &'a mut Worker,
    /// The inputs of the first run, which later ones use again, and their files.
    saved: Vec<(Tensor, PathBuf)>,
    first_folder: Option<Scratch>,
}

impl<'a> Command<'a> {
    pub fn new(worker: &'a mut Worker) -> Command<'a> {
        Command { worker, saved: Vec::new(), first_folder: None }
    }

    fn save(&mut self, tensors: &[Tensor], stem: &str, folder: &Scratch) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for (number, tensor) in tensors.iter().enumerate() {
            let is_same = |(saved, _): &&(Tensor, PathBuf)| {
                std::ptr::eq(saved.bytes(), tensor.bytes()) && saved.ty() == tensor.ty()
            };
            let earlier = self.saved.iter().find(is_same).filter(|_| self.first_folder.is_some());
            paths.push(match earlier {
                Some((_, path)) => path.clone(),
                None => {
                    let path = folder.path().join(format!("{stem}_{number}.npy"));
                    save_npy(tensor, &path)?;
                    if self.first_folder.is_none() {
                        self.saved.push((tensor.clone(), path.clone()));
                    }
                    path
                }
            });
        }
        Ok(paths)
    }
}

impl Runner for Command<'_> {
    fn run(&mut self, text: &str, inputs: &[Tensor], infeed: &[Tensor]) -> Result<Reply> {
        let (folder, output) = (Scratch::new()?, Scratch::new()?);
        let program = folder.path().join("program.mlir");
        fs::write(&program, text).map_err(|error| AtomicFile::failure(&program, &error))?;
        let (inputs, infeed) =
            (self.save(inputs, "input", &folder)?, self.save(infeed, "infeed", &folder)?);
        let arrays = Arrays { inputs, infeed, results: Vec::new(), outfeed: Vec::new() };
        let case =
            Case { name: String::new(), program, description: Description::default(), arrays };
        let answer = self.worker.call(&case, output.path())?;
        self.first_folder.get_or_insert(folder);

        let (status, reason) = by_ending(&answer, 0, self.worker.backend.timeout);
        if status != Status::Pass {
            return Ok(Err(Failure { status, ending: Some(answer.ending), reason }));
        }
        Ok(Ok(Box::new(move |slot, ty| {
            let path = output.path().join(format!("{slot}.npy"));
            let flaw =
                |flaw: &str| Finding::bad_data(rule::expect::files, format!("{slot}.npy {flaw}"));
            if !path.is_file() {
                return Err(flaw("was not written"));
            }
            let read = open_arrays(&[path]).and_then(|arrays| match &arrays[..] {
                [array] => array.read(ty),
                _ => Err(flaw("does not hold one array")),
            });
            read.map_err(|mut fault| {
                fault.message = fault.message.replace(&format!("{}/", output.path().display()), "");
                fault
            })
        })))
    }
}
