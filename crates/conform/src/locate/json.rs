//! The report as JSON. `docs/locate.md` lists the fields.

use judge::Verdict;
use serde_json::{Value, json};

use super::blame::where_wrong;
use super::{Blame, Located, spread};

const FORMAT_VERSION: u64 = 1;

impl Located {
    pub fn to_json(&self) -> String {
        let list = |verdict| Vec::from_iter(self.with_verdict(verdict).map(|it| self.entry(it)));
        let notes =
            self.notes.iter().map(|it| json!({"code": it.rule.to_string(), "message": it.message}));
        let report = json!({
            "format_version": FORMAT_VERSION,
            "verdict": self.verdict().name(),
            "wrong": list(Verdict::Wrong),
            "unjudged": list(Verdict::Open),
            "notes": Vec::from_iter(notes),
            "outputs": self.outputs.as_ref().map(|outputs| outputs.verdict().name()),
            "judged": self.judged,
            "runs": self.runs,
        });
        format!("{report:#}\n")
    }

    fn entry(&self, blame: &Blame) -> Value {
        let diagnostic = self.program.diagnostic(blame.finding.clone());
        let error = blame.fault.as_ref().map(|fault| {
            json!({
                "reason": fault.reason.name(),
                "cause": fault.cause.map(|cause| cause.name()),
                "profile": fault.profile.as_ref().map(ToString::to_string),
                "trips": blame.trips,
                "result": fault.result,
                "index": spread::index(fault.worst.position, &fault.shape),
                "ulps": fault.worst.error,
                "allowed_ulps": fault.worst.allowed,
                "count": fault.is_wrong.iter().filter(|&&is_wrong| is_wrong).count(),
                "total": fault.is_wrong.len(),
                "where": where_wrong(fault),
            })
        });
        json!({
            "op": diagnostic.op(),
            "line": diagnostic.position().map(|position| position.line),
            "origin": diagnostic.origin(),
            "code": diagnostic.code(),
            "message": diagnostic.message(),
            "error": error,
        })
    }
}
