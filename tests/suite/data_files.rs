//! Arrays as people save them, feeds, and output that cannot be half written.

use crate::support::{INTERP, Output, Scratch, i32_npy, identity, npy};

fn read_as(ty: &str, file: &[u8]) -> Output {
    Scratch::new()
        .write("p.mlir", identity(ty))
        .write("x.npy", file)
        .run(INTERP, "p.mlir --input x.npy")
}

#[test]
fn byte_order_layout_and_python_2_change_no_value() {
    let big_endian_by_columns: Vec<u8> =
        [1_i16, 4, 2, 5, 3, 6].iter().flat_map(|value| value.to_be_bytes()).collect();
    read_as("2x3xi16", &npy("'>i2'", "True", "(2L, 3L)", &big_endian_by_columns))
        .expect(0, &["[[1, 2, 3], [4, 5, 6]]"]);
}

#[test]
fn an_element_type_is_converted_only_if_no_value_changes() {
    read_as("2xi8", &i32_npy("(2,)", &[-128, 127])).expect(0, &["[-128, 127]"]);
    read_as("2xi8", &i32_npy("(2,)", &[0, 128])).expect(2, &["x.npy", "i32", "i8", "128"]);
    read_as("f32", &i32_npy("()", &[(1 << 24) + 1])).expect(2, &["16777217"]);
    read_as("f32", &npy("'<f8'", "False", "()", &0.1_f64.to_le_bytes())).expect(2, &["0.1"]);
}

#[test]
fn raw_bytes_take_the_wanted_narrow_type() {
    read_as("2xi4", &npy("'|V1'", "False", "(2,)", &[0x0F, 0x07])).expect(0, &["[-1, 7]"]);
    read_as("2xi4", &npy("'|V1'", "False", "(2,)", &[0x38, 0x07])).expect(2, &["too many bits"]);
    read_as("bf16", &npy("'<V2'", "False", "()", &[0xC0, 0x3F])).expect(0, &["1.5"]);
    read_as("f16", &npy("'<V2'", "False", "()", &[0xC0, 0x3F])).expect(2, &["raw 2-byte"]);
}

#[test]
fn a_file_that_cannot_be_used_is_named_for_what_it_is() {
    read_as("2xi32", &i32_npy("(2,)", &[1])).expect(2, &["cut off"]);
    read_as("2xi32", &i32_npy("(2,)", &[1, 2, 3])).expect(2, &["after its last element"]);
    read_as("2xi32", &i32_npy("(1, 2)", &[1, 2])).expect(2, &["tensor<1x2xi32>", "tensor<2xi32>"]);
    read_as("2xi32", &i32_npy("(4611686018427387904, 4)", &[])).expect(2, &["no array can have"]);
    read_as("2xi32", &npy("'|O'", "False", "(2,)", &[])).expect(2, &["object"]);
    read_as("2xi32", &npy("[('a', '<i4')]", "False", "(2,)", &[0; 8])).expect(2, &["structured"]);
    read_as("2xi32", b"1,2\n").expect(2, &["is text"]);
}

#[test]
fn files_of_pytorch_and_raw_elements_get_a_way_to_convert_them() {
    read_as("f32", b"\x80\x02\x8A\x0A\x6C\xFC\x9C\x46").expect(2, &["pickle", "torch.load"]);
    read_as("f32", &1.5_f32.to_le_bytes()).expect(2, &["numpy.fromfile"]);

    let scratch = with_stacks();
    scratch.run(INTERP, "p.mlir --infeed x.npy --infeed y.npy --outfeed fed.npz").expect(0, &[]);
    let mut archive = std::fs::read(scratch.path("fed.npz")).unwrap();
    while let Some(name) = archive.windows(9).position(|bytes| bytes == b"arr_0.npy") {
        archive[name..][..9].copy_from_slice(b"/data.pkl");
    }
    read_as("f32", &archive).expect(2, &["PyTorch", "torch.load"]);
}

