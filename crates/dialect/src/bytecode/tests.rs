use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::verify::{Options, verify};
use crate::{ops, print, text};
use ir::Attribute;
use ir::diagnostic::Kind;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/artifacts")
}

fn artifact(name: &str) -> Vec<u8> {
    fs::read(folder().join(format!("{name}.mlirbc"))).unwrap()
}

fn fault(file: &[u8]) -> (Kind, String) {
    let diagnostic = read(file, &mut Module::default()).unwrap_err();
    (diagnostic.kind, diagnostic.message.clone())
}

fn artifact_names() -> Vec<String> {
    let files = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    files.filter_map(|file| Some(file.strip_suffix(".mlirbc")?.to_owned())).collect()
}

/// The module's attributes and each symbol in it as text: with attributes in order, and without locations, spacing or
/// the zeros that a record may leave out.
fn canonical(mut module: Module, root: OpId) -> BTreeMap<String, String> {
    for op in module.walk(root).collect::<Vec<_>>() {
        module[op].attributes.sort_by(|a, b| a.name.cmp(&b.name));
        for named in &mut module[op].attributes {
            if let Attribute::Record { fields, .. } = &mut named.value {
                let is_zero = |value: &Attribute| {
                    value.as_integer() == Some(0) || value.as_float() == Some(0.0)
                };
                *fields = fields.iter().filter(|field| !is_zero(&field.value)).cloned().collect();
            }
        }
    }
    let symbol = |op: OpId| {
        (module[op].symbol_name().unwrap().to_owned(), print::op(&module, op).replace(' ', ""))
    };
    let own: String = module[root].attributes.iter().map(ToString::to_string).collect();
    module.children(root).map(symbol).chain([(String::new(), own)]).collect()
}

#[test]
fn every_artifact_is_its_program() {
    assert!(!artifact_names().is_empty());
    for name in artifact_names() {
        let program = name.split('.').next().unwrap();
        let source = fs::read_to_string(folder().join(program).with_extension("mlir")).unwrap();
        let (mut written, mut stored, mut diagnostics) =
            (Module::default(), Module::default(), Vec::new());
        let written_root =
            text::read(&source, 0..source.len(), &mut written, &mut diagnostics).unwrap();
        let root =
            read(&artifact(&name), &mut stored).unwrap_or_else(|fault| panic!("{name}: {fault:?}"));
        assert!(
            verify(stored.clone(), root, Options::default(), &mut diagnostics).is_ok(),
            "{name}: {diagnostics:?}"
        );
        let (stored, written) = (canonical(stored, root), canonical(written, written_root));
        for (symbol, text) in &stored {
            assert_eq!(text, &written[symbol], "{name}");
        }
        // Its portable artifacts hold the functions that their version can express.
        assert!(
            stored.len() == written.len() || program == "every_op" && !name.contains("plain"),
            "{name}"
        );
    }
}

#[test]
fn every_version_of_every_op_and_every_attribute_is_in_an_artifact() {
    let mut found = BTreeSet::new();
    for name in artifact_names().iter().filter(|name| !name.contains("plain")) {
        let (file, mut module) = (artifact(name), Module::default());
        found.extend(
            container::Container::read(&file)
                .unwrap()
                .0
                .op_names
                .iter()
                .map(|op| op.name.to_owned()),
        );
        let root = read(&file, &mut module).unwrap();
        for op in module.walk(root).map(|op| &module[op]) {
            found
                .extend(op.attributes.iter().map(|named| format!("{} of {}", named.name, op.name)));
        }
    }
    let mut wanted = BTreeSet::new();
    for op in ops::definitions() {
        let (dialect, name) = op.name.split_once('.').unwrap();
        assert_eq!(op.vhlo.versions() > 0, matches!(dialect, "stablehlo" | "func"), "{}", op.name);
        wanted.extend((1..=op.vhlo.versions()).map(|version| format!("{name}_v{version}")));
        let stored =
            op.attributes.iter().filter(|field| op.vhlo.versions() > 0 && field.since.is_some());
        wanted.extend(stored.map(|field| format!("{} of {}", field.name, op.name)));
    }
    let missing: Vec<_> = wanted.difference(&found).collect();
    assert!(
        missing.is_empty(),
        "add these to tests/artifacts/every_op.mlir, and run make.py there: {missing:?}"
    );
}

