//! Holds the spec, the code and the tests together.

use std::collections::HashSet;
use std::fs;

use spec::{Check, PAGES, Page, RULES, Rule};

use crate::support::{assert_none, files_under, root};

fn read_all(folders: &[&str], extension: &str) -> String {
    folders
        .iter()
        .flat_map(|folder| files_under(folder, extension))
        .map(|file| fs::read_to_string(file).unwrap())
        .collect()
}

fn is_input(rule: &Rule) -> bool {
    rule.label().starts_with('I')
}

#[test]
fn every_op_has_a_page_and_every_page_an_op() {
    let ops: HashSet<&str> =
        dialect::ops::definitions().filter_map(|op| op.name.strip_prefix("stablehlo.")).collect();
    let pages: HashSet<&str> = PAGES.iter().filter_map(Page::op).collect();
    assert_none(
        ops.symmetric_difference(&pages)
            .map(|name| format!("{name} is only an op, or only a page")),
    );
    assert_eq!(ops.len(), 121, "StableHLO 1.27 has 121 ops; README.md states the number too");
}

#[test]
fn every_page_has_the_sections_of_the_format() {
    let sections = ["## Syntax", "## Example", "```mlir program"];
    let missing = |page: &'static Page| {
        sections
            .into_iter()
            .filter(|part| !page.text.contains(part))
            .map(move |part| format!("{} lacks {part}", page.path))
    };
    assert_none(PAGES.iter().filter(|page| page.op().is_some()).flat_map(missing));
}

#[test]
fn every_rule_has_a_check() {
    let code = read_all(&["crates", "src", "interpreter/src"], "rs").replace("r#", "");
    let named: HashSet<&str> = code
        .split("rule::")
        .filter_map(|rest| {
            rest.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':')).next()
        })
        .collect();
    // A rule that shared code looks up by its label shows itself in a test instead.
    let drawn = drawn_codes();
    let is_checked = |rule: &Rule| {
        named.contains(&*format!("{}::{}", rule.scope().replace('-', "_"), rule.label()))
            || drawn.contains(&rule.to_string())
    };
    let unchecked = RULES
        .iter()
        .filter(|rule| rule.check != Check::Implied && !is_input(rule) && !is_checked(rule));
    assert_none(unchecked.map(|rule| format!("no code names {rule}")));
}

fn drawn_codes() -> HashSet<String> {
    let tests = read_all(&["tests/verify"], "mlir");
    let announcements = tests.lines().filter(|line| line.contains("expected-"));
    announcements
        .filter_map(|line| Some(line.split_once("{{")?.1.split(['}', ':']).next()?.to_owned()))
        .chain(crate::artifacts::RULES.map(str::to_owned))
        .collect()
}

#[test]
fn every_static_rule_is_drawn_by_a_test() {
    let drawn = drawn_codes();
    let untested = RULES.iter().filter(|rule| {
        matches!(rule.check, Check::Error | Check::Warning) && !drawn.contains(&rule.to_string())
    });
    assert_none(untested.map(|rule| format!("no file in tests/verify draws {rule}")));
}

#[test]
fn the_index_links_every_page() {
    let index = Page::find("README.md").unwrap();
    let unlisted = PAGES.iter().filter(|page| {
        page.path != index.path && !index.text.contains(&format!("]({})", page.path))
    });
    assert_none(unlisted.map(|page| format!("spec/README.md does not link {}", page.path)));
}

#[test]
fn every_link_leads_to_a_file() {
    let pages =
        [files_under("spec", "md"), files_under("docs", "md"), vec![root().join("README.md")]]
            .concat();
    assert_none(pages.iter().flat_map(|page| {
        let text = fs::read_to_string(page).unwrap();
        let prose: String =
            text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        let broken = targets.filter(|target| {
            !target.contains("://") && !page.parent().unwrap().join(target).exists()
        });
        broken.map(|target| format!("{} links to {target}", page.display())).collect::<Vec<_>>()
    }));
}
