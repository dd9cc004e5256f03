//! The flags that name a back end.

use std::time::Duration;

use clap::Args;

use crate::cli::interp::parse_seconds;
use conform::backend::Backend;

#[derive(Args)]
#[group(skip)]
pub(super) struct Options {
    /// A command that takes `PROGRAM --input F... --infeed F... --output-dir D`; quotes group words, no shell runs
    #[arg(long, value_name = "CMD", value_parser = parse_command)]
    backend: Command,
    /// Start the back end once, with `--serve`, and send it the cases line by line
    #[arg(long)]
    keep_alive: bool,
    /// The back end's time limit for each case
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    timeout: Duration,
}

#[derive(Clone)]
struct Command {
    text: String,
    words: Vec<String>,
}

fn parse_command(text: &str) -> Result<Command, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    if words.is_empty() {
        return Err("the command is empty");
    }
    Ok(Command { text: text.to_owned(), words })
}

impl Options {
    /// As it was typed.
    pub(super) fn command(&self) -> &str {
        &self.backend.text
    }

    pub(super) fn backend(&self) -> Backend {
        let words = self.backend.words.clone();
        Backend { words, keep_alive: self.keep_alive, timeout: self.timeout }
    }
}