#[test]
fn locations_are_kept() {
    for name in ["classic.0.9.0", "classic.1.17.0"] {
        let mut module = Module::default();
        let root = read(&artifact(name), &mut module).unwrap();
        let convolution = module
            .walk(root)
            .map(|op| &module[op])
            .find(|op| op.name == "stablehlo.convolution")
            .unwrap();
        assert_eq!(
            module.describe_location(convolution.location.unwrap()).unwrap(),
            "conv at model.py:12:8"
        );
        assert_eq!(
            module.location_name(module[convolution.operands[0].value].location.unwrap()),
            Some("image")
        );
    }
}

#[test]
fn resources_are_read() {
    let mut module = Module::default();
    let root = read(&artifact("weights.plain5"), &mut module).unwrap();
    let literal =
        module.walk(root).find_map(|op| module[op].attribute("value")?.as_elements()).unwrap();
    assert_eq!(
        literal.numbers().unwrap().map(|number| number.parts().0).collect::<Vec<_>>(),
        [1.0, -2.0]
    );
}

#[test]
fn a_newer_artifact_is_read_unless_it_holds_something_newer() {
    let changed = |mut file: Vec<u8>, old: &[u8], new: &[u8]| {
        let at = file.windows(old.len()).position(|bytes| bytes == old).unwrap();
        file[at..at + old.len()].copy_from_slice(new);
        file
    };
    let (known, newer) =
        (artifact("newest.1.27.0"), changed(artifact("newest.1.27.0"), b"1.27.0", b"1.99.0"));
    assert!(read(&newer, &mut Module::default()).is_ok());
    let (kind, message) = fault(&changed(newer, b"fma_v1", b"fma_v2"));
    assert!(
        kind == Kind::CannotJudge && message.contains("1.99.0") && message.contains("fma_v2"),
        "{message}"
    );
    assert_eq!(fault(&changed(known, b"fma_v1", b"fma_v2")).0, Kind::Invalid);
    let (kind, message) = fault(b"ML\xEFR\x0FMLIR99\0");
    assert!(kind == Kind::CannotJudge && message.contains("bytecode version 7"), "{message}");
}

#[test]
fn every_truncation_is_damage() {
    let file = artifact("recent.1.17.0");
    for length in 0..file.len() {
        assert_eq!(fault(&file[..length]).0, Kind::Invalid, "{length}");
    }
}

#[test]
fn a_changed_byte_gives_a_verdict() {
    let mut refused = 0;
    for name in ["recent.1.17.0", "sharded.1.17.0", "weights.plain5"] {
        let whole = artifact(name);
        for at in 0..whole.len() {
            let (mut file, mut module) = (whole.clone(), Module::default());
            file[at] ^= [0x01, 0x02, 0x04, 0xFF][at % 4];
            let root = read(&file, &mut module).ok();
            let verified = root
                .and_then(|root| verify(module, root, Options::default(), &mut Vec::new()).ok());
            refused += usize::from(verified.is_none());
        }
    }
    assert!(refused > 1000, "{refused}");
}

/// Each number in the longest form of a varint.
fn numbers(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|value| [0].into_iter().chain((value as u64).to_le_bytes()))
        .collect()
}

