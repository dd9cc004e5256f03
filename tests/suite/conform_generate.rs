//! `stablehlo-conform generate`

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{INTERP, Output, run_in};

fn generate(folder: &Path, arguments: &str) -> Output {
    let arguments: Vec<_> = ["generate"].into_iter().chain(arguments.split(' ')).collect();
    run_in(folder, env!("CARGO_BIN_EXE_stablehlo-conform"), &arguments)
}

/// The files of each case, by name.
fn cases(suite: &Path) -> BTreeMap<String, BTreeMap<String, Vec<u8>>> {
    let entries = |folder: &Path| {
        let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()))
    };
    let files =
        |case: &Path| entries(case).map(|(name, path)| (name, fs::read(path).unwrap())).collect();
    entries(suite)
        .filter(|(_, path)| path.is_dir())
        .map(|(name, path)| (name, files(&path)))
        .collect()
}

#[test]
fn a_case_depends_on_the_seed_and_not_on_the_count() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in
        ["short --seed 3 --count 5", "long --seed 3 --count 9", "other --seed 4 --count 5"]
    {
        assert_eq!(generate(folder.path(), arguments).exit, 0);
    }
    let [short, long, other] =
        ["short", "long", "other"].map(|name| cases(&folder.path().join(name)));
    assert_eq!((short.len(), long.len()), (5, 9));
    assert!(short.iter().all(|(name, files)| long[name] == *files));
    assert!(short["00004_graph"] != other["00004_graph"]);
}

#[test]
fn the_interpreter_gives_a_case_its_expected_files() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(generate(folder.path(), ". --count 10 --op infeed,outfeed,while,tanh").exit, 0);
    for (name, files) in cases(folder.path()) {
        let mut arguments = vec!["program.mlir".to_owned(), "--expect=.".to_owned()];
        for stem in ["input", "infeed"] {
            let numbered = (0..).map(|number| format!("{stem}_{number}.npy"));
            let present = numbered.take_while(|file| files.contains_key(file));
            arguments.extend(present.map(|file| format!("--{stem}={file}")));
        }
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let output = run_in(&folder.path().join(&name), INTERP, &arguments);
        assert_eq!(output.exit, 0, "{name}: {output:?}");
    }
}

#[test]
fn filters_hold_for_single_ops_and_graphs() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(generate(folder.path(), ". --count 10 --op stablehlo.abs,add --type f16").exit, 0);
    for files in cases(folder.path()).values() {
        let program = String::from_utf8_lossy(&files["program.mlir"]);
        for op in program.split("stablehlo.").skip(1) {
            assert!(
                ["abs ", "add ", "constant "].iter().any(|name| op.starts_with(name)),
                "{program}"
            );
        }
        assert_eq!(
            program.matches("tensor<").count(),
            program.matches("f16>").count(),
            "{program}"
        );
    }
}

#[test]
fn a_filter_that_allows_nothing_is_refused_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for (filter, message) in [
        ("--op trnspose", "transpose"),
        ("--type float", "bf16"),
        ("--op cholesky --type i32", "suite.filter"),
        ("--without feed", "feeds"),
        ("--op add --without add", "suite.filter"),
        ("--from absent.mlir", "absent.mlir"),
    ] {
        let output = generate(folder.path(), &format!("suite {filter}"));
        assert!(output.exit == 2 && output.stderr.contains(message), "{output:?}");
        assert!(!folder.path().join("suite").exists());
    }
}

#[test]
fn a_model_gives_a_suite_and_a_warning_about_what_it_leaves_out() {
    let folder = tempfile::tempdir().unwrap();
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/training/train.mlir");
    fs::copy(model, folder.path().join("train.mlir")).unwrap();
    let output = generate(folder.path(), "suite --from train.mlir");
    assert!(output.exit == 0 && output.stderr.contains("infeed"), "{output:?}");
    assert!(cases(&folder.path().join("suite")).keys().any(|name| name.ends_with("dot_general")));
    let conform = env!("CARGO_BIN_EXE_stablehlo-conform");
    let output = run_in(folder.path(), conform, &["run", "suite", "--backend", INTERP]);
    assert_eq!(output.exit, 0, "{output:?}");
}

#[test]
fn a_folder_that_holds_anything_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let output = generate(folder.path(), ". --count 1");
    assert!(output.exit == 2 && output.stderr.contains("is not empty"), "{output:?}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
