//! The child process behind `--plugin`: a back end like any other, which hands each case to a PJRT plugin.
//!
//! It sets no handler for signals or panics, so that a plugin's crash is seen as one.

use std::ffi::OsString;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use arrays::{Argument, Arguments, Queue};
use clap::Parser;
use conform::backend::{EXIT, READY, save_outputs};
use conform::oracle::{open_arrays, tensors};
use interpreter::Feeds;
use ir::diagnostic::Finding;
use pjrt::{Client, Code, Job, Setting, Status};
use program::{Program, Source};

use crate::cli::exit_code;
use crate::{Error, ErrorKind};

const SUBCOMMAND: &str = "plugin";
const AT_FAULT: u8 = 1;
const BAD_DATA: u8 = 2;
const UNSUPPORTED: u8 = 3;
const CRASHED: u8 = 4;

/// How this command was called.
static OWN_NAME: OnceLock<OsString> = OnceLock::new();

/// Runs a case on a PJRT plugin, as `--plugin` does.
#[derive(Parser)]
struct Options {
    library: PathBuf,
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_option)]
    plugin_option: Vec<PluginOption>,
    /// Take one case after another from standard input
    #[arg(long, conflicts_with_all = ["program", "output_dir"])]
    serve: bool,
    #[command(flatten)]
    request: Option<Request>,
}

#[derive(Parser)]
struct Request {
    program: PathBuf,
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,
    #[arg(long, value_name = "FILE")]
    infeed: Vec<PathBuf>,
    #[arg(long, value_name = "FOLDER")]
    output_dir: PathBuf,
}

#[derive(Clone)]
pub(super) struct PluginOption {
    key: String,
    value: String,
}

pub(super) fn parse_option(text: &str) -> Result<PluginOption, &'static str> {
    let (key, value) =
        text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected KEY=VALUE")?;
    Ok(PluginOption { key: key.to_owned(), value: value.to_owned() })
}

impl fmt::Display for PluginOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

impl PluginOption {
    /// Plugins insist on the type of a value. It is that of the value as JSON, and otherwise text.
    fn typed(&self) -> (String, Setting) {
        let text = &self.value;
        let setting = (serde_json::from_str(text).map(Setting::Bool))
            .or_else(|_| serde_json::from_str(text).map(Setting::Integer))
            .or_else(|_| serde_json::from_str(text).map(Setting::Float))
            .or_else(|_| serde_json::from_str(text).map(Setting::Integers))
            .or_else(|_| serde_json::from_str(text).map(Setting::Text));
        (self.key.clone(), setting.unwrap_or_else(|_| Setting::Text(text.clone())))
    }
}

/// The command that starts this back end.
pub(super) fn words(library: &Path, options: &[PluginOption]) -> Vec<String> {
    // Under Python's entry point the executable is Python, and the script is what we were called as.
    let executable = std::env::current_exe().ok();
    let executable =
        executable.filter(|path| path.file_stem().is_some_and(|it| it == "stablehlo-conform"));
    let own = executable.or_else(|| OWN_NAME.get().map(PathBuf::from)).unwrap_or_default();
    // The system would look for a bare name everywhere but here.
    let library = match library.exists() {
        true => std::path::absolute(library).unwrap_or(library.into()),
        false => library.into(),
    };
    let options = options.iter().map(|it| format!("--plugin-option={it}"));
    let start = [own.display().to_string(), SUBCOMMAND.to_owned(), library.display().to_string()];
    start.into_iter().chain(options).collect()
}

/// Does the back end's work and gives its exit code, if that is what the command line asks for.
pub(super) fn intercept(arguments: &[OsString]) -> Option<u8> {
    let (own_name, rest) = arguments.split_first()?;
    OWN_NAME.get_or_init(|| own_name.clone());
    (rest.first()? == SUBCOMMAND).then(|| conclude(start(Options::parse_from(rest))))
}

/// The exit code of a back end, and its last words.
struct Failure(u8, String);

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure(exit_code(Some(error.kind())), error.to_string())
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Failure {
        Failure(exit_code(ErrorKind::of(finding.kind)), finding.message.clone())
    }
}