/// A file of version 0 with `depth` modules inside each other. Its builtin attributes are lists of numbers: an
/// unknown location, the string `a`, the dictionary of every module, which holds the next, and then `attributes`.
fn file(attributes: &[Vec<usize>], depth: usize) -> Vec<u8> {
    let fixed = [vec![15], vec![2, 2], vec![1, 1, 1, 3]];
    let entries: Vec<_> =
        fixed.iter().chain(attributes).map(|entry| numbers(entry.clone())).collect();
    let sizes = [entries.len(), 0, 0, entries.len()]
        .into_iter()
        .chain(entries.iter().map(|entry| entry.len() * 2 + 1));
    let module = [numbers([2, 0]), vec![0x11], numbers([0, 2, 3, 1, 0])].concat();
    let sections = [
        [numbers([3, 2, 7, 8]), b"builtin\0module\0a\0".to_vec()].concat(),
        numbers([1, 0, 0, 1, 1]),
        entries.concat(),
        numbers(sizes),
        [module.repeat(depth), numbers([0])].concat(),
    ];
    let mut file = b"ML\xEFR\x01test\0".to_vec();
    for (id, section) in (0..).zip(sections) {
        file.extend([vec![id], numbers([section.len()]), section].concat());
    }
    file
}

/// Arrays that each hold the next one `width` times.
fn nested_arrays(depth: usize, width: usize) -> Vec<Vec<usize>> {
    (0..depth)
        .map(|level| [vec![0, width], vec![level + 4; width]].concat())
        .chain([vec![7]])
        .collect()
}

#[test]
fn nesting_within_the_limit_is_read() {
    let mut module = Module::default();
    let root = read(&file(&nested_arrays(250, 1), 250), &mut module).unwrap();
    assert_eq!(module.walk(root).count(), 250);
}

#[test]
fn depth_and_expansion_have_limits() {
    for file in [
        file(&nested_arrays(5000, 1), 1),
        file(&nested_arrays(100, 2), 1),
        file(&nested_arrays(0, 0), 5000),
    ] {
        let (kind, message) = fault(&file);
        assert!(kind == Kind::CannotJudge && message.contains("limit"), "{message}");
    }
}

#[test]
fn cycles_and_false_lengths_are_damage() {
    for (attribute, cause) in [
        (vec![0, 1, 3], "contains itself"),
        (vec![0, 1 << 30], "longer than its data"),
        (vec![0, 1, 9], "no attribute"),
    ] {
        let (kind, message) = fault(&file(&[attribute], 1));
        assert!(kind == Kind::Invalid && message.contains(cause), "{message}");
    }
}

#[test]
fn what_is_written_reads_back_as_what_the_official_writer_wrote() {
    let mut written = 0;
    for name in ["every_op.1.27.0", "newest.1.27.0", "collectives.1.27.0"] {
        let mut module = Module::default();
        let root = read(&artifact(name), &mut module).unwrap();
        let (body, expected) =
            (module[module[root].regions[0]].blocks[0], canonical(module.clone(), root));
        for function in module[body].ops.clone() {
            module[body].ops = vec![function];
            let symbol = module[function].symbol_name().unwrap();
            let Some(file) = write(&module, root, [1, 27, 0]) else {
                let foreign = ["!quant.", "chlo.", "arith.", "sdy."];
                assert!(
                    foreign.iter().any(|it| expected[symbol].contains(it)),
                    "{}",
                    expected[symbol]
                );
                continue;
            };
            assert_eq!(release(&file), Some([1, 27, 0]));
            let mut stored = Module::default();
            let root =
                read(&file, &mut stored).unwrap_or_else(|fault| panic!("{symbol}: {fault:?}"));
            assert_eq!(canonical(stored, root)[symbol], expected[symbol]);
            written += 1;
        }
    }
    assert!(written > 100);
}

#[test]
fn an_op_is_written_in_the_oldest_version_that_holds_it() {
    let holds = |attributes: &str, name: &str| {
        let source = format!(
            "func.func @f(%x: tensor<f32>) {{ %y = stablehlo.exponential %x {attributes} : tensor<f32>\n return }}"
        );
        let mut module = Module::default();
        let root = text::read(&source, 0..source.len(), &mut module, &mut Vec::new()).unwrap();
        String::from_utf8_lossy(&write(&module, root, [1, 27, 0]).unwrap()).contains(name)
    };
    assert!(holds("", "exponential_v1"));
    let accuracy = "{result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>}";
    assert!(holds(accuracy, "exponential_v2"));
}
