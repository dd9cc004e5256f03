//! The report as one page that needs no other file. It holds the data, and its script draws what is in view.

use std::collections::HashMap;

use ir::OpId;
use ir::diagnostic::Finding;
use program::printable;
use serde_json::{Value, json};
use spec::rule;

use super::blame::{about, where_wrong};
use super::report::of_group;
use super::{Blame, Located, spread};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
const MAP_SIZE: (usize, usize) = (64, 128);
/// So many ops of a group are listed with their maps.
const MOST_LISTED: usize = 50;

impl Located {
    pub fn to_html(&self) -> String {
        let (mut ops, mut places) = (Vec::new(), HashMap::new());
        let steps = Vec::from_iter(self.steps.iter().map(|step| {
            let place = *places.entry(step.op).or_insert_with(|| {
                ops.push(self.op(step.op));
                ops.len() - 1
            });
            json!([
                place,
                step.trips,
                step.verdict as u8,
                short(step.share),
                short(step.ulps),
                short(step.drift)
            ])
        }));
        let group = |group: &Vec<&Blame>| {
            let members = group.iter().take(MOST_LISTED).map(|blame| self.member(blame));
            json!({
                "verdict": group[0].verdict as u8,
                "message": printable(&of_group(group).message),
                "members": Vec::from_iter(members),
            })
        };
        let data = json!({
            "verdict": self.verdict() as u8,
            "summary": self.to_string(),
            "groups": Vec::from_iter(self.groups().iter().map(group)),
            "notes": Vec::from_iter(self.notes.iter().map(|note| printable(&note.message))),
            "ops": ops,
            "steps": steps,
        });
        // Nothing in the data may end its element.
        let data = data.to_string().replace('<', "\\u003c");
        format!(
            "{PAGE}<style>{STYLE}</style>\n<script id=\"data\" type=\"application/json\">{data}</script>\n\
             <script>{SCRIPT}</script>\n</html>\n"
        )
    }

    /// Its name, type, line and origin.
    fn op(&self, op: OpId) -> Value {
        let module = self.program.verified();
        if op.index() >= module.op_count() {
            return json!(["", "", null, ""]);
        }
        let place = self.program.diagnostic(about(
            Finding::notice(rule::locate::bound, ""),
            module,
            op,
            &self.program,
        ));
        let ty = module[op].results.first().map(|&result| module.type_of(result).to_string());
        json!([
            place.op().map(|name| name.trim_start_matches("stablehlo.")),
            printable(&ty.unwrap_or_default()),
            place.position().map(|position| position.line),
            printable(place.origin().unwrap_or_default()),
        ])
    }

    fn member(&self, blame: &Blame) -> Value {
        let (place, fault) = (self.program.diagnostic(blame.finding.clone()), blame.fault.as_ref());
        json!({
            "op": place.op(),
            "line": place.position().map(|position| position.line),
            "origin": place.origin().map(printable),
            "help": place.help().map(printable),
            "where": fault.map(where_wrong),
            "shape": fault.map(|fault| &fault.shape),
            "map": fault.map(|fault| spread::map(&fault.is_wrong, &fault.shape, MAP_SIZE)),
        })
    }
}

/// With three digits. JSON has no infinity, and NaN becomes null.
fn short(number: f64) -> f64 {
    format!("{:.2e}", number.clamp(0.0, 1e300)).parse().unwrap_or(f64::NAN)
}
