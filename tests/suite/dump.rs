//! `stablehlo-interp --dump-dir`.

use std::fs;

use crate::support::{INTERP, Scratch, i32_npy};

/// Doubles its argument in each of 2 × 2 trips.
const LOOPS: &str = r#"func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %end, %y = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<i32> cond {
    %more = func.call @more(%i) : (tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j, %b = stablehlo.while(%k = %zero, %c = %a) : tensor<i32>, tensor<i32> cond {
      %more = func.call @more(%k) : (tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %twice = stablehlo.add %c, %c : tensor<i32> loc("=twice, quickly"("model.py":7:2))
      %next = func.call @next(%k) : (tensor<i32>) -> tensor<i32>
      stablehlo.return %next, %twice : tensor<i32>, tensor<i32>
    }
    %next = func.call @next(%i) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %next, %b : tensor<i32>, tensor<i32>
  }
  return %y : tensor<i32>
}
func.func @more(%i: tensor<i32>) -> tensor<i1> {
  %two = stablehlo.constant dense<2> : tensor<i32>
  %more = stablehlo.compare LT, %i, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %more : tensor<i1>
}
func.func @next(%i: tensor<i32>) -> tensor<i32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %next = stablehlo.add %i, %one : tensor<i32>
  return %next : tensor<i32>
}"#;

fn with_program(program: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.mlir", program).write("x.npy", i32_npy("()", &[3]));
    scratch
}

fn index(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.path("d/index.csv")).unwrap()
}

#[test]
fn picked_values_are_saved_with_their_place_and_trip() {
    for engine in ["fast", "reference"] {
        let scratch = with_program(LOOPS);
        let flags = format!("--dump-dir d --dump py:7 --dump while$ --engine {engine} --repeat 2");
        scratch.run(INTERP, &format!("p.mlir --input x.npy {flags}")).expect(0, &["dense<48>"]);
        let expected = r#"file,op,result,type,line,location,trip,process
value_0.npy,stablehlo.add,0,tensor<i32>,11,"'=twice, quickly at model.py:7:2",0 0,0
value_1.npy,stablehlo.add,0,tensor<i32>,11,"'=twice, quickly at model.py:7:2",0 1,0
value_2.npy,stablehlo.while,0,tensor<i32>,7,,0,0
value_3.npy,stablehlo.while,1,tensor<i32>,7,,0,0
value_4.npy,stablehlo.add,0,tensor<i32>,11,"'=twice, quickly at model.py:7:2",1 0,0
value_5.npy,stablehlo.add,0,tensor<i32>,11,"'=twice, quickly at model.py:7:2",1 1,0
value_6.npy,stablehlo.while,0,tensor<i32>,7,,1,0
value_7.npy,stablehlo.while,1,tensor<i32>,7,,1,0
value_8.npy,stablehlo.while,0,tensor<i32>,3,,,0
value_9.npy,stablehlo.while,1,tensor<i32>,3,,,0
"#;
        assert_eq!(index(&scratch), expected);
        for (number, value) in [6, 12, 2, 12, 24, 48, 2, 48, 2, 48_i32].into_iter().enumerate() {
            let saved = fs::read(scratch.path(&format!("d/value_{number}.npy"))).unwrap();
            assert!(saved.ends_with(&value.to_le_bytes()), "value {number}");
        }
    }
}

#[test]
fn without_a_pattern_all_but_constants_are_saved_for_each_process() {
    let scratch = with_program(LOOPS);
    scratch.run(INTERP, "p.mlir --input x.npy --dump-dir d --replicas 2").expect(0, &[]);
    let index = index(&scratch);
    // 9 conditions and 6 counts, each as an op and as a call; 4 sums; 3 loops of 2 results.
    for process in [",0", ",1"] {
        assert_eq!(index.lines().filter(|row| row.ends_with(process)).count(), 40, "{index}");
    }
    assert_eq!(scratch.list("d").len(), 81);
    let output = scratch.run(INTERP, "p.mlir --input x.npy --dump-dir d --dump absent");
    output.expect(0, &["matches no op", "80 stale files"]);
}

#[test]
fn a_run_that_fails_leaves_the_values_before_the_fault() {
    let check = "check.expect_eq %x, %y : tensor<i32>\n  return %y";
    let scratch = with_program(&LOOPS.replace("return %y", check));
    scratch.run(INTERP, "p.mlir --input x.npy --dump-dir d --dump twice").expect(1, &[]);
    assert_eq!((index(&scratch).lines().count(), scratch.list("d").len()), (5, 5));
}

#[test]
fn a_wrong_call_is_found_before_the_run() {
    let scratch = with_program(LOOPS);
    scratch.write("value_3.npy", i32_npy("()", &[3]));
    for (flags, message) in [
        ("--input value_3.npy --dump-dir .", "would write over"),
        ("--input x.npy --dump-dir d --outfeed d/index.csv", "would write over"),
        ("--input x.npy --dump-dir d --dump (", "--dump"),
        ("--input x.npy --dump add", "--dump-dir"),
    ] {
        scratch.run(INTERP, &format!("p.mlir {flags}")).expect(2, &[message]);
    }
    assert_eq!(scratch.list("."), ["p.mlir", "value_3.npy", "x.npy"]);
}
