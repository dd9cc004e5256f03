//! A caller's thread may have little stack. A program within the limits must not need more.

use stablehlo_oracle::{Candidate, Engine, ErrorKind, Module, RunOptions, verify};

const NESTING: usize = 250;
const CALLS: usize = 1000;

fn nested(open: &str, core: &str, close: &str) -> String {
    open.repeat(NESTING) + core + &close.repeat(NESTING)
}

fn main_with(body: &str) -> String {
    format!("!t = tensor<f32>\nfunc.func @main(%x: !t) -> !t {{\n{body}\nreturn %y : !t\n}}")
}

/// The program returns its argument.
fn goes_the_whole_way(text: String) {
    let way = move || {
        let mut module = Module::parse(&text).unwrap();
        assert!(verify(module.to_string()).is_empty());
        module.define("func.func @added() { return }").unwrap();
        assert!(module.functions().iter().all(|function| function.to_string().starts_with('@')));
        for engine in [Engine::Fast, Engine::Reference] {
            let options = RunOptions::default()
                .engine(engine)
                .custom_call("same", |call| Ok(call.operands.clone()));
            assert_eq!(module.run_with([1.5.into()], &options).unwrap().results, [1.5_f32.into()]);
            let wrong = module.compare([1.5.into()], &Candidate::new([9.0]), &options);
            assert_eq!(wrong.unwrap_err().kind(), ErrorKind::Invalid);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(way).unwrap().join().unwrap();
}

#[test]
fn nested_regions() {
    let cases = nested(
        "%y = \"stablehlo.case\"(%i) ({\n",
        "%y = stablehlo.abs %x : !t\n",
        "stablehlo.return %y : !t\n}) : (tensor<i32>) -> !t\n",
    );
    goes_the_whole_way(main_with(&format!(
        "%i = stablehlo.constant dense<0> : tensor<i32>\n{cases}"
    )));
}

#[test]
fn nested_tuples() {
    let ty = nested("tuple<", "!t", ">");
    let body = format!(
        "%deep = stablehlo.custom_call @same(%x) : (!t) -> {ty}
         %again = call @pass(%deep) : ({ty}) -> {ty}
         %y = stablehlo.custom_call @same(%again) : ({ty}) -> !t"
    );
    let pass = format!("\nfunc.func @pass(%x: {ty}) -> {ty} {{ return %x : {ty} }}");
    goes_the_whole_way(main_with(&body) + &pass);
}

#[test]
fn nested_attributes_and_locations() {
    let (list, map) = (nested("[", "1", "]"), nested("{a = ", "1", "}"));
    let location = nested("\"name\"(", "unknown", ")");
    goes_the_whole_way(main_with(&format!(
        "%y = stablehlo.custom_call @same(%x) {{list = {list}, map = {map}}} : (!t) -> !t loc({location})"
    )));
}

#[test]
fn nested_calls() {
    let link = |level: usize| {
        let call = format!("%y = call @f{}(%x) : (!t) -> !t", level + 1);
        format!("\nfunc.func @f{level}(%x: !t) -> !t {{ {call}\nreturn %y : !t }}")
    };
    let last = format!("\nfunc.func @f{CALLS}(%x: !t) -> !t {{ return %x : !t }}");
    let chain: String = (1..CALLS).map(link).collect();
    goes_the_whole_way(main_with("%y = call @f1(%x) : (!t) -> !t") + &chain + &last);
}
