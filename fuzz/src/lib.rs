//! What the fuzz targets share.

mod mutate;

use miette::NarratableReportHandler;
use stablehlo_oracle::{Diagnostic, ErrorKind, Module, VerifyOptions};

pub use mutate::mutate_program;

/// Any bytes get a verdict whose diagnostics can be shown, and a valid program prints as a valid program.
pub fn verify_and_print(program: &[u8]) {
    let mut options = VerifyOptions::default();
    options.allow_unregistered_dialects = program.len().is_multiple_of(4);
    let module = match Module::parse_with(program, options) {
        Ok(module) => module,
        Err(error) => return show(error.diagnostics()),
    };
    show(module.warnings());
    let printed = module.to_string();
    if let Err(error) = Module::parse_with(printed.as_str(), options) {
        assert_eq!(error.kind(), ErrorKind::CannotJudge, "misprinted: {error}\n{printed}");
    }
}

fn show(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(8) {
        std::hint::black_box((diagnostic.position(), diagnostic.labels()));
        let shown = NarratableReportHandler::new().render_report(&mut String::new(), diagnostic);
        shown.expect("every label lies within the source");
    }
}
