//! Weights in `.safetensors` files, which are matched to arguments by name.

use crate::support::{INTERP, Scratch, i32_npy, identity};

fn safetensors(arrays: &[(&str, &str, &str, &[u8])]) -> Vec<u8> {
    let (mut entries, mut data) = (Vec::new(), Vec::new());
    for (key, dtype, shape, bytes) in arrays {
        let offsets = [data.len(), data.len() + bytes.len()];
        entries.push(format!(
            r#""{key}":{{"dtype":"{dtype}","shape":{shape},"data_offsets":{offsets:?}}}"#
        ));
        data.extend_from_slice(bytes);
    }
    let header = format!("{{{}}}", entries.join(","));
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

fn scalar(key: &str, value: u8) -> Vec<u8> {
    safetensors(&[(key, "I8", "[]", &[value])])
}

const RESULTS: [&str; 3] = ["result_0 = dense<1>", "result_1 = dense<2>", "result_2 = dense<3>"];

/// A program of two weights and an input, with a shard for each weight.
fn with_shards() -> Scratch {
    let program = r#"!t = tensor<i8>
        func.func @main(%b: !t loc("params['h']['bias']"), %w: !t loc("params['h']['weight']"), %x: !t loc("x"))
            -> (!t, !t, !t) { return %b, %w, %x : !t, !t, !t }"#;
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("m")).unwrap();
    scratch.write("p.mlir", program).write("x.npy", i32_npy("()", &[3]));
    scratch.write("m/1", scalar("h.bias", 1)).write("m/2", scalar("h.weight", 2));
    scratch
}

