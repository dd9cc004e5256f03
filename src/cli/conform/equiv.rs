//! `stablehlo-conform equiv`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use arrays::Arguments;
use clap::Args;
use conform::equiv::{Search, equiv};
use conform::oracle::Runnable;
use dialect::mapping::check_watched_files;
use interpreter::Settings;
use ir::diagnostic::{Finding, counted};
use judge::Verdict;
use program::{Program, printable};
use spec::rule;

use super::folder;
use crate::cli::console::Console;
use crate::cli::input_files::{self, InputFiles};
use crate::cli::interp::{parse_seconds, parse_size};
use crate::cli::profile::ProfileFlag;
use crate::cli::{memory, read_program, sections};
use crate::{Error, VerifyOptions};

/// Looks for inputs on which two programs differ by more than rounding
#[derive(Args)]
pub(super) struct Options {
    /// A program
    before: PathBuf,
    /// What a pass made of it; `-` is standard input
    after: PathBuf,
    /// The function to compare [default: @main, or else each that is not private]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Compare the sections between `// -----` lines, one by one
    #[arg(long)]
    split_input_file: bool,
    /// The pass assumes that there is no NaN or infinity, and that the sign of a zero does not matter
    #[arg(long)]
    finite: bool,
    /// Another seed tries other inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Search so many times as long
    #[arg(long, value_name = "N", default_value = "1")]
    effort: NonZeroUsize,
    /// End the search of one function early [default: 20 for each --effort]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Such as 512M or 2G [default: most of what the machine or cgroup allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<usize>,
    /// A new or empty folder for the counterexample [default: BEFORE's name and `.counterexample`]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    input: InputFiles,
    #[command(flatten)]
    profile: ProfileFlag,
}

pub(super) fn run(options: &mut Options, console: &mut Console) {
    options.max_memory = options.max_memory.or_else(interpreter::default_max_memory);
    options.max_memory.into_iter().for_each(memory::limit_to);
    if let Err(error) = options.compare_all(console) {
        console.report(error.diagnostics());
    }
}

impl Options {
    fn about(&self, finding: Finding) -> Error {
        Error::about(self.after.display().to_string(), finding)
    }

    fn compare_all(&self, console: &mut Console) -> Result<(), Error> {
        let checked = self.output_dir.as_deref().map(folder::check_new_or_empty).transpose();
        checked.map_err(|fault| Error::about("--output-dir", fault))?;
        let pairs = self.pairs(console)?;
        let suffix = "counterexample";
        let folder =
            self.output_dir.clone().unwrap_or_else(|| folder::unused(&self.before, suffix));
        for (number, (before, after)) in pairs.iter().enumerate() {
            // Several counterexamples make a suite.
            let (heading, folder) = match before.module.verified()[before.entry].symbol_name() {
                Some(name) if pairs.len() > 1 => {
                    let safe = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                    (
                        printable(&format!("@{name}: ")),
                        folder.join(format!("{number:03}_{safe:.64}")),
                    )
                }
                _ => (String::new(), folder.clone()),
            };
            if let Err(error) = self.compare(before, after, (&heading, &folder), console) {
                console.report(error.diagnostics());
            }
            console.flush();
        }
        Ok(())
    }

    /// A section that cannot be read is reported, and the others go on.
    fn pairs(&self, console: &mut Console) -> Result<Vec<(Runnable, Runnable)>, Error> {
        let sources = [read_program(&self.before)?, read_program(&self.after)?];
        let [old, new] = sources.each_ref().map(|source| sections(source, self.split_input_file));
        if old.len() != new.len() {
            let message =
                format!("{} before, and {} after", counted(old.len(), "section"), new.len());
            let help = "give the pass `--split-input-file` too";
            return Err(self.about(Finding::bad_data(rule::conform::signature, message).help(help)));
        }
        let (mut pairs, mut is_sound) = (Vec::new(), true);
        for (old, new) in old.into_iter().zip(new) {
            // A lit test has sections that the pass is meant to refuse.
            if self.split_input_file && sources[0].text()[old.clone()].contains("expected-error") {
                continue;
            }
            let parse = |at: usize, section| {
                Program::parse_section(&sources[at], section, VerifyOptions::default())
            };
            match parse(0, old).and_then(|before| self.functions(&before, &parse(1, new)?)) {
                Ok(functions) => pairs.extend(functions),
                Err(error) => {
                    is_sound = false;
                    console.report(error.diagnostics());
                }
            }
        }
        if pairs.is_empty() && is_sound {
            let finding = Finding::bad_data(rule::run::entry, "there is no function to compare");
            return Err(Error::about(self.before.display().to_string(), finding));
        }
        Ok(pairs)
    }

    fn functions(
        &self,
        before: &Program,
        after: &Program,
    ) -> Result<Vec<(Runnable, Runnable)>, Error> {
        let pair = |name: Option<&str>| -> Result<_, Error> {
            let entry = before.entry(name)?;
            let found = after.entry(before.verified()[entry].symbol_name());
            // A pass may rename the entry, if no other function could be meant.
            let renamed = |error| if name.is_none() { after.entry(None) } else { Err(error) };
            let after = Runnable { module: after.clone(), entry: found.or_else(renamed)? };
            Ok((Runnable { module: before.clone(), entry }, after))
        };
        let (mut functions, module) = (before.function_ops(), before.verified());
        match self.entry.as_deref() {
            Some(name) if self.split_input_file && before.entry(Some(name)).is_err() => {
                Ok(Vec::new())
            }
            Some(name) => Ok(vec![pair(Some(name))?]),
            None if before.entry(None).is_ok() => Ok(vec![pair(None)?]),
            None => {
                functions.retain(|&(_, op)| {
                    let visibility = module[op].attribute("sym_visibility");
                    visibility.and_then(|it| it.as_str()) != Some("private")
                });
                functions.into_iter().map(|(name, _)| pair(Some(name))).collect()
            }
        }
    }

    fn compare(
        &self,
        before: &Runnable,
        after: &Runnable,
        (heading, folder): (&str, &Path),
        console: &mut Console,
    ) -> Result<(), Error> {
        let mut arguments = Arguments::of(before.module.verified(), before.entry);
        input_files::bind(&self.input, &mut arguments)
            .and_then(|()| arguments.missing_weights().map_or(Ok(()), Err))
            .map_err(|fault| before.module.error(fault))?;
        let given = arguments.slots().enumerate();
        let search = Search {
            fixed: given.filter_map(|(at, (_, tensor))| Some((at, tensor?.clone()))).collect(),
            is_finite: self.finite,
            seed: self.seed,
            effort: self.effort.get(),
            profile: self.profile.profile().unwrap_or_default(),
        };
        let settings =
            Settings { timeout: self.timeout, max_memory: self.max_memory, ..Settings::default() };
        let found = equiv(before, after, &search, &settings)?;
        // A changed file may be the cause of any difference.
        check_watched_files().map_err(|change| self.about(change))?;

        console.report(found.diagnostic().as_slice());
        console.flush();
        match found.verdict() {
            Verdict::Pass => console.print(&format!("{heading}{found}\n")),
            Verdict::Open => {}
            Verdict::Wrong => console.print(&format!("{found}\n")),
        }
        console.flush();
        if found.write_case(folder).map_err(|fault| self.about(fault))? {
            console.say(&printable(&format!("wrote the counterexample to `{}`", folder.display())));
        }
        Ok(())
    }
}
