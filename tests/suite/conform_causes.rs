//! `stablehlo-conform run` sorts failures by cause.

use serde_json::{Value, json};

use crate::backends::{FAULTY, HONEST, binary};
use crate::support::Scratch;

/// Gets `maximum` and `multiply` wrong.
const TWICE_FAULTY: &str = r#"program=$1; shift
sed 's/o.maximum/o.minimum/; s/o.multiply/o.add/' "$program" | "$INTERP" - "$@""#;

fn chain(first: &str, second: &str) -> String {
    binary(first)
        .replace("return %0", &format!("%1 = stablehlo.{second} %0, %b : tensor<8xf32>\nreturn %1"))
}

fn suite() -> Scratch {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}").case("chain", &chain("maximum", "add"), "{}");
    scratch.case("maximum", &binary("maximum"), "{}");
    scratch.case("wide", &binary("maximum").replace("f32", "f64"), "{}");
    scratch
}

fn causes(scratch: &Scratch, report: &str) -> Value {
    let report: Value = serde_json::from_str(&scratch.text(report)).unwrap();
    report["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["cause"], it["cases"]]))
        .collect()
}

#[test]
fn wrong_results_are_grouped_by_the_op_at_fault_and_its_type() {
    let scratch = suite();
    let parts = ["maximum on f32, in 2 cases: maximum, chain", "3 wrong", "; 2 causes"];
    scratch.conform("run suite --json r.json --html r.html", FAULTY).expect(1, &parts);
    let expected = json!([["maximum on f32", ["maximum", "chain"]], ["maximum on f64", ["wide"]]]);
    assert_eq!(causes(&scratch, "r.json"), expected);
    assert!(scratch.text("r.html").contains("maximum on f32, in 2 cases</h3>"));
    scratch.merge("r.json").expect(1, &parts);
    scratch.conform("run suite --no-locate", FAULTY).expect(1, &["no op is named", "; 3 causes"]);
}

#[test]
fn other_failures_are_grouped_by_their_message() {
    let scratch = suite();
    let script = r#"case $1 in */add/*) echo out of memory;; *) echo "$1:$$: no kernel";; esac >&2; exit 70"#;
    let output = scratch.conform("run suite", script);
    output.expect(1, &["one message, in 3 cases", "out of memory", "; 2 causes"]);
    assert_eq!(output.stdout.matches("no kernel").count(), 1);
}

#[test]
fn one_case_of_each_new_cause_is_reduced() {
    let scratch = suite();
    scratch.conform("run suite --reduce", FAULTY).expect(1, &["reduced `wide` to 1 op"]);
    assert_eq!(scratch.list("suite.reduced"), ["maximum", "wide"]);
    assert!(scratch.text("suite.reduced/wide/report.md").contains("tensor<1xf64>"));
    scratch.conform("run suite.reduced", FAULTY).expect(1, &["2 wrong"]);

    scratch.write("known", "type=f64");
    scratch.conform("run suite --known-failures known --reduce new", FAULTY).expect(1, &[]);
    assert_eq!(scratch.list("new"), ["maximum"]);
    scratch.conform("run suite --reduce new", "touch ran").expect(2, &["not empty"]);
    scratch.conform("run suite --reduce r --json r", "touch ran").expect(2, &["folder"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn a_known_failure_may_name_an_op_or_a_type() {
    let scratch = suite();
    let gated = |list: &str, script| {
        scratch.write("known", list).conform("run suite --known-failures known", script)
    };
    gated("op=maximum wrong", FAULTY).expect(0, &["3 known failures"]);
    gated("op=stablehlo.maximum type=f32\ntype=f64 wrong", FAULTY).expect(0, &["3 known"]);
    gated("op=maximum type=f32", FAULTY).expect(1, &["wrong       wide", "2 known"]);
    gated("op=maximum crashed", FAULTY).expect(1, &["; 2 causes"]);
    gated("op=maximum", "exit 3").expect(3, &["unsupported add", "3 known"]);
    gated("op=maximum wrong\nop=sort", HONEST).expect(0, &["now passes  op=maximum wrong\n4"]);
}

#[test]
fn a_listed_op_hides_no_fault_of_another() {
    let scratch = Scratch::new();
    scratch.case("chain", &chain("maximum", "multiply"), "{}");
    let gated = |list: &str, script| {
        scratch.write("known", list).conform("run suite --known-failures known", script)
    };
    gated("op=multiply", FAULTY).expect(1, &["maximum on f32"]);
    gated("op=maximum", TWICE_FAULTY).expect(1, &["multiply on f32"]);
    gated("op=maximum\nop=multiply", TWICE_FAULTY).expect(0, &["1 known failure"]);
}

#[test]
fn a_report_without_culprits_is_grouped_too() {
    let case = |name: &str| {
        json!({
            "name": name, "about": "", "status": "wrong", "seconds": 0.5, "single_op": true,
            "cells": [["sort", "i8"]], "reason": "result_0 differs", "log": "", "program": "",
        })
    };
    let report = json!({
        "format_version": 1, "backend": "b", "suite_size": 2, "cases": [case("a"), case("b")],
    });
    let scratch = Scratch::new();
    scratch.write("r.json", report.to_string()).merge("r.json").expect(1, &["sort on i8, in 2"]);
}
