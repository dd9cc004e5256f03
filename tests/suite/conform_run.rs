//! `stablehlo-conform run` and `merge`.

use std::process::Command;

use serde_json::Value;

use crate::backends::{CONFORM, FAULTY, HONEST, binary};
use crate::support::{INTERP, Scratch, run_in};

fn suite(ops: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for op in ops {
        scratch.case(op, &binary(op), "{}");
    }
    scratch
}

fn statuses(scratch: &Scratch, report: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(&scratch.text(report)).unwrap();
    let cases = report["cases"].as_array().unwrap().iter();
    cases.map(|case| format!("{} {}", case["name"], case["status"]).replace('"', "")).collect()
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

#[test]
fn an_honest_back_end_passes_and_a_faulty_one_is_caught() {
    let scratch = suite(&["add", "maximum"]);
    scratch.conform("run suite", HONEST).expect(0, &["2 cases: 2 pass, 0 wrong"]);
    let parts = ["maximum  result_0: 8 of 8 elements differ", "1 pass, 1 wrong"];
    scratch.conform("run suite", FAULTY).expect(1, &parts);
}

#[test]
fn outcomes_are_told_apart() {
    let scratch = suite(&["add", "atan2", "divide", "minimum", "multiply", "power", "subtract"]);
    let script = r#"case $1 in
        */atan2/*) echo no atan2 >&2; exit 3;;
        */divide/*) kill -KILL $$;;
        */minimum/*) exit 0;;
        */multiply/*) exit 1;;
        */power/*) exit 70;;
        */subtract/*) "$INTERP" "$@"; cp "$7/result_0.npy" "$7/result_1.npy";;
        *) "$INTERP" "$@";;
    esac"#;
    let parts =
        ["exit 3: no atan2", "SIGKILL", "result_0.npy was not written", "one file too many"];
    scratch.conform("run suite --json r.json --junit r.xml", script).expect(1, &parts);
    let expected = "add pass, atan2 unsupported, divide crashed, minimum wrong, multiply wrong, power crashed, subtract wrong";
    assert_eq!(statuses(&scratch, "r.json").join(", "), expected);
    assert!(scratch.text("r.xml").contains(r#"tests="7" skipped="1" errors="2" failures="3""#));
}

#[test]
fn unsupported_is_neither_wrong_nor_a_success() {
    suite(&["add"]).conform("run suite", "exit 3").expect(3, &["1 unsupported"]);
}

#[test]
fn the_time_limit_ends_the_children_too() {
    let scratch = suite(&["add"]);
    let script = "sleep 600 & echo $! > child; wait";
    scratch.conform("run suite --timeout 2", script).expect(1, &["1 timed-out"]);
    assert!(!is_running(&scratch.text("child")));
}

#[test]
fn a_case_states_its_tolerance_and_its_exit_code() {
    let scratch = Scratch::new();
    scratch.case("loose", &binary("maximum"), r#"{"atol": 100}"#);
    scratch.case("refused", &binary("and"), r#"{"exit": 1}"#);
    scratch.conform("run suite", FAULTY).expect(0, &["2 pass"]);
    scratch.conform("run suite", "exit 0").expect(1, &["expected exit 1, got exit 0"]);
}

#[test]
fn a_case_that_we_cannot_run_is_not_held_against_the_back_end() {
    let scratch = Scratch::new();
    let program = "func.func @main() { stablehlo.custom_call @theirs() : () -> ()\n return }";
    scratch.case("custom", program, "{}").conform("run suite", "exit 0").expect(3, &["1 unjudged"]);
}

#[test]
fn known_failures_gate_on_regressions_alone() {
    let scratch = suite(&["add", "maximum"]);
    scratch.case("odd #name", &binary("maximum"), "{}");
    scratch.conform("run suite --write-known-failures known", FAULTY).expect(0, &[]);
    assert!(scratch.text("known").contains("\nmaximum wrong\n"));
    let gated = |script| scratch.conform("run suite --known-failures known", script);
    gated(FAULTY).expect(0, &["2 known failures"]);
    gated(HONEST).expect(0, &["now passes  maximum"]);
    gated("exit 9").expect(1, &["crashed     add", "crashed     maximum"]);
    scratch.write("known", "add # any way\r\nmaximum\r\nodd\\u{20}\\u{23}name\r\n");
    gated("exit 9").expect(0, &["3 known failures"]);
}

#[test]
fn shards_merge_into_the_whole_run() {
    let scratch = suite(&["add", "maximum", "subtract"]);
    scratch.conform("run suite --json whole.json", FAULTY).expect(1, &[]);
    scratch.conform("run suite --shard 1/2 --json 1.json", FAULTY).expect(0, &["1 case"]);
    scratch.conform("run suite --shard 2/2 --json 2.json", FAULTY).expect(1, &["2 cases"]);
    scratch.merge("2.json 1.json --json merged.json").expect(1, &["3 cases: 2 pass, 1 wrong"]);
    assert_eq!(statuses(&scratch, "merged.json"), statuses(&scratch, "whole.json"));

    scratch.merge("1.json").expect(2, &["1 of the suite's 3 cases"]);
    scratch.merge("1.json whole.json").expect(2, &["in two of them"]);
    scratch.write("cut.json", "{\"format_version\": 1").merge("cut.json").expect(2, &["cut.json"]);
    scratch
        .write("new.json", "{\"format_version\": 2}")
        .merge("new.json")
        .expect(3, &["version 2"]);
    scratch.conform("run suite --shard 0/2", HONEST).expect(2, &["from 1 to N"]);
}

#[test]
fn a_back_end_is_kept_alive_until_it_crashes_or_hangs() {
    let scratch = suite(&["add", "divide", "maximum", "minimum", "power", "subtract"]);
    let script = r#"echo started >> starts; echo "conform: ready"
        while read -r request; do
            case $request in */maximum/*) exit 0;; */power/*) sleep 600;; esac
            echo "$request" | tr -d '[]' | tr , ' ' | xargs "$INTERP"
            printf 'noise without an end of line' >&2
            echo "conform: exit 0"
        done"#;
    let output = scratch.conform("run suite --keep-alive --jobs 1 --timeout 5", script);
    output.expect(1, &["4 pass, 0 wrong, 1 crashed, 1 timed-out"]);
    assert_eq!(scratch.text("starts").lines().count(), 3);
    scratch.conform("run suite --keep-alive", HONEST).expect(2, &["never said `conform: ready`"]);
}

#[test]
fn a_restart_that_fails_does_not_end_the_run() {
    let script = r#"[ -e started ] && exit 9; touch started; echo "conform: ready"; read -r case"#;
    let output = suite(&["add", "divide"]).conform("run suite --keep-alive --jobs 1", script);
    output.expect(1, &["2 crashed"]);
}

#[test]
fn a_wrong_call_is_found_before_the_run() {
    let scratch = suite(&["add"]);
    scratch.conform_with("run suite", "./absent").expect(2, &["cannot start `./absent`"]);
    scratch.conform_with("run suite", "'open").expect(2, &["quote"]);
    scratch.conform_with("run suite", " ").expect(2, &["empty"]);
    scratch.conform("run suite --html absent/r.html", "touch ran").expect(2, &["cannot write"]);
    scratch.conform("run suite --known-failures absent", "touch ran").expect(2, &["cannot read"]);
    assert!(!scratch.path("ran").exists());
}

#[test]
fn text_stays_text() {
    let scratch = Scratch::new();
    scratch.case("$(touch ran) <b>\u{1b}[2J", &binary("add"), "{}");
    scratch.conform_with("run suite", "true; touch ran").expect(2, &["cannot start `true;`"]);
    let script = r"printf '</failure>]]>\001\033[2J\377' >&2; exit 9";
    let output = scratch.conform("run suite --junit r.xml --html r.html", script);
    output.expect(1, &["$(touch ran)"]);
    for text in [output.stdout, scratch.text("r.xml"), scratch.text("r.html")] {
        assert!(!text.contains(['\u{1b}', '\u{1}']), "{text}");
    }
    assert!(!["<b>", "</failure>", "]]>"].iter().any(|raw| scratch.text("r.xml").contains(raw)));
    assert!(!scratch.path("ran").exists());
}

#[test]
fn no_report_replaces_a_file_that_is_read_or_another_report() {
    let scratch = suite(&["add"]);
    scratch.write("known", "add wrong\n");
    for flags in [
        "--known-failures known --json ./known",
        "--junit r --html suite/../r",
        "--json suite/add/case.json",
        "--write-known-failures suite/add/input_0.npy",
    ] {
        scratch
            .conform(&format!("run suite {flags}"), "touch ran")
            .expect(2, &["would write over"]);
    }
    scratch.conform_with("run suite --html known", "sh known").expect(2, &["would write over"]);
    assert_eq!(
        (scratch.text("known"), scratch.path("ran").exists()),
        ("add wrong\n".into(), false)
    );
    for _ in 0..2 {
        scratch.conform("run suite --json suite/r.json", HONEST).expect(0, &[]);
    }
    scratch.merge("suite/r.json --junit suite/r.json").expect(2, &["would write over"]);
}

#[test]
fn the_last_words_of_a_back_end_are_in_every_report() {
    let scratch = suite(&["add"]);
    let script = "echo first words >&2; seq 20000 >&2; printf 'FATAL: the cause' >&2; exit 70";
    let output = scratch.conform("run suite --json r.json --junit r.xml --html r.html", script);
    output.expect(1, &["exit 70: FATAL: the cause"]);
    for text in ["r.json", "r.xml", "r.html"].map(|report| scratch.text(report)) {
        assert!(text.contains("first words") && text.contains("19999") && !text.contains("10001"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_detached_child_that_goes_on_logging_does_not_hold_a_case() {
    let scratch = suite(&["add"]);
    let script = r#"setsid sh -c 'for i in $(seq 1200); do echo tick >&2; touch started; sleep 0.05; done; touch ended' &
        while [ ! -e started ]; do sleep 0.05; done; exec "$INTERP" "$@""#;
    scratch.conform("run suite", script).expect(0, &["1 pass"]);
    assert!(!scratch.path("ended").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_ends_the_run_and_its_back_end_unless_it_is_ignored() {
    let scratch = suite(&["add"]);
    let command = [CONFORM, "run", "suite", "--backend", "sh b"];
    scratch.write("b", "echo $$ > pid; echo \"$7\" > folder; kill -HUP $PPID; sleep 600");
    // The tests themselves may run under `nohup`.
    run_in(&scratch.path(""), "env", &[&["--default-signal=HUP"], &command[..]].concat())
        .expect(3, &["interrupted"]);
    assert!(
        !is_running(&scratch.text("pid")) && !scratch.path(scratch.text("folder").trim()).exists()
    );

    scratch.write("b", format!("kill -HUP $PPID $$; exec '{INTERP}' \"$@\""));
    run_in(&scratch.path(""), "nohup", &command).expect(0, &["1 pass"]);
}

#[test]
fn known_failures_are_read_however_they_were_saved() {
    let (scratch, text) = (suite(&["add", "divide"]), "\u{feff}# list\nadd crashed\ndivide\n");
    let utf16 = text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.replace('\n', "\r").into_bytes(), utf16] {
        scratch.write("known", saved);
        scratch.conform("run suite --known-failures known", "exit 9").expect(0, &["2 known"]);
    }
}

#[test]
fn any_extra_result_file_is_a_wrong_answer() {
    let scratch = suite(&["add"]);
    let with =
        |name| scratch.conform("run suite", &format!(r#""$INTERP" "$@"; touch "$7/{name}""#));
    for name in ["result_5.npy", "result_00.npy", "outfeed_1.npy", "result_0.npz"] {
        with(name).expect(1, &[&format!("{name} is one file too many")]);
    }
    with("result_0.log").expect(0, &[]);
}

#[test]
fn a_case_that_changes_during_its_run_is_not_held_against_the_back_end() {
    let output = suite(&["add"]).conform("run suite", r#"cat "$5" > "$3"; "$INTERP" "$@""#);
    output.expect(2, &["input_0.npy` changed during the run"]);
}
