//! The flag `--profile`, which every command that judges takes.

use std::path::Path;

use clap::Args;
use judge::Profile;
use program::printable;

#[derive(Args)]
#[group(skip)]
pub(super) struct ProfileFlag {
    /// What the back end may do: ieee, tf32, bf16 or narrow-sums, joined by commas; or a TOML file
    #[arg(long, value_name = "P", value_parser = parse, help_heading = "Judging")]
    profile: Option<(String, Profile)>,
}

fn parse(text: &str) -> Result<(String, Profile), String> {
    Profile::parse(text).map(|profile| (text.to_owned(), profile)).map_err(|flaw| {
        let help = flaw.help.as_ref().map_or(String::new(), |help| format!("; {help}"));
        printable(&format!("{}{help}", flaw.message)).to_string()
    })
}

impl ProfileFlag {
    pub(super) fn profile(&self) -> Option<Profile> {
        self.profile.as_ref().map(|(_, profile)| profile.clone())
    }

    /// As it was typed.
    pub(super) fn text(&self) -> Option<&str> {
        self.profile.as_ref().map(|(text, _)| text.as_str())
    }

    pub(super) fn file(&self) -> Option<&Path> {
        Profile::file(self.text()?)
    }
}
