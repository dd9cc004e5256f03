//! Derives the page table and one constant for each rule from the Markdown, so that the code cannot name a rule
//! that the spec lacks.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

const MARKERS: [(&str, &str); 2] = [("(run time)", "RunTime"), ("(warning)", "Warning")];
/// Starts the sentence that says why a rule needs no check of its own.
const IMPLIED: &str = "This follows from";

struct Rule {
    label: String,
    text: String,
    page: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut scopes: BTreeMap<String, Vec<Rule>> = BTreeMap::new();
    let mut code = String::from("pub static PAGES: &[Page] = &[\n");
    for page in [pages_in(&root, "")?, pages_in(&root, "ops/")?].concat() {
        let text = fs::read_to_string(root.join(&page))?.replace("\r\n", "\n");
        writeln!(code, "Page {{ path: {page:?}, text: {text:?} }},")?;
        collect_rules(&page, &text, &mut scopes);
    }
    code.push_str("];\n");
    write_rules(&scopes, &mut code)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("generated.rs"), code)?)
}

fn pages_in(root: &Path, folder: &str) -> std::io::Result<Vec<String>> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") {
            pages.push(format!("{folder}{name}"));
        }
    }
    pages.sort();
    Ok(pages)
}

fn collect_rules(page: &str, text: &str, scopes: &mut BTreeMap<String, Vec<Rule>>) {
    let op = page.strip_prefix("ops/").and_then(|name| name.strip_suffix(".md"));
    for section in text.split("\n## ").skip(1) {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        let chapter_scope =
            heading.strip_prefix("Rules of `").and_then(|rest| rest.strip_suffix('`'));
        let (scope, found) = match (op, heading, chapter_scope) {
            (Some(op), "Inputs", _) => (op, input_rows(body)),
            (Some(op), "Constraints", _) => (op, bullets(body)),
            (_, _, Some(scope)) => (scope, bullets(body)),
            _ => continue,
        };
        let rules =
            found.into_iter().map(|(label, text)| Rule { label, text, page: page.to_owned() });
        scopes.entry(scope.to_owned()).or_default().extend(rules);
    }
}

/// Rows of the form `| I1 | name | type |`.
fn input_rows(body: &str) -> Vec<(String, String)> {
    let row = |line: &str| {
        let mut cells = line.strip_prefix('|')?.split('|').map(str::trim);
        let (label, name, kind) = (cells.next()?, cells.next()?, cells.next()?);
        label.strip_prefix('I')?.parse::<u32>().ok()?;
        Some((label.to_owned(), format!("{name}: {kind}.")))
    };
    body.lines().filter_map(row).collect()
}

/// Items of the form `- **C1** text`, with their indented lines.
fn bullets(body: &str) -> Vec<(String, String)> {
    let mut found: Vec<(String, String)> = Vec::new();
    let mut open = false;
    for line in body.lines() {
        if let Some((label, text)) =
            line.strip_prefix("- **").and_then(|rest| rest.split_once("**"))
        {
            found.push((label.to_owned(), text.trim().to_owned()));
            open = true;
        } else if let (true, Some(more), Some((_, text))) =
            (open, line.strip_prefix("  "), found.last_mut())
        {
            text.push('\n');
            text.push_str(more);
        } else {
            open = false;
        }
    }
    found
}

fn write_rules(scopes: &BTreeMap<String, Vec<Rule>>, code: &mut String) -> std::fmt::Result {
    let (mut all, mut strings, mut count) = (String::new(), String::new(), 0);
    let mut place = |text: &str| {
        strings.push_str(text);
        format!("Text({}, {})", strings.len() - text.len(), strings.len())
    };
    code.push_str("/// One constant for each rule, such as `rule::transpose::C2`.\n");
    code.push_str("#[allow(non_upper_case_globals)]\npub mod rule {\n");
    for (scope, rules) in scopes {
        let module = scope.replace(['-', '.'], "_");
        writeln!(code, "pub mod r#{module} {{")?;
        let scope = place(scope);
        for Rule { label, text, page } in rules {
            // A constraint's marker comes first; an input's may stand anywhere in its row.
            let marks = |mark: &str| {
                text.starts_with(mark)
                    || (text.starts_with('`') && is_input(label) && text.contains(mark))
            };
            let check = match MARKERS.iter().find(|(mark, _)| marks(mark)) {
                Some((_, check)) => check,
                None if text.replace('\n', " ").contains(IMPLIED) => "Implied",
                None => "Error",
            };
            writeln!(code, "pub const r#{label}: &crate::Rule = &crate::RULES[{count}];")?;
            let [label, text, page] = [label, text, page].map(|text| place(text));
            writeln!(
                all,
                "Rule {{ scope: {scope}, label: {label}, check: Check::{check}, text: {text}, page: {page} }},"
            )?;
            count += 1;
        }
        code.push_str("}\n");
    }
    writeln!(code, "}}\nstatic STRINGS: &str = {strings:?};")?;
    writeln!(code, "/// Sorted by scope.\npub static RULES: [Rule; {count}] = [\n{all}];")
}

fn is_input(label: &str) -> bool {
    label.starts_with('I')
}
