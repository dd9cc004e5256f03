//! The report as one page that needs no other file: a grid of ops by element types, and the failures by cause.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter, Write};

use ir::diagnostic::counted;
use scalar::Scalar;

use super::{Cause, KnownFailures, Record, Report, visible};
use crate::verdict::Status;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// Cases by their position in the report.
type Cases = Vec<usize>;

impl Report {
    pub fn to_html(&self, known: &KnownFailures) -> String {
        fmt::from_fn(|f| self.page(f, known)).to_string()
    }

    fn page(&self, f: &mut Formatter, known: &KnownFailures) -> fmt::Result {
        let (passed, total) = (self.count(Status::Pass), self.records.len());
        write!(
            f,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>StableHLO conformance: {passed} of {total}</title>
<style>{STYLE}</style>
<header><h1>{passed} of {} pass</h1><p><code>{}</code></p><nav>"#,
            counted(total, "case"),
            escaped(&self.backend),
        )?;
        for status in Status::ALL {
            let cases = (0..total).filter(|&case| self.records[case].status == status).collect();
            let label = format!("{} {} {status}", mark(status), self.count(status));
            self.button(f, status, &cases, status.name(), &label)?;
        }
        f.write_str("</nav></header>\n<main><div id=\"grids\">\n")?;
        self.grid(
            f,
            true,
            "Cases of one op",
            "A cell shows how many pass, and the worst that happened.",
        )?;
        self.grid(
            f,
            false,
            "Programs",
            "A program counts for every op in it, whichever is at fault.",
        )?;
        f.write_str(
            "</div>\n<section id=\"failures\"><h2>Not passed: <span id=\"choice\">all</span> ",
        )?;
        f.write_str("<button id=\"all\" hidden>show all</button></h2>\n")?;
        let causes = self.causes(known);
        causes.iter().try_for_each(|it| cause(f, it))?;
        let none = if causes.is_empty() { "<p>Every case passes.</p>" } else { "" };
        writeln!(f, "{none}</section></main>\n<script>{SCRIPT}</script>\n</html>")
    }

    fn grid(&self, f: &mut Formatter, single_op: bool, title: &str, note: &str) -> fmt::Result {
        let mut rows: BTreeMap<&str, BTreeMap<&str, Cases>> = BTreeMap::new();
        for (position, record) in self.records.iter().enumerate() {
            for (op, ty) in record.cells.iter().filter(|_| record.is_single_op == single_op) {
                rows.entry(op).or_default().entry(ty).or_default().push(position);
            }
        }
        if rows.is_empty() {
            return Ok(());
        }
        let rank = |ty: &str| Scalar::ALL.iter().position(|scalar| scalar.name() == ty);
        let types = rows.values().flat_map(BTreeMap::keys);
        let types: BTreeSet<_> = types.map(|&ty| (rank(ty), ty)).collect();
        write!(f, "<h2>{title}</h2><p>{note}</p>\n<table><thead><tr><td>")?;
        for (_, ty) in &types {
            write!(f, r#"<th scope="col"><span>{}</span>"#, escaped(ty))?;
        }
        f.write_str("<tbody>")?;
        for (op, row) in &rows {
            write!(f, "\n<tr><th scope=\"row\">{}", escaped(op))?;
            for (_, ty) in &types {
                f.write_str("<td>")?;
                let Some(cases) = row.get(ty) else { continue };
                let statuses = cases.iter().map(|&case| self.records[case].status);
                let worst = statuses.clone().max().unwrap_or(Status::Pass);
                let passed = statuses.filter(|&status| status == Status::Pass).count();
                let label = format!("{}{passed}/{}", mark(worst), cases.len());
                self.button(f, worst, cases, &format!("{op} on {ty}"), &label)?;
            }
        }
        f.write_str("</table>\n")
    }

    /// A click on it shows the failures among `cases`.
    fn button(
        &self,
        f: &mut Formatter,
        status: Status,
        cases: &Cases,
        title: &str,
        label: &str,
    ) -> fmt::Result {
        let failed = cases.iter().filter(|&&case| self.records[case].status != Status::Pass);
        let ids = failed.map(|case| format!("case-{case}")).collect::<Vec<_>>().join(" ");
        let action =
            if ids.is_empty() { "disabled".into() } else { format!(r#"data-cases="{ids}""#) };
        write!(
            f,
            r#"<button class="{status}" title="{}" {action}>{label}</button>"#,
            escaped(title)
        )
    }
}

/// Text for an element, or for an attribute in quotes.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        visible(text).chars().try_for_each(|c| match c {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            _ => f.write_char(c),
        })
    })
}

/// For a reader who cannot tell the colours apart.
fn mark(status: Status) -> &'static str {
    match status {
        Status::Pass => "✓",
        Status::Unsupported => "–",
        Status::Unjudged => "?",
        Status::TimedOut => "…",
        Status::Crashed => "!",
        Status::Wrong => "✗",
    }
}

fn cause(f: &mut Formatter, cause: &Cause) -> fmt::Result {
    let Cause { status, is_known, cases, .. } = cause;
    writeln!(
        f,
        r#"<article><h3><span class="{status}">{status}{}</span> {}, in {}</h3>"#,
        if *is_known { ", known" } else { "" },
        escaped(&cause.to_string()),
        counted(cases.len(), "case"),
    )?;
    cases.iter().try_for_each(|&(position, record)| failure(f, position, record))?;
    f.write_str("</article>\n")
}

fn failure(f: &mut Formatter, position: usize, record: &Record) -> fmt::Result {
    let Record { name, about, reason, log, program, rewritten, .. } = record;
    write!(
        f,
        r#"<details id="case-{position}"><summary><b>{}</b> {}</summary><p>{}</p>"#,
        escaped(name),
        escaped(record.headline()),
        escaped(about),
    )?;
    for (title, text) in [
        ("Verdict", reason),
        ("The back end said", log),
        ("Program", program),
        ("After the pass", rewritten),
    ] {
        if !text.is_empty() {
            write!(f, "<h4>{title}</h4><pre>{}</pre>", escaped(text))?;
        }
    }
    f.write_str("</details>\n")
}
