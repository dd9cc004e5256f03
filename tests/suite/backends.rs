//! Suites and back ends for the tests of `run` and `reduce`. Each back end is a shell script around our interpreter.

use std::fs;

use crate::support::{INTERP, Output, Scratch, run_in};

pub const CONFORM: &str = env!("CARGO_BIN_EXE_stablehlo-conform");

/// Computes `minimum` where the program says `maximum`.
pub const FAULTY: &str = r#"program=$1; shift
sed 's/stablehlo.maximum/stablehlo.minimum/' "$program" | "$INTERP" - "$@""#;

pub const HONEST: &str = r#"exec "$INTERP" "$@""#;

impl Scratch {
    /// Writes `suite/NAME`, with made-up inputs and the results that they give. `json` is its `case.json`.
    pub fn case(&self, name: &str, program: &str, json: &str) -> &Scratch {
        let folder = self.path("suite").join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("program.mlir"), program).unwrap();
        fs::write(folder.join("case.json"), json).unwrap();
        run_in(&folder, INTERP, &["program.mlir", "--random-inputs", "1", "--output-dir", "."]);
        self
    }

    /// Runs stablehlo-conform with `script` as the back end. `arguments` is split at spaces.
    pub fn conform(&self, arguments: &str, script: &str) -> Output {
        self.write("back end.sh", format!("INTERP='{INTERP}'\n{script}\n"));
        self.conform_with(arguments, "sh 'back end.sh'")
    }

    pub fn conform_with(&self, arguments: &str, command: &str) -> Output {
        let arguments: Vec<&str> = arguments.split(' ').chain(["--backend", command]).collect();
        run_in(&self.path(""), CONFORM, &arguments)
    }

    pub fn merge(&self, arguments: &str) -> Output {
        self.run(CONFORM, &format!("merge {arguments}"))
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A program of one op on two vectors.
pub fn binary(op: &str) -> String {
    format!(
        "func.func @main(%a: tensor<8xf32>, %b: tensor<8xf32>) -> tensor<8xf32> {{
           %0 = stablehlo.{op} %a, %b : tensor<8xf32>
           return %0 : tensor<8xf32>
         }}"
    )
}
