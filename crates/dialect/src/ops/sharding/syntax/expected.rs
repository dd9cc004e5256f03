//! Words a failure of the grammar as "expected ..., found ...".

use std::ops::Range;

use grammar::sharding::Rule;
use pest::error::{Error, ErrorVariant, InputLocation};

use crate::text::{shortened, token_end};
use ir::diagnostic::alternatives;

const NAME_START: usize = "#sdy.".len();

/// The token at fault, and the message.
pub(super) fn describe(text: &str, error: &Error<Rule>) -> (Range<usize>, String) {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    if at <= NAME_START {
        let name = NAME_START..token_end(text, NAME_START);
        return (
            0..name.end,
            format!("the `sdy` dialect has no attribute `{}`", shortened(&text[name])),
        );
    }
    let mut wanted: Vec<&str> = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => {
            positives.iter().filter_map(opening).collect()
        }
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    wanted.sort_unstable_by_key(|words| (words.starts_with('`'), *words));
    wanted.dedup();
    let token = at..token_end(text, at);
    let message = match &text[token.clone()] {
        "" => format!("expected {} after this name", alternatives(&wanted)),
        found => format!("expected {}, found `{}`", alternatives(&wanted), shortened(found)),
    };
    (if token.is_empty() { 0..at } else { token }, message)
}

/// How what a rule reads begins.
fn opening(rule: &Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::string | Rule::axis | Rule::mesh_axis => "an axis such as `\"x\"`",
        Rule::symbol => "a mesh such as `@mesh`",
        Rule::word => "a name",
        Rule::integer => "an integer",
        Rule::priority => "a priority such as `p1`",
        Rule::factor | Rule::factor_size | Rule::listed_factor => {
            "a factor (`i` to `z`, then `z_1`)"
        }
        Rule::side | Rule::edge_end => "`operand-N` or `result-N`",
        Rule::reduction => "`sum`, `max`, `min`",
        Rule::open => "`?`",
        Rule::custom_word => "`custom`",
        Rule::device_ids_word => "`device_ids`",
        Rule::step_word => "`step`",
        Rule::replicated_word | Rule::replicated => "`replicated`",
        Rule::unreduced_word | Rule::unreduced => "`unreduced`",
        Rule::arrow => "`->`",
        Rule::colon => "`:`",
        Rule::comma => "`,`",
        Rule::equals => "`=`",
        Rule::minus => "`-`",
        Rule::langle
        | Rule::mesh
        | Rule::sharding
        | Rule::shardings
        | Rule::sharding_rule
        | Rule::steps => "`<`",
        Rule::lbrace
        | Rule::dimension
        | Rule::manual_axes
        | Rule::axis_list
        | Rule::axis_move
        | Rule::step
        | Rule::edge => "`{`",
        Rule::lbracket | Rule::axis_lists | Rule::moves | Rule::tensor_mapping => "`[`",
        Rule::lparen | Rule::mappings => "`(`",
        Rule::rangle => "`>`",
        Rule::rbrace => "`}`",
        Rule::rbracket => "`]`",
        Rule::rparen => "`)`",
        _ => return None,
    })
}
