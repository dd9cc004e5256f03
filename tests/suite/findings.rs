//! The programs of docs/findings.md, whose stored results come from NumPy.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{INTERP, VERIFY, assert_none, files_under, root, run_in};

const FOLDER: &str = "examples/findings";

#[test]
fn each_finding_is_valid_and_gives_its_stored_results_without_open_behaviour() {
    assert_none(files_under(FOLDER, "mlir").iter().filter_map(|program| {
        let case = program.parent().unwrap();
        let inputs = (0..).map(|number| format!("input_{number}.npy"));
        let inputs = Vec::from_iter(inputs.take_while(|file| case.join(file).exists()));
        let mut arguments = vec!["program.mlir", "--sanitize", "--expect=."];
        arguments.extend(inputs.iter().flat_map(|file| ["--input", file]));
        let outputs =
            [run_in(case, VERIFY, &["--strict", "program.mlir"]), run_in(case, INTERP, &arguments)];
        let fault = outputs.iter().find(|it| it.exit != 0 || it.stderr.contains("run.open"));
        fault.map(|output| format!("{}: {output:?}", case.display()))
    }));
}

#[test]
fn the_table_lists_each_finding() {
    let page = fs::read_to_string(root().join("docs/findings.md")).unwrap();
    let links = page.split("](../examples/findings/").skip(1);
    let listed = BTreeSet::from_iter(links.map(|link| link.split_once(')').unwrap().0.to_owned()));
    let stored = files_under(FOLDER, "mlir").into_iter().map(|program| {
        format!("{}/program.mlir", program.parent().unwrap().file_name().unwrap().display())
    });
    assert_eq!(listed, stored.collect());
}
