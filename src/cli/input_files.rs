//! The flag `--input`. Several files may follow it, and the program may be one of them.

use std::ops::Deref;
use std::path::{Path, PathBuf};

use arrays::{Argument, Arguments, Container, ContainerKind};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};
use ir::diagnostic::Finding;
use spec::rule;

const ID: &str = "input";

#[derive(Default)]
pub(super) struct InputFiles {
    paths: Vec<PathBuf>,
    /// The positions of those that follow another file, and not the flag itself.
    further: Vec<usize>,
}

impl InputFiles {
    /// Takes the program out of the files, for a call such as `--input x.npy model.mlir` that names it nowhere else.
    pub(super) fn take_program(&mut self) -> Result<PathBuf, crate::Error> {
        let mut candidates = std::mem::take(&mut self.further);
        if candidates.len() > 1 {
            candidates.retain(|&position| !Container::is_named_by(&self.paths[position]));
        }
        let message = match candidates[..] {
            [position] => return Ok(self.paths.remove(position)),
            [] => "the call names no program".to_owned(),
            [first, second, ..] => {
                let (first, second) = (self.paths[first].display(), self.paths[second].display());
                format!("either `{first}` or `{second}` may be the program")
            }
        };
        let finding = Finding::bad_data(rule::file::kind, message);
        Err(crate::Error::about("--input", finding.help("name the program before `--input`")))
    }
}

/// Fills arguments from files: weights by their names, and then the other arrays in order.
pub(super) fn bind(paths: &[PathBuf], arguments: &mut Arguments) -> Result<(), Finding> {
    let (mut in_order, mut weights) = (Vec::new(), Vec::new());
    for path in paths {
        match Container::open(path)? {
            Container { kind: ContainerKind::Weights, arrays } => weights.extend(arrays),
            Container { arrays, .. } => {
                in_order.extend(arrays.into_iter().map(|it| Argument::Stored(it.1)))
            }
        }
    }
    if !weights.is_empty() {
        arguments.bind_by_name(&weights)?;
    }
    arguments.bind_in_order(in_order)
}

impl Deref for InputFiles {
    type Target = [PathBuf];

    fn deref(&self) -> &[PathBuf] {
        &self.paths
    }
}

impl Args for InputFiles {
    fn augment_args(command: Command) -> Command {
        let help = "The next arguments: .npy, .npz or .safetensors files, an index of .safetensors \
                    files, or FILE:KEY for one array";
        let flag = Arg::new(ID).long(ID).value_name("FILE").help(help).help_heading("Inputs");
        command
            .arg(flag.num_args(1..).action(ArgAction::Append).value_parser(value_parser!(PathBuf)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        InputFiles::augment_args(command)
    }
}

impl FromArgMatches for InputFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<InputFiles, Error> {
        let mut files = InputFiles::default();
        files.update_from_arg_matches(matches).map(|()| files)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for occurrence in matches.get_occurrences::<PathBuf>(ID).into_iter().flatten() {
            let first = self.paths.len();
            self.paths.extend(occurrence.cloned());
            self.further.extend(first + 1..self.paths.len());
            refuse_order_of_letters(&self.paths[first..])?;
        }
        Ok(())
    }
}

/// A shell spells out `input_*.npy` with 10 before 2, which would swap arguments without a word.
fn refuse_order_of_letters(paths: &[PathBuf]) -> Result<(), Error> {
    let is_swapped = |pair: &&[PathBuf]| match (numbered(&pair[0]), numbered(&pair[1])) {
        (Some((stem, first)), Some((other, second))) => stem == other && first > second,
        _ => false,
    };
    match paths.windows(2).find(is_swapped).filter(|_| paths.is_sorted()) {
        None => Ok(()),
        Some(pair) => Err(Error::raw(
            ErrorKind::ValueValidation,
            format!(
                "{:?} comes before {:?}, as a shell sorts them; list the files in the order of the \
                 arguments, or give each its own `--input` if this order is meant",
                pair[0], pair[1]
            ),
        )),
    }
}

/// `input_12.npy` is `input_` and 12.
fn numbered(path: &Path) -> Option<(&str, u64)> {
    let name = path.to_str()?.strip_suffix(".npy")?;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem, name[stem.len()..].parse().ok()?))
}