impl Failure {
    /// Whatever keeps a plugin from compiling a valid program is something that it lacks, short of an internal error.
    fn in_compiling(status: Status) -> Failure {
        Failure(if status.code == Code::INTERNAL { CRASHED } else { UNSUPPORTED }, status.message)
    }

    fn in_running(status: Status) -> Failure {
        let code = match status.code {
            Code::UNIMPLEMENTED | Code::RESOURCE_EXHAUSTED => UNSUPPORTED,
            Code::INVALID_ARGUMENT => AT_FAULT,
            _ => CRASHED,
        };
        Failure(code, status.message)
    }
}

fn conclude(outcome: Result<(), Failure>) -> u8 {
    let Err(Failure(code, message)) = outcome else { return 0 };
    let _ = writeln!(std::io::stderr(), "{message}");
    code
}

fn start(options: Options) -> Result<(), Failure> {
    let settings: Vec<_> = options.plugin_option.iter().map(PluginOption::typed).collect();
    // SAFETY: the user has asked for this library to be run, and this process is there to be lost if it misbehaves.
    #[allow(unsafe_code)]
    let client = unsafe { Client::open(&options.library, &settings) }.map_err(|status| {
        Failure(BAD_DATA, format!("cannot use `{}`: {status}", options.library.display()))
    })?;
    if let Some(request) = &options.request {
        return answer(&client, request);
    }
    // Once nobody listens, standard input ends too.
    let say = |line: &str| drop(writeln!(std::io::stdout(), "{line}"));
    say(READY);
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let words: Vec<String> = serde_json::from_str(&line).unwrap_or_default();
        let request = Request::try_parse_from([SUBCOMMAND.to_owned()].into_iter().chain(words));
        let request = request.map_err(|error| Failure(BAD_DATA, error.to_string()));
        say(&format!("{EXIT}{}", conclude(request.and_then(|it| answer(&client, &it)))));
    }
    Ok(())
}

fn answer(client: &Client, request: &Request) -> Result<(), Failure> {
    let source = Source::open(&request.program)?;
    let program = match Program::parse(source.clone()) {
        // The question is then whether the plugin refuses it too.
        Err(error) if error.kind() == ErrorKind::Invalid => {
            let compiled =
                client.compile_code(source.bytecode().unwrap_or(source.text().as_bytes()));
            return compiled.map(drop).map_err(|status| Failure(AT_FAULT, status.message));
        }
        program => program?,
    };
    let entry = program.entry(None)?;
    let mut arguments = Arguments::of(program.verified(), entry);
    arguments
        .bind_in_order(open_arrays(&request.input)?.into_iter().map(Argument::Stored).collect())?;
    let arguments = tensors(&arguments.finish()?);
    let (mut infeed, mut outfeed) = (Queue::new(open_arrays(&request.infeed)?), Vec::new());

    let job = Job::new(&source, &program, entry).map_err(Failure::in_compiling)?;
    let compiled = client.compile(&job).map_err(Failure::in_compiling)?;
    let feeds = Feeds { infeed: &mut infeed, outfeed: &mut outfeed };
    let results = compiled.run(&job, &arguments, feeds).map_err(Failure::in_running)?;
    Ok(save_outputs(&results, &outfeed, &request.output_dir)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_the_type_that_json_gives_it() {
        let typed = |text| parse_option(text).unwrap().typed().1;
        assert_eq!(typed("a=true"), Setting::Bool(true));
        assert_eq!(typed("a=-4"), Setting::Integer(-4));
        assert_eq!(typed("a=0.5"), Setting::Float(0.5));
        assert_eq!(typed("a=[0, 2]"), Setting::Integers(vec![0, 2]));
        assert_eq!(typed(r#"a="4""#), Setting::Text("4".into()));
        assert_eq!(typed("a=b=c"), Setting::Text("b=c".into()));
        assert!(parse_option("a").is_err() && parse_option("=1").is_err());
    }
}
