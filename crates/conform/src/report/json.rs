//! The report as JSON, which is also what shards hand to `merge`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use ir::diagnostic::Finding;
use serde_json::{Value, json};
use spec::rule;

use super::{Cause, Cell, KnownFailures, Record, Report};
use crate::Result;
use crate::suite::unreadable;
use crate::verdict::Status;

const FORMAT_VERSION: u64 = 1;

impl Report {
    pub fn to_json(&self, known: &KnownFailures) -> String {
        let cases: Vec<Value> = self.records.iter().map(Record::to_json).collect();
        let causes = Vec::from_iter(self.causes(known).iter().map(Cause::to_json));
        let report = json!({
            "format_version": FORMAT_VERSION, "backend": self.backend,
            "suite_size": self.suite_size, "causes": causes, "cases": cases,
        });
        format!("{report:#}\n")
    }

    /// One report from those of all the shards of a run. A gap would pass off cases that never ran as a success.
    pub fn merge(paths: &[PathBuf]) -> Result<Report> {
        let shards = paths.iter().map(|path| Report::read(path)).collect::<Result<Vec<_>>>()?;
        let suite_size = shards.first().map_or(0, |shard| shard.suite_size);
        if shards.iter().any(|shard| shard.suite_size != suite_size) {
            return Err(unmergeable("they are of different suites"));
        }
        let mut backends: Vec<&str> = shards.iter().map(|shard| &*shard.backend).collect();
        backends.sort_unstable();
        backends.dedup();
        let backend = backends.join("; ");
        let mut records: Vec<Record> = shards.into_iter().flat_map(|shard| shard.records).collect();
        records.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some(pair) = records.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(unmergeable(format!("the case `{}` is in two of them", pair[0].name)));
        }
        if records.len() != suite_size {
            let flaw = format!("they hold {} of the suite's {suite_size} cases", records.len());
            return Err(unmergeable(flaw).help("name the report of every shard"));
        }
        Ok(Report { backend, suite_size, records })
    }

    fn read(path: &Path) -> Result<Report> {
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let name = path.display();
        match json["format_version"].as_u64() {
            Some(version) if version > FORMAT_VERSION => Err(Finding::cannot_judge(
                rule::suite::version,
                format!(
                    "`{name}` has format version {version}, and this release reads up to {FORMAT_VERSION}"
                ),
            )),
            version => version.and_then(|_| Report::from_json(&json)).ok_or_else(|| {
                unmergeable(format!("`{name}` is not a whole report, as `run --json` writes it"))
            }),
        }
    }

    fn from_json(json: &Value) -> Option<Report> {
        Some(Report {
            backend: text(&json["backend"])?,
            suite_size: json["suite_size"].as_u64()?.try_into().ok()?,
            records: json["cases"]
                .as_array()?
                .iter()
                .map(Record::from_json)
                .collect::<Option<_>>()?,
        })
    }
}

impl Cause<'_> {
    fn to_json(&self) -> Value {
        json!({
            "status": self.status.name(), "known": self.is_known, "cause": self.to_string(),
            "reason": self.example().headline(),
            "cases": Vec::from_iter(self.cases.iter().map(|(_, record)| &record.name)),
        })
    }
}

impl Record {
    fn to_json(&self) -> Value {
        let Record { name, about, status, seconds, is_single_op, cells, culprits, .. } = self;
        json!({
            "name": name, "about": about, "status": status.name(), "seconds": seconds,
            "single_op": is_single_op, "cells": cells, "culprits": culprits, "reason": self.reason,
            "log": self.log, "program": self.program, "rewritten": self.rewritten,
        })
    }

    fn from_json(json: &Value) -> Option<Record> {
        let mut record = Record {
            name: text(&json["name"])?,
            about: text(&json["about"])?,
            status: Status::from_name(json["status"].as_str()?)?,
            seconds: json["seconds"].as_f64()?,
            is_single_op: json["single_op"].as_bool()?,
            cells: cells(&json["cells"])?,
            culprits: None,
            reason: text(&json["reason"])?,
            log: text(&json["log"])?,
            program: text(&json["program"])?,
            rewritten: text(&json["rewritten"]).unwrap_or_default(),
        };
        record.culprits = match json.get("culprits") {
            Some(Value::Null) => None,
            Some(list) => Some(list.as_array()?.iter().map(cells).collect::<Option<_>>()?),
            // The field is optional, and without it only a lone op is known to be at fault.
            None => (record.status == Status::Wrong).then(|| Vec::from_iter(record.only_op())),
        };
        Some(record)
    }
}

fn cells<T: FromIterator<Cell>>(list: &Value) -> Option<T> {
    list.as_array()?.iter().map(|pair| text(&pair[0]).zip(text(&pair[1]))).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn unmergeable(flaw: impl Display) -> Finding {
    Finding::bad_data(rule::conform::reports, format!("cannot merge the reports: {flaw}"))
}
