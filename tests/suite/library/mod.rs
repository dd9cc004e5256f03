//! The Rust API, as a user's crate sees it.

mod compare;
mod define;
mod equiv;
mod limits;
mod run;
mod small_stack;

use stablehlo_oracle::{Error, ErrorKind, Module};

/// `@main`, which takes `%x` and returns `%y`, both of type `!t`.
fn unary(ty: &str, body: &str) -> Module {
    let text = format!("!t = {ty}\nfunc.func @main(%x: !t) -> !t {{\n{body}\nreturn %y : !t\n}}");
    Module::parse(text).unwrap()
}

fn verdict<T: std::fmt::Debug>(outcome: Result<T, Error>) -> (ErrorKind, String) {
    let error = outcome.unwrap_err();
    (error.kind(), error.diagnostics()[0].code())
}
