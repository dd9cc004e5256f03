//! `--explain`: a rule or an op's page, from the spec that is built into the binary.

use dialect::suggest::did_you_mean;
use spec::{PAGES, Page, Rule};

use program::printable;

pub(super) fn explain(code: &str) -> Result<String, String> {
    let code = code.strip_prefix("stablehlo.").unwrap_or(code);
    if let Some(rule) = Rule::find(code) {
        let context = match Page::find(rule.page()).filter(|page| page.op().is_some()) {
            Some(page) => format!("The whole page, spec/{}:\n\n{}", rule.page(), page.text),
            None => format!("This rule is in spec/{}.\n", rule.page()),
        };
        return Ok(format!("{rule}: {}\n\n{context}", rule.text()));
    }
    if let Some(page) = PAGES.iter().find(|page| page.op() == Some(code)) {
        return Ok(page.text.to_owned());
    }
    let scope = code.split('.').next().unwrap_or(code);
    let in_scope: Vec<String> = Rule::in_scope(scope).iter().map(ToString::to_string).collect();
    let hint = match in_scope.is_empty() {
        true => did_you_mean("", scope, PAGES.iter().filter_map(Page::op))
            .unwrap_or("a code looks like `infeed.C3`".to_owned()),
        false => format!("`{scope}` has {}", in_scope.join(", ")),
    };
    Err(format!("error: there is no rule `{}`; {hint}", printable(code)))
}