#[test]
fn several_files_and_the_program_may_follow_one_flag() {
    let scratch = Scratch::new();
    let program = "func.func @main(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
        %c = stablehlo.subtract %a, %b : tensor<i32>
        return %c : tensor<i32> }";
    scratch.write("p.mlir", program).write("b.csv", "1");
    scratch.write("x2.npy", i32_npy("()", &[5])).write("x10.npy", i32_npy("()", &[3]));
    for call in [
        "p.mlir --input x2.npy x10.npy",
        "--input x2.npy x10.npy p.mlir",
        "--input x2.npy p.mlir --input x10.npy",
        "--input x2.npy --input x10.npy p.mlir --threads 1",
    ] {
        scratch.run(INTERP, call).expect(0, &["dense<2>"]);
    }
    scratch.run(INTERP, "p.mlir --input x10.npy --input x2.npy").expect(0, &["dense<-2>"]);
    scratch.run(INTERP, "p.mlir --input x10.npy x2.npy").expect(2, &["as a shell sorts"]);
    scratch.run(INTERP, "--input x2.npy p.mlir --input b.csv").expect(2, &["is text"]);
    scratch.run(INTERP, "--input x2.npy p.mlir b.csv").expect(2, &["may be the program"]);
    scratch.run(INTERP, "--input x2.npy").expect(2, &["no program"]);
}

/// Twice reads a vector and a scalar, and sends both on.
const ECHO: &str = r#"
func.func @echo(%t: !stablehlo.token) -> !stablehlo.token {
  %x, %y, %read = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<2xi32>, tensor<i32>, !stablehlo.token)
  %sent = "stablehlo.outfeed"(%x, %y, %read) : (tensor<2xi32>, tensor<i32>, !stablehlo.token) -> !stablehlo.token
  return %sent : !stablehlo.token
}
func.func @main(%t: !stablehlo.token) {
  %once = call @echo(%t) : (!stablehlo.token) -> !stablehlo.token
  %twice = call @echo(%once) : (!stablehlo.token) -> !stablehlo.token
  return
}"#;

fn with_stacks() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p.mlir", ECHO)
        .write("x.npy", i32_npy("(2, 2)", &[1, 2, 3, 4]))
        .write("y.npy", i32_npy("(2,)", &[5, 6]));
    scratch
}

#[test]
fn stacks_are_read_side_by_side_and_the_outfeed_reads_back() {
    let scratch = with_stacks();
    for name in ["fed.npz", "fed.npy"] {
        let first =
            scratch.run(INTERP, &format!("p.mlir --infeed x.npy --infeed y.npy --outfeed {name}"));
        first.expect(0, &["outfeed_1 = dense<5>", "outfeed_2 = dense<[3, 4]>"]);
        assert_eq!(scratch.run(INTERP, &format!("p.mlir --infeed {name}")).stdout, first.stdout);
    }
}

#[test]
fn a_damaged_archive_is_refused() {
    let scratch = with_stacks();
    scratch.run(INTERP, "p.mlir --infeed x.npy --infeed y.npy --outfeed fed.npz").expect(0, &[]);
    let mut archive = std::fs::read(scratch.path("fed.npz")).unwrap();
    let element = archive.windows(8).position(|bytes| bytes == [1, 0, 0, 0, 2, 0, 0, 0]).unwrap();
    archive[element] = 9;
    scratch
        .write("fed.npz", archive)
        .run(INTERP, "p.mlir --infeed fed.npz")
        .expect(2, &["checksum"]);
}

#[test]
fn a_queue_may_be_too_long_but_not_too_short() {
    let scratch = with_stacks();
    scratch
        .run(INTERP, "p.mlir --infeed x.npy --infeed y.npy --infeed x.npy")
        .expect(0, &["1 array left over"]);
    scratch.run(INTERP, "p.mlir --outfeed fed.npy").expect(2, &["infeed queue is empty"]);
    assert_eq!(
        scratch.list("."),
        ["p.mlir", "x.npy", "y.npy"],
        "a failed run leaves no outfeed file"
    );
}

#[test]
fn stale_output_is_pointed_out_and_kept() {
    let scratch = with_stacks();
    scratch.run(INTERP, "p.mlir --infeed x.npy --infeed y.npy --output-dir out").expect(0, &[]);
    scratch
        .write("q.mlir", identity("2xi32"))
        .run(INTERP, "q.mlir --input y.npy --output-dir out")
        .expect(0, &["4 stale files"]);
    assert_eq!(scratch.list("out").len(), 5);
}

#[test]
fn made_up_inputs_are_saved_and_repeatable() {
    let scratch = Scratch::new();
    let first = scratch
        .write("p.mlir", identity("3xbf16"))
        .run(INTERP, "p.mlir --random-inputs 1 --output-dir out");
    assert_eq!(scratch.run(INTERP, "p.mlir --input out/input_0.npy").stdout, first.stdout);
    assert_eq!(scratch.run(INTERP, "p.mlir --random-inputs 1").stdout, first.stdout);
    assert_ne!(scratch.run(INTERP, "p.mlir --random-inputs 2").stdout, first.stdout);
}
