//! Words a gap in the grammar as "expected ..., found ...".

use grammar::Rule;
use spec::rule;

use super::recovery::token_end;
use super::tree::Gap;
use crate::definition::Form;
use crate::ops;
use ir::Span;
use ir::diagnostic::Finding;

/// The report for `gap` in the piece that begins at `start`. `op` is the full name of its op, and the name as written.
pub(super) fn diagnostic(text: &str, start: usize, gap: Gap, op: Option<(&str, &str)>) -> Finding {
    let token = Span::new(gap.at..token_end(text, gap.at));
    let found = &text[token.range()];
    if gap.rule == Rule::no_closing_quote {
        return Finding::invalid(
            rule::syntax::string,
            "this string has no closing `\"` on its line",
        )
        .at(token);
    }
    let missing = op
        .filter(|_| gap.rule == Rule::no_keyword)
        .and_then(|(name, _)| next_argument(name, &text[start..gap.at]));
    let wanted = missing.unwrap_or_else(|| describe(gap.rule));
    let message = match found {
        "" => format!("expected {wanted}, found the end of the text"),
        _ => format!("expected {wanted}, found `{}`", shortened(found)),
    };
    let diagnostic =
        Finding::invalid(rule::syntax::expected, message).maybe_help(help(gap.rule, found, op));
    // What is missing at the end of a line is a fault of that line, not of the next.
    let previous = end_of_code(text, start, gap.at);
    let is_apart = found.is_empty() || text[previous..gap.at].contains('\n');
    match text[..previous].chars().next_back() {
        Some(last) if is_apart && !matches!(gap.rule, Rule::no_op | Rule::no_end) => {
            let span = Span::new(previous - last.len_utf8()..previous);
            let diagnostic =
                diagnostic.at(span).label(span, format!("expected {wanted} after this"));
            if found.is_empty() { diagnostic } else { diagnostic.label(token, "found this") }
        }
        _ => diagnostic.at(token),
    }
}

/// What the form of the op `name` has after the operands and keywords in `given`.
fn next_argument(name: &str, given: &str) -> Option<String> {
    let definition = ops::definition(name)?;
    let Form::Keywords(keywords, _) = definition.form else { return None };
    let least = definition.operands.iter().filter(|slot| !slot.variadic).count();
    if given.matches('%').count() < least {
        return Some(describe(Rule::no_value));
    }
    Some(format!("`{}`", keywords.get(given.matches('=').count())?.0))
}

/// The start of a piece of the user's text, for a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Where the last token before `at` ends, going back no further than `start`.
fn end_of_code(text: &str, start: usize, at: usize) -> usize {
    let mut code = text[start..at].trim_end();
    loop {
        let line = code.rfind('\n').map_or(0, |newline| newline + 1);
        let outside_strings = line + code[line..].rfind('"').unwrap_or(0);
        match code[outside_strings..].find("//") {
            Some(comment) => code = code[..outside_strings + comment].trim_end(),
            None => return start + code.len(),
        }
    }
}

fn help(rule: Rule, found: &str, op: Option<(&str, &str)>) -> Option<String> {
    if found.starts_with(['\u{201C}', '\u{201D}', '\u{2018}', '\u{2019}', '\'']) {
        return Some(
            "strings and the names of generic ops stand in plain double quotes: `\"`".to_owned(),
        );
    }
    let about_a_value = matches!(
        rule,
        Rule::no_attribute | Rule::no_type | Rule::no_location | Rule::no_x | Rule::no_rangle
    );
    let (name, written) = op.filter(|_| !about_a_value)?;
    let usage = match written.starts_with('"') {
        true => Form::GENERIC_USAGE.to_owned(),
        false => ops::definition(name)?.usage(),
    };
    Some(format!("the op is written like `{}{usage}`", shortened(written)))
}

fn describe(rule: Rule) -> String {
    let words = match rule {
        Rule::no_arrow => "`->`",
        Rule::no_attribute => "an attribute's value",
        Rule::no_attribute_name => "an attribute's name",
        Rule::no_axis => "a letter or the number of a spatial dimension",
        Rule::no_block_name => "a block such as `^bb1`",
        Rule::no_boolean => "`true` or `false`",
        Rule::no_colon => "`:`",
        Rule::no_comma => "`,`",
        Rule::no_comma_or_rangle => "`,` or `>`",
        Rule::no_comma_or_rbrace => "`,` or `}`",
        Rule::no_comma_or_rbracket => "`,` or `]`",
        Rule::no_comma_or_rparen => "`,` or `)`",
        Rule::no_end => "nothing more here",
        Rule::no_equals => "`=`",
        Rule::no_field => "a field such as `name = value`",
        Rule::no_float_format => "exponent and mantissa bits such as `e5m10`",
        Rule::no_integer => "an integer",
        Rule::no_keyword => "`:` in place of the last comma",
        Rule::no_langle => "`<`",
        Rule::no_lbrace => "`{`",
        Rule::no_lbracket => "`[`",
        Rule::no_location => "a location such as `\"file\":1:2`",
        Rule::no_lparen => "`(`",
        Rule::no_metadata_end => "`#-}`",
        Rule::no_number => "a number",
        Rule::no_op => "an op",
        Rule::no_op_name => "the name of an op",
        Rule::no_rangle => "`>`",
        Rule::no_rbrace => "`}`",
        Rule::no_rbracket => "`]`",
        Rule::no_rparen => "`)`",
        Rule::no_string => "a string",
        Rule::no_symbol => "a symbol such as `@name`",
        Rule::no_symbol_name | Rule::no_word => "a name",
        Rule::no_type => "a type",
        Rule::no_value => "a value such as `%0`",
        // Every other rule is named after the keyword that it stands for.
        other => return format!("`{}`", format!("{other:?}").trim_start_matches("no_")),
    };
    words.to_owned()
}
