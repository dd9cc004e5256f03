//! Holds the modules of this crate to one order, so that their imports close no circle.

use std::fs;
use std::path::Path;

/// Each may use only those before it. Ops get back to an engine or a custom call through what `runtime` defines.
const LAYERS: [&str; 10] = [
    "grid",
    "runtime",
    "linalg",
    "reference",
    "custom_call",
    "fast",
    "sanitizer",
    "observed",
    "unsupported",
    "executable",
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The code of a file or a folder, without its tests.
fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        _ if path.to_string_lossy().trim_end_matches(".rs").ends_with("tests") => String::new(),
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = fs::read_to_string(path).unwrap_or_default();
            text.split("mod tests {").next().unwrap().to_owned()
        }
    }
}

#[test]
fn each_module_uses_only_those_below_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = code(&source.join("lib.rs"));
    let exports = root.split("pub use ").skip(1).filter_map(|rest| rest.split(';').next());
    let exports: Vec<Vec<&str>> = exports.map(|path| words(path).collect()).collect();
    for (level, layer) in LAYERS.into_iter().enumerate() {
        let code = code(&source.join(layer)) + &code(&source.join(layer).with_extension("rs"));
        assert!(!code.is_empty(), "there is no module `{layer}`");
        for path in code.split("crate::").skip(1) {
            let names: Vec<&str> = match path.strip_prefix('{') {
                Some(list) => words(list.split(';').next().unwrap()).collect(),
                None => words(path).take(1).collect(),
            };
            for name in names {
                let export = exports.iter().find(|path| path.contains(&name));
                let module = export.map_or(name, |path| path[0]);
                assert!(
                    !LAYERS[level + 1..].contains(&module),
                    "`{layer}` uses `{name}` of `{module}`"
                );
            }
        }
    }
}