#[test]
fn shards_are_given_together_or_by_their_index() {
    let scratch = with_shards();
    scratch.run(INTERP, "p.mlir --input m/2 m/1 x.npy").expect(0, &RESULTS);
    let with_index = |weight_map: &str| {
        scratch.write("m/index", format!("\u{FEFF}{{\r\n \"weight_map\": {weight_map}}}"));
        scratch.run(INTERP, "--input m/index x.npy p.mlir")
    };
    with_index(r#"{"h.weight": "2", "h.bias": "1"}"#).expect(0, &RESULTS);
    let files = ["m/index", "m/1", "m/2"].map(|name| scratch.path(name));
    assert_eq!(arrays::Container::files_of(&files[0]), files);
    with_index(r#"{"h.bias": "2"}"#).expect(2, &["lacks `h.bias`"]);
    with_index(r#"{"h.bias": "3"}"#).expect(2, &["cannot read", "names this shard"]);
    with_index(r#"{"h.bias": "index"}"#).expect(2, &["is JSON"]);
    with_index("[]").expect(2, &["`weight_map`"]);
    with_index("{").expect(2, &["cut-off JSON"]);
}

#[test]
fn a_missing_weight_is_named_and_takes_no_other_arguments_input() {
    let scratch = with_shards();
    for call in ["--input m/1 x.npy", "--input m/1", "--input m/1 x.npy --random-inputs 1"] {
        scratch.run(INTERP, &format!("p.mlir {call}")).expect(2, &["weight `h.weight` is missing"]);
    }
    scratch
        .run(INTERP, "p.mlir --input m/1 --random-inputs 1")
        .expect(0, &["`h.weight` is missing"]);
    scratch.run(INTERP, "p.mlir --input m/1 m/2:h.weight x.npy").expect(0, &RESULTS);
    scratch.write("m/2", scalar("h.wieght", 2));
    scratch.run(INTERP, "p.mlir --input m/1 m/2 x.npy").expect(2, &["did you mean `h.wieght`"]);
    scratch.run(INTERP, "p.mlir --input m/2 x.npy").expect(2, &["missing from the weights"]);
    scratch.write("pair.npy", i32_npy("(2,)", &[1, 2]));
    let parts = ["`params['h']['bias']` is missing", r#"keys begin with ["h.wieght"]"#];
    scratch.run(INTERP, "p.mlir --input m/2 pair.npy").expect(2, &parts);
}

#[test]
fn the_best_key_of_all_files_counts_and_two_that_differ_are_refused() {
    let scratch = with_shards();
    scratch.write("other", scalar("h.bias", 9)).write("whole", scalar("params.h.bias", 1));
    scratch.run(INTERP, "p.mlir --input m/1 m/1 m/2 x.npy").expect(0, &RESULTS);
    scratch.run(INTERP, "p.mlir --input other whole m/2 x.npy").expect(0, &RESULTS);
    scratch.run(INTERP, "p.mlir --input other m/1 m/2 x.npy").expect(2, &["both fit"]);
}

#[test]
fn narrow_floats_are_read() {
    let scratch = Scratch::new();
    let file = safetensors(&[
        ("four", "F4", "[2, 2]", &[0x21, 0xF7]),
        ("six", "F6_E2M3", "[4]", &[0; 3]),
        ("e4", "F8_E4M3FNUZ", "[1]", &[0x44]),
        ("e5", "F8_E5M2FNUZ", "[1]", &[0x46]),
    ]);
    let read_as = |key: &str, ty: &str| {
        scratch.write("w", &file).write("p.mlir", identity(ty));
        scratch.run(INTERP, &format!("p.mlir --input w:{key}"))
    };
    read_as("four", "2x2xf4E2M1FN").expect(0, &["[[0.5, 1.0], [6.0, -6.0]]"]);
    read_as("four", "2x2xf32").expect(0, &["[[0.5, 1.0], [6.0, -6.0]]"]);
    read_as("e4", "1xf8E4M3FNUZ").expect(0, &["1.5"]);
    read_as("e5", "1xf8E5M2FNUZ").expect(0, &["3.0"]);
    read_as("six", "4xf6E2M3FN").expect(2, &["packed"]);
}

#[test]
fn weights_are_matched_to_the_names_in_locations() {
    let header = r#"{"b":{"dtype":"I8","shape":[],"data_offsets":[0,1]},"layer.0.w":{"dtype":"I8","shape":[],"data_offsets":[1,2]}}"#;
    let program = r#"func.func @main(%w: tensor<i8> loc("params['layer'][0]['w']"), %x: tensor<i8> loc("x"), %b: tensor<i8> loc("b"))
        -> (tensor<i8>, tensor<i8>, tensor<i8>) { return %w, %x, %b : tensor<i8>, tensor<i8>, tensor<i8> }"#;
    let scratch = Scratch::new();
    scratch.write("p.mlir", program).write(
        "w.safetensors",
        [&(header.len() as u64).to_le_bytes()[..], header.as_bytes(), &[7, 9]].concat(),
    );
    let results = ["result_0 = dense<9>", "result_1 = dense<7>", "result_2 = dense<7>"];
    scratch.run(INTERP, "p.mlir --input w.safetensors --input w.safetensors:b").expect(0, &results);
    scratch.run(INTERP, "p.mlir --input w.safetensors").expect(2, &["no input for `x`"]);

    let types = "(tensor<i8>, tensor<i8>, tensor<i8>)";
    let wrapper = format!(
        "func.func @wrapper(%x: tensor<i8>, %b: tensor<i8>, %w: tensor<i8>) -> tensor<i8> {{
           %r:3 = call @main(%w, %x, %b) : {types} -> {types}
           return %r#0 : tensor<i8>
         }}"
    );
    scratch.write("p.mlir", format!("{program}\n{wrapper}"));
    scratch
        .run(INTERP, "p.mlir --entry wrapper --input w.safetensors --input w.safetensors:b")
        .expect(0, &results[..1]);
}

#[cfg(target_os = "linux")]
#[test]
fn weights_are_held_once_wherever_they_start_in_their_file() {
    use std::io::Read;
    use std::process::{Command, Stdio};

    const COUNT: usize = 1 << 20;
    /// Reads every weight, and then prints their sum without end.
    const PROGRAM: &str = "func.func @main(%w: tensor<1048576xi32>) -> tensor<1048576xi32> {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %sum = stablehlo.reduce(%w init: %zero) applies stablehlo.add across dimensions = [0]
        : (tensor<1048576xi32>, tensor<i32>) -> tensor<i32>
      %end = stablehlo.while(%i = %sum) : tensor<i32> cond {
        %true = stablehlo.constant dense<true> : tensor<i1>
        stablehlo.return %true : tensor<i1>
      } do {
        interpreter.print %i : tensor<i32>
        stablehlo.return %i : tensor<i32>
      }
      return %w : tensor<1048576xi32>
    }";
    let elements: Vec<u8> = (0..COUNT as i32).flat_map(i32::to_le_bytes).collect();
    let entry = format!(
        r#"{{"w":{{"dtype":"I32","shape":[{COUNT}],"data_offsets":[0,{}]}}}}"#,
        elements.len()
    );
    for (header_length, is_shared) in [(128_usize, true), (129, false)] {
        let (scratch, header) = (Scratch::new(), format!("{entry:header_length$}"));
        scratch.write(
            "w",
            [&(header_length as u64).to_le_bytes(), header.as_bytes(), &elements].concat(),
        );
        let mut run = Command::new(INTERP)
            .args(["p.mlir", "--input", "w:w"])
            .current_dir(scratch.write("p.mlir", PROGRAM).path("."))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut printed = [0; 256];
        run.stdout.as_mut().unwrap().read_exact(&mut printed).unwrap();
        let mappings = std::fs::read_to_string(format!("/proc/{}/smaps", run.id())).unwrap();
        run.kill().and_then(|()| run.wait()).unwrap();

        let sum = (0..COUNT as i32).fold(0, i32::wrapping_add);
        assert!(String::from_utf8_lossy(&printed).contains(&format!("dense<{sum}>")));
        let ours = mappings.split_once(scratch.path("w").to_str().unwrap());
        let resident = ours.map_or(0, |(_, ours)| {
            let mut words = ours.split_whitespace().skip_while(|&word| word != "Rss:");
            words.nth(1).unwrap().parse::<usize>().unwrap() << 10
        });
        assert_eq!(
            resident >= elements.len(),
            is_shared,
            "{resident} bytes of the file are in memory"
        );
    }
}
