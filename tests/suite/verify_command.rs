//! The flags, formats and exit codes of `stablehlo-verify`.

use serde_json::Value;

use crate::support::{Scratch, VERIFY, identity, run_in};

/// Three independent faults, one of them in a line too long to show.
const FAULTY: &str = r#"func.func @main(%x: tensor<2x3xf32>, %token: !stablehlo.token) {
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32> loc("model.py":7:4)
  %a = stablehlo.ad %x, %x : tensor<2x3xf32>
  %in = "stablehlo.infeed"(%token) {infeed_config = "a configuration that is long enough to make this line far too wide for any terminal to show"} : (!stablehlo.token) -> tensor<f32>
  return
}
"#;

const SPEC_ONLY: &str = "func.func @main(%x: tensor<i32>) {
  %c = stablehlo.compare LT, %x, %x, UNSIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return
}";

fn report(format: &str) -> String {
    let output =
        Scratch::new().write("p.mlir", FAULTY).run(VERIFY, &format!("p.mlir --format {format}"));
    assert_eq!((output.exit, output.stdout.is_empty()), (1, ["human", "short"].contains(&format)));
    output.stdout + &output.stderr
}

#[test]
fn reports_look_as_they_should() {
    for format in ["human", "short", "json", "github"] {
        insta::assert_snapshot!(format, report(format));
    }
}

#[test]
fn sarif_has_a_result_and_a_rule_for_each_fault() {
    let log: Value = serde_json::from_str(&report("sarif")).unwrap();
    let run = &log["runs"][0];
    assert_eq!(run["results"][0]["ruleId"], "transpose.C3");
    assert_eq!(run["results"][2]["locations"][0]["physicalLocation"]["region"]["startLine"], 4);
    assert_eq!(run["tool"]["driver"]["rules"].as_array().unwrap().len(), 3);
}

#[test]
fn the_exit_code_is_that_of_the_worst_file() {
    let scratch = Scratch::new();
    scratch
        .write("valid", identity("f32"))
        .write("invalid", FAULTY)
        .write("foreign", r#""linalg.yield"() : () -> ()"#);
    let valid = scratch.run(VERIFY, "valid valid");
    assert_eq!((valid.exit, &*valid.stdout, &*valid.stderr), (0, "", ""));
    scratch.run(VERIFY, "valid foreign").expect(3, &["cannot judge"]);
    scratch.run(VERIFY, "foreign --allow-unregistered-dialect").expect(0, &[]);
    scratch.run(VERIFY, "foreign invalid").expect(1, &[]);
    scratch.run(VERIFY, "invalid absent").expect(2, &["absent"]);
    scratch.run(VERIFY, "--no-such-flag").expect(2, &[]);
}

#[test]
fn strict_turns_a_warning_into_an_error() {
    let scratch = Scratch::new();
    scratch.write("p.mlir", SPEC_ONLY).run(VERIFY, "p.mlir").expect(0, &["warning[compare.C3]"]);
    scratch.run(VERIFY, "p.mlir --strict").expect(1, &["error[compare.C3]"]);
}

#[test]
fn a_missing_or_an_unannounced_diagnostic_fails_a_lit_test() {
    let check = |text: &str| {
        Scratch::new().write("p.mlir", text).run(VERIFY, "p.mlir --verify-diagnostics")
    };
    check(SPEC_ONLY).expect(1, &["unexpected warning"]);
    check(&SPEC_ONLY.replacen('\n', "\n// expected-warning-re @below {{compare.{{C[0-9]}}}}\n", 1))
        .expect(0, &[]);
    check(&(identity("f32") + "// expected-error @-1 {{anything}}"))
        .expect(1, &["was not produced"]);
}

#[test]
fn explain_prints_the_rule_from_the_spec() {
    Scratch::new().run(VERIFY, "--explain infeed.C3").expect(0, &["The last result is a token."]);
    Scratch::new().run(VERIFY, "--explain infeed.C9").expect(2, &["infeed.C1"]);
}

#[test]
fn odd_encodings_are_read_and_other_files_are_named() {
    let check =
        |bytes: &[u8]| Scratch::new().write("p.mlir", bytes).run(VERIFY, "p.mlir --format short");
    let utf16: Vec<u8> = format!("\u{FEFF}{}", FAULTY.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    check(&utf16[2..]).expect(1, &["UTF-16 without a byte-order mark"]);
    check(&utf16).expect(1, &["UTF-16", "p.mlir:2:69: error[transpose.C3]"]);
    check(format!("\u{FEFF}{}", identity("f32")).as_bytes()).expect(0, &["byte-order mark"]);
    check(b"// caf\xE9\n").expect(0, &["not UTF-8", "no ops"]);
    for hlo in ["HloModule m\n", "// RUN: hlo-opt %s\n\nENTRY main {\n"] {
        check(hlo.as_bytes()).expect(3, &["HLO text"]);
    }
    let module = b"\x0A\x01m\x12\x04main\x1A\x00";
    let snapshot = [b"\x0A\x0D\x0A\x0B", &module[..]].concat();
    for hlo in [module, &snapshot[2..], &snapshot, b"name: \"m\"\nentry_computation_name: \"e\""] {
        check(hlo).expect(3, &["HLO protobuf"]);
    }
    check(b"\x93NUMPY\x01\x00").expect(2, &[".npy"]);
    check(b"PK\x03\x04").expect(2, &["archive"]);
    check(b"version https://git-lfs.github.com/spec/v1\n").expect(2, &["Git LFS"]);
}

#[cfg(unix)]
#[test]
fn the_users_text_stays_text() {
    let (scratch, name) = (Scratch::new(), "a\n::error::x\u{1B}[2J");
    scratch.write(name, "func.call @\"\\0A::error::x\\1B\"() : () -> () // \u{1B}[2J\u{202E}");
    for format in ["human", "short", "json", "github", "sarif"] {
        let output = run_in(&scratch.path("."), VERIFY, &[name, "--format", format]);
        let said = output.stdout + &output.stderr;
        assert!(
            said.contains("call.callee")
                && !said.contains(['\u{1B}', '\u{202E}'])
                && !said.contains("\n::error::x"),
            "{said}"
        );
    }
}

#[test]
fn sarif_doubles_braces_and_stays_under_githubs_limit() {
    let scratch = Scratch::new();
    let calls = "func.call @\"{0}\"() : () -> ()\n".repeat(25_001);
    scratch.write("p.mlir", format!("func.func @main() {{\n{calls}return\n}}"));
    let output = scratch.run(VERIFY, "p.mlir --format sarif");
    assert!(output.exit == 1 && output.stderr.contains("24999 of 25001"), "{}", output.stderr);
    let run = &serde_json::from_str::<Value>(&output.stdout).unwrap()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 24_999);
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().contains("{{0}}"));
    assert!(run["invocations"][0]["toolExecutionNotifications"].to_string().contains("cut"));
}
