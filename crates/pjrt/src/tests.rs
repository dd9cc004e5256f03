//! Our client on our plugin, through the C API.

use interpreter::{Feeds, Infeed, Tensor};
use ir::TensorType;
use program::{Program, Source};
use scalar::Scalar;

use crate::abi::element::ElementType;
use crate::host::{self, Strided};
use crate::{Client, Code, Job, Result, Setting, api};

fn integers(shape: &[usize], elements: &[i32]) -> Tensor {
    Tensor::from_vec(Scalar::I32, shape, elements.to_vec())
}

/// Gives 1, 2, 3 and so on.
struct Counting(i32);

impl Infeed for Counting {
    fn take(&mut self, wanted: &[&TensorType]) -> interpreter::Result<Vec<Tensor>> {
        let next = |_| {
            self.0 += 1;
            integers(&[], &[self.0])
        };
        Ok(wanted.iter().map(next).collect())
    }
}

fn client(options: &[(&str, Setting)]) -> Result<Client> {
    let options: Vec<_> = options.iter().map(|(name, it)| (name.to_string(), it.clone())).collect();
    Client::new(api(), &options)
}

/// The results, then the outfeed.
fn run(client: &Client, text: &str, arguments: &[Tensor]) -> Result<Vec<Tensor>> {
    let source = Source::from(text);
    let program = Program::parse(source.clone())?;
    let job = Job::new(&source, &program, program.entry(None)?)?;
    let mut outfeed = Vec::new();
    let feeds = Feeds { infeed: &mut Counting(0), outfeed: &mut outfeed };
    let results = client.compile(&job)?.run(&job, arguments, feeds)?;
    Ok([results, outfeed].concat())
}

const DIVIDE: &str = r#"
    func.func @divide(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
      %q = stablehlo.divide %a, %b : tensor<2xi32> loc("model.py":12:3)
      return %q : tensor<2xi32>
    }"#;

#[test]
fn a_program_runs_on_either_engine_whatever_its_entry_is_called() {
    for engine in ["fast", "reference"] {
        let client = client(&[("engine", Setting::Text(engine.into()))]).unwrap();
        let results = run(&client, DIVIDE, &[integers(&[2], &[9, -8]), integers(&[2], &[3, 2])]);
        assert_eq!(results.unwrap(), [integers(&[2], &[3, -4])]);
    }
}

#[test]
fn every_element_type_goes_there_and_back() {
    let client = client(&[]).unwrap();
    for &scalar in Scalar::ALL {
        // The mask keeps NaNs out, whose payloads a conversion may lose.
        let bytes: Vec<u8> = (0..6 * scalar.size()).map(|byte| (byte * 47) as u8 & 0xBF).collect();
        let tensor = Tensor::from_bytes(scalar, &[2, 3], &bytes);
        let ty = tensor.ty();
        let text = format!("func.func @main(%x: {ty}) -> {ty} {{ return %x : {ty} }}");
        assert_eq!(run(&client, &text, std::slice::from_ref(&tensor)).unwrap(), [tensor]);
    }
}

#[test]
fn tuples_are_flattened_and_tokens_left_out() {
    let text = "
        !pair = tuple<tensor<i32>, tuple<!stablehlo.token, tensor<2xi32>>>
        func.func @main(%p: !pair, %t: !stablehlo.token, %x: tensor<i32>) -> (!stablehlo.token, tensor<i32>, !pair) {
          return %t, %x, %p : !stablehlo.token, tensor<i32>, !pair
        }";
    let [a, b, x] = [integers(&[], &[1]), integers(&[2], &[2, 3]), integers(&[], &[4])];
    let results = run(&client(&[]).unwrap(), text, &[a.clone(), b.clone(), x.clone()]);
    assert_eq!(results.unwrap(), [x, a, b]);
}

