//! A suite on disk: a folder of cases, each a folder with a program, `case.json` and numbered arrays.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use arrays::{AtomicFile, save_npy};
use interpreter::Tensor;
use ir::diagnostic::Finding;
use serde_json::{Map, Value, json};
use spec::rule;

use super::Result;

const FORMAT_VERSION: u64 = 1;
const SUITE_FILE: &str = "suite.json";
const CASE_FILE: &str = "case.json";
const TEXT_PROGRAM: &str = "program.mlir";

/// What `case.json` says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    pub about: String,
    /// The exit code of a back end that is right.
    pub exit: u8,
    /// Without either, floats are judged by the derived tolerance.
    pub atol: Option<f64>,
    pub rtol: Option<f64>,
    pub tags: Vec<String>,
    /// The ops under test, without `stablehlo.`. A case need not name any.
    pub ops: Vec<String>,
    /// The element types under test, as MLIR spells them.
    pub types: Vec<String>,
}

/// The arrays of a case, each list in order: as paths when read, as tensors when written.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrays<T> {
    pub inputs: Vec<T>,
    pub infeed: Vec<T>,
    pub results: Vec<T>,
    pub outfeed: Vec<T>,
}

/// A case on disk.
#[derive(Clone, Debug)]
pub struct Case {
    /// The name of its folder.
    pub name: String,
    pub program: PathBuf,
    pub description: Description,
    pub arrays: Arrays<PathBuf>,
}

/// A case in memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Contents {
    pub program: String,
    pub description: Description,
    pub arrays: Arrays<Tensor>,
}

/// The cases of a suite, in the order of their names. There is at least one.
pub fn read(folder: &Path) -> Result<Vec<Case>> {
    let manifest = folder.join(SUITE_FILE);
    if manifest.exists() && read_object(&manifest)?.get("complete") == Some(&json!(false)) {
        return Err(malformed(folder, "its generation did not finish"));
    }
    let folders = entries(folder)?.into_iter().filter(|path| path.join(CASE_FILE).exists());
    let cases = folders.map(|path| Case::read(&path)).collect::<Result<Vec<_>>>()?;
    if cases.is_empty() {
        return Err(malformed(folder, "no folder in it has a `case.json`"));
    }
    Ok(cases)
}

/// All that [`read`] and a run of its cases read.
pub fn files(folder: &Path, cases: &[Case]) -> Vec<PathBuf> {
    cases.iter().flat_map(Case::files).chain([folder.join(SUITE_FILE)]).collect()
}

/// Writes a new suite. `origin` says how to make it again.
pub fn write<T>(
    folder: &Path,
    origin: &Value,
    write_cases: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let manifest = |complete: bool| {
        let fields =
            json!({"format_version": FORMAT_VERSION, "complete": complete, "origin": origin});
        write_json(&folder.join(SUITE_FILE), &fields)
    };
    create_empty_folder(folder)?;
    manifest(false)?;
    let outcome = write_cases()?;
    manifest(true).map(|()| outcome)
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let Arrays { inputs, infeed, results, outfeed } = &self.arrays;
        let arrays = [inputs, infeed, results, outfeed].into_iter().flatten().cloned();
        arrays.chain([self.program.clone(), self.program.with_file_name(CASE_FILE)])
    }

    pub fn read(folder: &Path) -> Result<Case> {
        let description = Description::read(&folder.join(CASE_FILE))?;
        let files = entries(folder)?;
        let programs =
            [TEXT_PROGRAM, "program.mlirbc", "program.jax"].map(|name| folder.join(name));
        let program = programs.into_iter().find(|path| path.exists());
        let numbered = |stem| numbered(folder, &files, stem);
        Ok(Case {
            name: folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned(),
            program: program.ok_or_else(|| malformed(folder, "it has no `program.mlir`"))?,
            description,
            arrays: Arrays {
                inputs: numbered("input_")?,
                infeed: numbered("infeed_")?,
                results: numbered("result_")?,
                outfeed: numbered("outfeed_")?,
            },
        })
    }
}

impl Contents {
    /// Writes into a new or empty folder. `case.json` comes last, so half a case is no case.
    pub fn write(&self, folder: &Path) -> Result<()> {
        create_empty_folder(folder)?;
        AtomicFile::write(&folder.join(TEXT_PROGRAM), |file| {
            file.write_all(self.program.as_bytes())
        })?;
        let Arrays { inputs, infeed, results, outfeed } = &self.arrays;
        for (stem, tensors) in
            [("input", inputs), ("infeed", infeed), ("result", results), ("outfeed", outfeed)]
        {
            for (number, tensor) in tensors.iter().enumerate() {
                save_npy(tensor, &folder.join(format!("{stem}_{number}.npy")))?;
            }
        }
        write_json(&folder.join(CASE_FILE), &self.description.to_json())
    }
}

impl Description {
    fn read(path: &Path) -> Result<Description> {
        let object = read_object(path)?;
        let fields = Fields { path, object: &object };
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let texts = |key| {
            let list = |value: &Value| value.as_array()?.iter().map(text).collect();
            fields.get(key, "a list of strings", list).map(Option::unwrap_or_default)
        };
        let tolerance = |key| {
            fields.get(key, "a number from 0 up", |value| value.as_f64().filter(|&x| x >= 0.0))
        };
        let exit = |value: &Value| value.as_u64().filter(|&code| code <= 3).map(|code| code as u8);
        Ok(Description {
            about: fields.get("about", "a string", text)?.unwrap_or_default(),
            exit: fields.get("exit", "0, 1, 2 or 3", exit)?.unwrap_or_default(),
            atol: tolerance("atol")?,
            rtol: tolerance("rtol")?,
            tags: texts("tags")?,
            ops: texts("ops")?,
            types: texts("types")?,
        })
    }

