//! A pass as the back end of `run`, `reduce` and `locate`.

use std::fs;

use crate::backends::{CONFORM, binary};
use crate::support::{Output, Scratch, files_under};

const FAULTY: &str = "sed s/stablehlo.maximum/stablehlo.minimum/";

const THREE_OPS: &str = "func.func @main(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.negate %a : tensor<8xf32>
  %1 = stablehlo.maximum %0, %b : tensor<8xf32>
  %2 = stablehlo.add %1, %b : tensor<8xf32>
  return %2 : tensor<8xf32>
}";

fn with_pass(scratch: &Scratch, arguments: &str, script: &str) -> Output {
    scratch.write("pass.sh", script);
    let arguments = Vec::from_iter(arguments.split(' ').chain(["--rewrite", "sh pass.sh"]));
    crate::support::run_in(&scratch.path(""), CONFORM, &arguments)
}

#[test]
fn a_pass_is_judged_by_what_its_result_computes() {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}").case("maximum", &binary("maximum"), "{}");
    with_pass(&scratch, "run suite", "cat").expect(0, &["2 pass"]);
    with_pass(&scratch, "run suite", FAULTY).expect(1, &["1 pass, 1 wrong", "elements differ"]);
}

#[test]
fn the_ways_in_which_a_pass_fails_are_told_apart() {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}");
    for (script, exit, part) in [
        ("echo cannot legalize >&2; exit 1", 1, "got exit 1: cannot legalize"),
        ("exit 3", 3, "1 unsupported"),
        ("kill -ABRT $$", 1, "1 crashed"),
        ("true", 1, "there is no function `@main`"),
        ("sed 's/%a, %b/%a, %c/'", 1, "the rewritten program is at fault"),
        ("sed 's/, %b: tensor<8xf32>//; s/%b/%a/'", 1, "does not fit the case"),
        ("sed s/stablehlo.add/theirs.add/", 3, "we cannot run the rewritten program"),
    ] {
        with_pass(&scratch, "run suite", script).expect(exit, &[part]);
    }
}

#[test]
fn a_pass_gets_an_artifact_as_text() {
    let scratch = Scratch::new();
    scratch.case("artifact", "", "{}");
    let artifact = &files_under("crates/dialect/tests/artifacts", "mlirbc")[0];
    fs::remove_file(scratch.path("suite/artifact/program.mlir")).unwrap();
    fs::copy(artifact, scratch.path("suite/artifact/program.mlirbc")).unwrap();
    with_pass(&scratch, "run suite", "cat > seen; exit 3").expect(3, &["1 unsupported"]);
    assert!(scratch.text("seen").contains("func.func"));
}

#[test]
fn a_pass_is_kept_alive() {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}").case("maximum", &binary("maximum"), "{}");
    let script = format!(
        r#"echo started >> starts; echo "conform: ready"
        while IFS='"' read -r _ before _ _ _ after _; do
            {FAULTY} "$before" > "$after"; echo "conform: exit 0"
        done"#
    );
    with_pass(&scratch, "run suite --keep-alive --jobs 1", &script).expect(1, &["1 pass, 1 wrong"]);
    assert_eq!(scratch.text("starts"), "started\n");
}

#[test]
fn the_op_that_a_pass_breaks_is_located_and_reduced() {
    let scratch = Scratch::new();
    scratch.case("three", THREE_OPS, "{}");
    with_pass(&scratch, "locate suite/three", FAULTY).expect(1, &["`stablehlo.maximum` is wrong"]);
    let parts = ["from 3 ops to 1", "### After the pass", "stablehlo.minimum"];
    with_pass(&scratch, "reduce suite/three", FAULTY).expect(0, &parts);
}

#[test]
fn exactly_one_kind_of_back_end_is_named() {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}");
    scratch.run(CONFORM, "run suite").expect(2, &["--backend", "--rewrite"]);
    scratch.run(CONFORM, "run suite --backend cat --rewrite cat").expect(2, &["cannot be used"]);
}
