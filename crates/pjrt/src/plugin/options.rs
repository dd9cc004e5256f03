//! What a framework chooses when it makes a client.

use interpreter::{Engine, Settings};
use ir::limits::MAX_PROCESSES;

use crate::abi::named::Setting;
use crate::{Result, Status};

pub(super) struct Options {
    pub(super) devices: usize,
    pub(super) settings: Settings,
    /// What the sanitizer finds goes to standard error, and does not fail the execution.
    pub(super) only_warns: bool,
}

impl Options {
    /// Any value may be given as text, which is all that an environment variable can hold.
    pub(super) fn new(given: impl IntoIterator<Item = (String, Setting)>) -> Result<Options> {
        let max_memory = interpreter::default_max_memory();
        let settings = Settings { max_memory, ..Settings::default() };
        let mut options = Options { devices: 1, settings, only_warns: false };
        for (name, value) in given {
            options.set(&name, &value.to_string())?;
        }
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let refusal = |expected: &str| {
            Status::invalid(format!("expected {expected} for the option `{name}`, found {value:?}"))
        };
        let count = || value.parse::<usize>().ok();
        match name {
            "devices" => {
                let count = count().filter(|count| (1..=MAX_PROCESSES).contains(count));
                self.devices = count.ok_or_else(|| refusal(&format!("1 to {MAX_PROCESSES}")))?;
            }
            "engine" => {
                self.settings.engine = match value {
                    "fast" => Engine::Fast,
                    "reference" => Engine::Reference,
                    _ => return Err(refusal("`fast` or `reference`")),
                };
            }
            "sanitize" => {
                (self.settings.sanitize, self.only_warns) = match &*value.to_lowercase() {
                    "true" | "1" => (true, false),
                    "warn" => (true, true),
                    "false" | "0" => (false, false),
                    _ => return Err(refusal("`true`, `warn` or `false`")),
                };
            }
            "threads" => self.settings.threads = count().ok_or_else(|| refusal("a number"))?,
            "max_memory" => {
                self.settings.max_memory =
                    Some(count().ok_or_else(|| refusal("a number of bytes"))?);
            }
            _ => {
                return Err(Status::invalid(format!(
                    "there is no option {name:?}, only `devices`, `engine`, `max_memory`, `sanitize` and `threads`"
                )));
            }
        }
        Ok(())
    }
}
