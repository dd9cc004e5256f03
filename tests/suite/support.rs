//! Runs the commands as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const VERIFY: &str = env!("CARGO_BIN_EXE_stablehlo-verify");
pub const INTERP: &str = env!("CARGO_BIN_EXE_stablehlo-interp");

#[derive(Debug)]
pub struct Output {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn run_in(folder: &Path, program: &str, arguments: &[&str]) -> Output {
    let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let output = Output {
        exit: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    };
    assert!(!output.stderr.contains("internal error"), "{arguments:?}: {}", output.stderr);
    output
}

/// The files under a folder of the project, in order.
pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut pending, mut found) = (vec![root().join(folder)], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    assert!(!found.is_empty(), "no .{extension} file under {folder}");
    found.sort();
    found
}

pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

/// Runs `body` as `@main` on each engine, with `--sanitize`.
fn run_sanitized(body: &str) -> [Output; 2] {
    let folder = tempfile::tempdir().unwrap();
    let program = format!("func.func @main() {{\n{body}\nreturn\n}}");
    std::fs::write(folder.path().join("program.mlir"), program).unwrap();
    ["reference", "fast"].map(|engine| {
        let arguments = ["program.mlir", "--sanitize", "--format", "short", "--engine", engine];
        run_in(folder.path(), INTERP, &arguments)
    })
}

pub fn assert_reports(body: &str, exit: i32, message: &str) {
    for output in run_sanitized(body) {
        assert!(output.exit == exit && output.stderr.contains(message), "{body}\n{output:?}");
    }
}

pub fn assert_quiet(body: &str) {
    for output in run_sanitized(body) {
        assert_eq!((output.exit, &*output.stderr), (0, ""), "{body}");
    }
}

/// An empty folder to run commands in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Scratch {
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// The names in a folder, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `arguments` is split at spaces.
    pub fn run(&self, program: &str, arguments: &str) -> Output {
        run_in(self.0.path(), program, &arguments.split(' ').collect::<Vec<_>>())
    }
}

impl Output {
    /// Asserts the exit code, and that each of `parts` is on stdout or stderr.
    #[track_caller]
    pub fn expect(&self, exit: i32, parts: &[&str]) {
        let says = |part: &&str| self.stdout.contains(part) || self.stderr.contains(part);
        assert!(
            self.exit == exit && parts.iter().all(says),
            "wanted exit {exit} and {parts:?}, got {}:\n{}{}",
            self.exit,
            self.stdout,
            self.stderr
        );
    }
}

/// A `.npy` file of version 1.
pub fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

pub fn i32_npy(shape: &str, values: &[i32]) -> Vec<u8> {
    npy(
        "'<i4'",
        "False",
        shape,
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

pub fn identity(ty: &str) -> String {
    format!(
        "func.func @main(%x: tensor<{ty}>) -> tensor<{ty}> {{\n  return %x : tensor<{ty}>\n}}\n"
    )
}
