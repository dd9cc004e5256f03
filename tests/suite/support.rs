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
