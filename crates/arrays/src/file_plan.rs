//! What a command will read and write. This is the one place that keeps an output from replacing any of it.

use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use interpreter::Result;
use ir::diagnostic::Finding;
use rustc_hash::FxHashMap;
use spec::rule;

use crate::AtomicFile;
use crate::location::{Identity, is_stream, names_descriptor, own_stream, resolve};

/// Each file has a `role` for messages: its flag, or words such as "the program".
#[derive(Default)]
pub struct FilePlan {
    inputs: Vec<Use>,
    outputs: Vec<Use>,
    input_folders: Vec<(Use, Names)>,
    output_folders: Vec<(Use, Names)>,
}

#[derive(Clone)]
struct Use {
    role: &'static str,
    path: PathBuf,
}

/// Files in a folder.
#[derive(Clone)]
pub enum Names {
    One(&'static str),
    /// The stem, a number in the range, and `.npy`.
    Numbered(&'static str, Range<usize>),
}

impl Names {
    /// For as many files as the run turns out to need.
    pub fn any_number(stem: &'static str) -> Names {
        Names::Numbered(stem, 0..usize::MAX)
    }

    fn contains(&self, name: &OsStr) -> bool {
        // The file system may ignore case.
        let name = name.to_string_lossy().to_ascii_lowercase();
        match self {
            Names::One(one) => name == *one,
            Names::Numbered(stem, numbers) => {
                let number = name.strip_prefix(stem).and_then(|rest| rest.strip_suffix(".npy"));
                number.and_then(|number| number.parse().ok()).is_some_and(|n| numbers.contains(&n))
            }
        }
    }

    /// The first name that both have.
    fn shared_with(&self, other: &Names) -> Option<String> {
        let first = |names: &Names| match names {
            Names::One(one) => (*one).to_owned(),
            Names::Numbered(stem, numbers) => format!("{stem}{}.npy", numbers.start),
        };
        let is_shared = |name: &String| [self, other].iter().all(|it| it.contains(name.as_ref()));
        [first(self), first(other)].into_iter().find(is_shared)
    }
}

fn uses(role: &'static str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<Use> {
    paths.into_iter().map(|path| Use { role, path: path.as_ref().to_owned() }).collect()
}

/// `paths` is any collection, such as a flag's `&Option<PathBuf>` or `&Vec<PathBuf>`.
impl FilePlan {
    pub fn reads(&mut self, role: &'static str, paths: impl IntoIterator<Item: AsRef<Path>>) {
        self.inputs.extend(uses(role, paths));
    }

    pub fn writes(&mut self, role: &'static str, paths: impl IntoIterator<Item: AsRef<Path>>) {
        self.outputs.extend(uses(role, paths));
    }

    pub fn reads_in(
        &mut self,
        role: &'static str,
        folders: impl IntoIterator<Item: AsRef<Path>>,
        names: &Names,
    ) {
        self.input_folders.extend(uses(role, folders).into_iter().map(|it| (it, names.clone())));
    }

    /// The folders need not exist yet.
    pub fn writes_in(
        &mut self,
        role: &'static str,
        folders: impl IntoIterator<Item: AsRef<Path>>,
        names: &Names,
    ) {
        self.output_folders.extend(uses(role, folders).into_iter().map(|it| (it, names.clone())));
    }

    /// Fails if an output would replace an input or another output, or cannot be made. It changes nothing on disk.
    pub fn check(&self) -> Result<()> {
        if self.outputs.is_empty() && self.output_folders.is_empty() {
            return Ok(());
        }
        self.check_files()?;
        self.check_folders()?;
        // A folder that the command has yet to make may be the one that holds the file.
        let folders: Vec<_> = self.output_folders.iter().map(|(it, _)| resolve(&it.path)).collect();
        self.outputs.iter().try_for_each(|Use { path, .. }| {
            let target = resolve(path);
            let parent = target.parent().unwrap_or(&target);
            if folders.iter().any(|folder| folder.starts_with(&target)) {
                Err(AtomicFile::failure(path, &"another output needs a folder of that name"))
            } else if !parent.exists() && folders.iter().any(|folder| folder.starts_with(parent)) {
                Ok(())
            } else {
                AtomicFile::create(path).map(drop)
            }
        })
    }

    /// The files that are named, and those that are in the folders already.
    fn check_files(&self) -> Result<()> {
        let files = |named: &[Use], folders: &[(Use, Names)]| {
            let all = named.iter().cloned().chain(folders.iter().flat_map(existing_files));
            all.filter(|file| !is_stream(&file.path)).collect::<Vec<_>>()
        };
        let inputs = files(&self.inputs, &self.input_folders);
        let mut taken: FxHashMap<Identity, (Use, &str)> =
            inputs.into_iter().map(|it| (Identity::of(&it.path), (it, READS))).collect();
        for output in files(&self.outputs, &self.output_folders) {
            let (identity, is_appended) =
                (Identity::of(&output.path), names_descriptor(&output.path));
            match taken.get(&identity) {
                Some((other, WRITES)) if is_appended && names_descriptor(&other.path) => {}
                Some((other, verb)) => return Err(clash(output.role, other, verb)),
                None if !is_appended && own_stream(&output.path).is_some() => {
                    let stream = Use { role: "standard output or error", path: output.path };
                    return Err(clash(output.role, &stream, WRITES));
                }
                None => drop(taken.insert(identity, (output, WRITES))),
            }
        }
        Ok(())
    }

    /// The files that are not in the folders yet.
    fn check_folders(&self) -> Result<()> {
        type Claims<'a> = Vec<(&'static str, &'a Names, &'static str)>;
        let mut folders: FxHashMap<Identity, Claims> = FxHashMap::default();
        let read = self.input_folders.iter().map(|folder| (folder, READS));
        let written = self.output_folders.iter().map(|folder| (folder, WRITES));
        for ((folder, names), verb) in read.chain(written) {
            let claims = folders.entry(Identity::of(&folder.path)).or_default();
            for &(role, other_names, other_verb) in claims.iter().filter(|_| verb == WRITES) {
                if let Some(name) = names.shared_with(other_names) {
                    let other = Use { role, path: folder.path.join(name) };
                    return Err(clash(folder.role, &other, other_verb));
                }
            }
            claims.push((folder.role, names, verb));
        }
        for output in &self.outputs {
            let target = resolve(&output.path);
            let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
                continue;
            };
            let mut claims = folders.get(&Identity::of(folder)).into_iter().flatten();
            if let Some(&(role, _, verb)) = claims.find(|(_, names, _)| names.contains(name)) {
                return Err(clash(output.role, &Use { role, path: output.path.clone() }, verb));
            }
        }
        Ok(())
    }
}

const READS: &str = "read as";
const WRITES: &str = "also written as";

fn existing_files((folder, names): &(Use, Names)) -> Vec<Use> {
    let entries = fs::read_dir(resolve(&folder.path)).into_iter().flatten().flatten();
    let found = entries.map(|entry| entry.file_name()).filter(|name| names.contains(name));
    uses(folder.role, found.map(|name| folder.path.join(name)))
}

fn clash(writer: &str, other: &Use, verb: &str) -> Finding {
    let Use { role, path } = other;
    let message = format!("{writer} would write over `{}`, which is {verb} {role}", path.display());
    Finding::bad_data(rule::file::overwrite, message)
        .help("nothing was written; give the output another name or folder")
}