#[test]
fn a_manual_computation_runs_on_its_devices_or_on_one() {
    let text = r#"
        sdy.mesh @pair = <["x"=2]>
        func.func @main(%x: tensor<2xi32> {sdy.sharding = #sdy.sharding<@pair, [{"x"}]>}) -> tensor<4xi32> {
          %y = sdy.manual_computation(%x) in_shardings=[<@pair, [{"x"}]>] out_shardings=[<@pair, [{"x"}]>]
              manual_axes={"x"} (%half: tensor<1xi32>) {
            %twice = stablehlo.concatenate %half, %half, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
            sdy.return %twice : tensor<2xi32>
          } : (tensor<2xi32>) -> tensor<4xi32>
          return %y : tensor<4xi32>
        }"#;
    for devices in 1..=3 {
        let client = client(&[("devices", Setting::Integer(devices))]).unwrap();
        let results = run(&client, text, &[integers(&[2], &[5, 7])]);
        assert_eq!(results.unwrap(), [integers(&[4], &[5, 5, 7, 7])]);
    }
}

#[test]
fn feeds_travel_as_transfers_with_the_host() {
    let text = r#"
        func.func @main() -> tensor<i32> {
          %start = stablehlo.after_all : !stablehlo.token
          %a, %b, %t = "stablehlo.infeed"(%start)
              : (!stablehlo.token) -> (tensor<i32>, tensor<i32>, !stablehlo.token)
          %c, %u = "stablehlo.infeed"(%t) : (!stablehlo.token) -> (tensor<i32>, !stablehlo.token)
          %v = "stablehlo.outfeed"(%b, %a, %u) : (tensor<i32>, tensor<i32>, !stablehlo.token) -> !stablehlo.token
          return %c : tensor<i32>
        }"#;
    let expected = [3, 2, 1].map(|value| integers(&[], &[value]));
    assert_eq!(run(&client(&[]).unwrap(), text, &[]).unwrap(), expected);
}

#[test]
fn open_behaviour_is_an_error_only_under_the_sanitizer() {
    let arguments = [integers(&[2], &[1, 2]), integers(&[2], &[1, 0])];
    assert!(run(&client(&[]).unwrap(), DIVIDE, &arguments).is_ok());
    let strict = client(&[("sanitize", Setting::Bool(true))]).unwrap();
    let status = run(&strict, DIVIDE, &arguments).unwrap_err();
    assert!(status.message.contains("model.py:12"), "{status}");
}

#[test]
fn each_kind_of_failure_has_its_code() {
    let client = client(&[("max_memory", Setting::Integer(1 << 20))]).unwrap();
    let code = |text, arguments: &[Tensor]| run(&client, text, arguments).unwrap_err().code;
    let (pair, triple) = (integers(&[2], &[1, 2]), integers(&[3], &[1, 2, 3]));
    assert_eq!(code(DIVIDE, std::slice::from_ref(&pair)), Code::INVALID_ARGUMENT);
    assert_eq!(code(DIVIDE, &[pair, triple]), Code::INVALID_ARGUMENT);
    assert_eq!(client.compile_code(b"func.func @").err().unwrap().code, Code::INVALID_ARGUMENT);
    let unknown = "func.func @main() { stablehlo.custom_call @nowhere() : () -> () \n return }";
    assert_eq!(code(unknown, &[]), Code::UNIMPLEMENTED);
    let large = "func.func @main() -> tensor<9000000xi32> {
        %x = stablehlo.iota dim = 0 : tensor<9000000xi32>
        return %x : tensor<9000000xi32>
    }";
    assert_eq!(code(large, &[]), Code::RESOURCE_EXHAUSTED);
}

#[test]
fn a_wrong_option_is_refused() {
    for (name, value) in [("devices", 0), ("engine", 1), ("sanitize", 2), ("colour", 1)] {
        let status = client(&[(name, Setting::Integer(value))]).err().unwrap();
        assert!(status.message.contains(name), "{status}");
    }
}

#[test]
fn a_host_array_may_have_any_strides_and_alignment() {
    let elements = integers(&[6], &[0, 1, 2, 3, 4, 5]);
    let shifted = [&[0], elements.bytes()].concat();
    let layout = host::layout(ElementType::of(Scalar::I32).unwrap(), &[3, 2]).unwrap();
    let array = Strided::new(layout.clone(), &[-4, 12]).unwrap();
    assert_eq!(array.extent, -8..16);
    for bytes in [elements.bytes(), &shifted[1..]] {
        assert_eq!(array.read(bytes), integers(&[3, 2], &[2, 5, 1, 4, 0, 3]));
    }
    assert!(Strided::new(layout.clone(), &[4]).is_err());
    assert!(Strided::new(layout, &[i64::MAX, 4]).is_err());
}

#[test]
fn dimensions_may_be_stored_in_any_order() {
    let tensor = integers(&[2, 3, 2], &Vec::from_iter(0..12));
    let stored = host::to_order(tensor.clone(), &[0, 2, 1]).unwrap();
    assert_eq!(stored, integers(&[2, 3, 2], &[0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11]));
    assert_eq!(host::from_order(stored, &[0, 2, 1]).unwrap(), tensor);
    assert!(host::to_order(tensor, &[0, 1, 1]).is_err());
}
