//! The flags that name a back end.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args};
use regex_lite::{Captures, Regex};

use super::plugin::{self, PluginOption};
use crate::cli::interp::parse_seconds;
use crate::cli::profile::ProfileFlag;
use conform::backend::{self, Backend, Kind};

#[derive(Args)]
#[group(skip)]
#[command(group = ArgGroup::new("kind").required(true))]
pub(super) struct Options {
    /// A command that takes `PROGRAM --input F... --infeed F... --output-dir D`; quotes group words, no shell runs
    #[arg(long, value_name = "CMD", value_parser = parse_command, group = "kind")]
    backend: Option<Command>,
    /// In its place, a pass from standard input to standard output, whose result we run ourselves
    #[arg(long, value_name = "CMD", value_parser = parse_command, group = "kind")]
    rewrite: Option<Command>,
    /// In its place, a PJRT plugin, which is loaded in a process of its own
    #[arg(long, value_name = "LIBRARY", group = "kind")]
    plugin: Option<PathBuf>,
    /// An option for the plugin's client; the value is read as JSON, or else is text
    #[arg(long, value_name = "KEY=VALUE", value_parser = plugin::parse_option, conflicts_with_all = ["backend", "rewrite"])]
    plugin_option: Vec<PluginOption>,
    /// Start the back end once, with `--serve`, and send it the cases line by line
    #[arg(long)]
    keep_alive: bool,
    /// The back end's time limit for each case
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    timeout: Duration,
    #[command(flatten)]
    profile: ProfileFlag,
}

#[derive(Clone)]
struct Command {
    text: String,
    words: Vec<String>,
}

fn parse_command(text: &str) -> Result<Command, &'static str> {
    let words = split(text).ok_or("a quote is not closed")?;
    if words.is_empty() {
        return Err("the command is empty");
    }
    Ok(Command { text: text.to_owned(), words })
}

/// As a shell would, except that the backslashes of a Windows path stay.
fn split(text: &str) -> Option<Vec<String>> {
    // No argument can hold this character, and `shlex` leaves it alone.
    const KEPT: &str = "\0";
    // `\\server\`, or else an escape that means something to a shell, or else any backslash.
    let pattern = match cfg!(windows) {
        true => r#"(\\")|\\"#,
        false => r#"\\\\[\w.?-]+\\\b|(\\[\s\\'"`$#&;|<>()*?!\[\]])|\\"#,
    };
    let backslashes = Regex::new(pattern).expect("the pattern is valid");
    let marked = backslashes.replace_all(text, |found: &Captures| match found.get(1) {
        Some(escape) => escape.as_str().to_owned(),
        None => found[0].replace('\\', KEPT),
    });
    Some(shlex::split(&marked)?.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

impl Options {
    fn given(&self) -> Option<&Command> {
        self.backend.as_ref().or(self.rewrite.as_ref())
    }

    /// The words of the command that name a file, such as its script, the plugin, and the profile's file.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        let words = self.given().into_iter().flat_map(|given| &given.words).map(Path::new);
        let named = words.chain(self.plugin.as_deref());
        named.filter(|path| path.is_file()).chain(self.profile.file())
    }

    /// As it was typed.
    pub(super) fn command(&self) -> String {
        let library = self.plugin.iter().map(|library| library.display().to_string());
        let plugin = library.chain(self.plugin_option.iter().map(PluginOption::to_string));
        self.given().map_or_else(|| Vec::from_iter(plugin).join(" "), |given| given.text.clone())
    }

    pub(super) fn backend(&self) -> Backend {
        let command = |given: &Command| backend::Command {
            words: given.words.clone(),
            keep_alive: self.keep_alive,
        };
        let kind = match (&self.backend, &self.rewrite, &self.plugin) {
            (Some(given), ..) => Kind::Command(command(given)),
            (_, Some(given), _) => Kind::Rewrite(command(given)),
            (.., library) => {
                let library = library.as_ref().expect("one of the group is required");
                Kind::Plugin(backend::Command {
                    words: plugin::words(library, &self.plugin_option),
                    keep_alive: true,
                })
            }
        };
        Backend { kind, timeout: self.timeout, profile: self.profile.profile() }
    }
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let command = r#"C:\tools\b.exe "D:\My Files\new.py" ..\x \\host\share\y 'E:\' --to=.\z"#;
        let words = [
            r"C:\tools\b.exe",
            r"D:\My Files\new.py",
            r"..\x",
            r"\\host\share\y",
            r"E:\",
            r"--to=.\z",
        ];
        assert_eq!(split(command).unwrap(), words);
    }

    #[test]
    #[cfg(unix)]
    fn a_backslash_still_escapes_what_a_shell_would_act_on() {
        assert_eq!(split(r#"a\ b "\"c\" \$d" e\\f"#).unwrap(), ["a b", r#""c" $d"#, r"e\f"]);
    }
}