    fn to_json(&self) -> Value {
        let Description { about, exit, atol, rtol, tags, ops, types } = self;
        let mut fields = json!({
            "format_version": FORMAT_VERSION, "about": about, "tool": "interp", "exit": exit,
            "tags": tags, "ops": ops, "types": types,
        });
        for (key, tolerance) in [("atol", atol), ("rtol", rtol)] {
            tolerance.iter().for_each(|tolerance| fields[key] = json!(tolerance));
        }
        fields
    }
}

struct Fields<'a> {
    path: &'a Path,
    object: &'a Map<String, Value>,
}

impl Fields<'_> {
    fn get<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = || malformed(self.path, format!("`{key}` must be {wanted}"));
        self.object.get(key).map(|value| read(value).ok_or_else(wrong)).transpose()
    }
}

/// A JSON object of a format version that this release knows. One that states none is of the first.
fn read_object(path: &Path) -> Result<Map<String, Value>> {
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    let object = serde_json::from_slice(&bytes).map_err(|error| malformed(path, error))?;
    let fields = Fields { path, object: &object };
    match fields.get("format_version", "a whole number", Value::as_u64)? {
        Some(version) if version > FORMAT_VERSION => Err(Finding::cannot_judge(
            rule::suite::version,
            format!(
                "`{}` has format version {version}, and this release reads up to {FORMAT_VERSION}",
                path.display()
            ),
        )
        .help("use a newer release")),
        _ => Ok(object),
    }
}

fn write_json(path: &Path, value: &Value) -> Result<()> {
    AtomicFile::write(path, |file| writeln!(file, "{value:#}"))
}

/// `STEM0.npy`, `STEM1.npy` and so on, or `.npz`.
fn numbered(folder: &Path, files: &[PathBuf], stem: &str) -> Result<Vec<PathBuf>> {
    let number = |path: &PathBuf| {
        path.extension().filter(|&extension| extension == "npy" || extension == "npz")?;
        let number = path.file_stem()?.to_str()?.strip_prefix(stem)?.parse::<usize>().ok()?;
        Some((number, path.clone()))
    };
    let mut found: Vec<_> = files.iter().filter_map(number).collect();
    found.sort();
    match found.iter().enumerate().all(|(position, (number, _))| position == *number) {
        true => Ok(found.into_iter().map(|(_, path)| path).collect()),
        false => Err(malformed(folder, format!("its `{stem}N` files do not count up from 0"))),
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = listing.map_err(|error| unreadable(folder, &error))?;
    paths.sort();
    Ok(paths)
}

pub fn create_empty_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| AtomicFile::failure(folder, &error))?;
    if entries(folder)?.is_empty() {
        return Ok(());
    }
    Err(Finding::bad_data(rule::suite::occupied, format!("`{}` is not empty", folder.display()))
        .help("name a new folder, or remove this one first"))
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Finding {
    Finding::bad_data(rule::file::unreadable, format!("cannot read `{}`: {error}", path.display()))
}

fn malformed(path: &Path, flaw: impl Display) -> Finding {
    Finding::bad_data(rule::suite::form, format!("cannot use `{}`: {flaw}", path.display()))
}

#[cfg(test)]
mod tests {
    use ir::diagnostic::Kind;
    use scalar::Scalar;

    use super::*;

    fn contents() -> Contents {
        let description =
            Description { atol: Some(0.5), ops: vec!["add".to_owned()], ..Default::default() };
        let inputs = vec![Tensor::zeros(Scalar::F32, &[]); 11];
        let arrays =
            Arrays { inputs, infeed: Vec::new(), results: Vec::new(), outfeed: Vec::new() };
        Contents { program: String::new(), description, arrays }
    }

    fn suite() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &Value::Null, || contents().write(&folder.path().join("a"))).unwrap();
        folder
    }

    #[test]
    fn a_suite_reads_back_with_or_without_its_manifest() {
        let folder = suite();
        assert_eq!(read(folder.path()).unwrap()[0].description, contents().description);
        fs::remove_file(folder.path().join(SUITE_FILE)).unwrap();
        assert!(read(folder.path()).unwrap()[0].arrays.inputs[10].ends_with("input_10.npy"));
    }

    #[test]
    fn a_newer_format_cannot_be_judged_and_a_damaged_one_is_bad_data() {
        for (file, text, kind) in [
            ("suite.json", r#"{"format_version": 2}"#, Kind::CannotJudge),
            ("a/case.json", r#"{"format_version": 2, "exit": "new"}"#, Kind::CannotJudge),
            ("suite.json", r#"{"complete": false}"#, Kind::BadData),
            ("a/case.json", r#"{"atol": -1}"#, Kind::BadData),
            ("a/case.json", "[", Kind::BadData),
            ("a/result_1.npy", "", Kind::BadData),
        ] {
            let folder = suite();
            fs::write(folder.path().join(file), text).unwrap();
            assert_eq!(read(folder.path()).unwrap_err().kind, kind, "{file}: {text}");
        }
    }
}
