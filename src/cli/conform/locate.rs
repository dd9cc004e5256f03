//! `stablehlo-conform locate`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use arrays::{Arguments, AtomicFile, Container, FilePlan, Queue};
use clap::Args;
use conform::backend::Worker;
use conform::locate::{Command, Inquiry, Located, locate};
use conform::oracle::{Recorder, open_arrays};
use conform::suite::Case;
use conform::verdict::{expected, tolerance};
use indicatif::ProgressBar;
use interpreter::{Feeds, Settings};
use ir::OpId;
use judge::{Baseline, Criteria, tensors_of};
use program::{Program, printable};

use super::{backend, folder};
use crate::Error;
use crate::cli::console::Console;
use crate::cli::input_files::{self, InputFiles};
use crate::cli::interp::parse_size;
use crate::cli::{memory, program_path, read_program};

/// Judges each op of a program on the back end's own operands, and names those that are wrong
#[derive(Args)]
pub(super) struct Options {
    /// A program, or the folder of a case
    #[arg(value_name = "PROGRAM", required_unless_present = "input")]
    program: Option<PathBuf>,
    /// The function to run [default: @main, or the only function]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    #[command(flatten)]
    backend: backend::Options,
    /// Such as 512M or 2G; values are taken in batches that fit [default: most of what the machine or cgroup allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = None)]
    max_memory: Option<usize>,
    #[command(flatten)]
    input: InputFiles,
    /// The next entries of the infeed queue
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    infeed: Vec<PathBuf>,
    /// Make up the arguments not given
    #[arg(long, value_name = "SEED", help_heading = "Inputs")]
    random_inputs: Option<u64>,
    /// Write the ops that are wrong as JSON
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write one page with each op's error along the program
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    html: Option<PathBuf>,
    /// A new or empty folder for the case of the first wrong op [default: the program's name and `.located`]
    #[arg(long, value_name = "DIR", help_heading = "Reports")]
    output_dir: Option<PathBuf>,
}

pub(super) fn run(options: &mut Options, console: &mut Console) {
    options.max_memory = options.max_memory.or_else(interpreter::default_max_memory);
    options.max_memory.into_iter().for_each(memory::limit_to);
    let path = options.program.take().map_or_else(|| options.input.take_program(), Ok);
    if let Err(error) = path.and_then(|path| options.locate(&path, console)) {
        console.report(error.diagnostics());
    }
}

impl Options {
    fn locate(&self, path: &Path, console: &mut Console) -> Result<(), Error> {
        let about_path = |finding| Error::about(path.display().to_string(), finding);
        let case = path.is_dir().then(|| Case::read(path)).transpose().map_err(about_path)?;
        self.check_files(path, case.as_ref()).map_err(about_path)?;
        let program =
            Program::parse(read_program(case.as_ref().map_or(path, |case| &case.program))?)?;
        let entry = program.entry(self.entry.as_deref())?;
        let settings = Settings { max_memory: self.max_memory, ..Settings::default() };
        program.check_runnable(entry, &settings)?;

        let spinner = ProgressBar::new_spinner().with_message("running the program ourselves");
        spinner.enable_steady_tick(Duration::from_millis(200));
        let backend = self.backend.backend();
        let criteria = Criteria {
            tolerance: case.as_ref().and_then(|case| tolerance(&case.description)),
            profile: backend.profile.clone(),
            ..Criteria::default()
        };
        let located =
            self.baseline(&program, entry, case.as_ref(), &settings).and_then(|baseline| {
                let inquiry = Inquiry {
                    program: &program,
                    baseline: &baseline,
                    settings: &settings,
                    criteria: &criteria,
                    progress: &|doing| spinner.set_message(doing.to_owned()),
                };
                locate(&inquiry, &mut Command::new(&mut Worker::new(&backend)))
            });
        spinner.finish_and_clear();
        located
            .and_then(|located| self.publish(&located, path, console))
            .map_err(|it| program.error(it))
    }

    /// A wrong path is found before the work, not after it.
    fn check_files(&self, path: &Path, case: Option<&Case>) -> conform::Result<()> {
        let mut plan = FilePlan::default();
        plan.reads("the program", case.is_none().then(|| program_path(path)));
        plan.reads("part of the case", case.iter().flat_map(|case| case.files()));
        plan.reads("--input", self.input.iter().flat_map(|path| Container::files_of(path)));
        plan.reads("--infeed", self.infeed.iter().flat_map(|path| Container::files_of(path)));
        plan.reads("part of the back end", self.backend.files());
        plan.writes("--json", &self.json);
        plan.writes("--html", &self.html);
        plan.check()?;
        self.output_dir.as_deref().map_or(Ok(()), folder::check_new_or_empty)
    }

    fn baseline(
        &self,
        program: &Program,
        function: OpId,
        case: Option<&Case>,
        settings: &Settings,
    ) -> conform::Result<Baseline> {
        // Inputs that are named take the place of the case's, whose results then say nothing.
        let stored =
            case.filter(|_| self.input.is_empty() && self.infeed.is_empty()).map(|it| &it.arrays);
        let (inputs, infeed) =
            stored.map_or((&self.input[..], &self.infeed), |it| (&it.inputs, &it.infeed));
        let mut arguments = Arguments::of(program.verified(), function);
        input_files::bind(inputs, &mut arguments)?;
        self.random_inputs.map(|seed| arguments.make_up(seed)).transpose()?;
        let arguments = arguments.finish()?;

        let (mut queue, mut outfeed) = (Queue::new(open_arrays(infeed)?), Vec::new());
        let (mut infeed, start) =
            (Recorder { infeed: &mut queue, taken: Vec::new() }, Instant::now());
        let feeds = Feeds { infeed: &mut infeed, outfeed: &mut outfeed };
        let results = program.executable().run(
            function,
            arguments.clone(),
            feeds,
            settings,
            &mut Vec::new(),
        )?;
        let (mut results, time) = (tensors_of(&results), start.elapsed());
        if let Some(stored) = stored {
            results = expected("result", &stored.results, &results)?;
            outfeed = expected("outfeed", &stored.outfeed, &outfeed)?;
        }
        let (infeed, count) = (infeed.taken, results.len());
        Ok(Baseline {
            function,
            arguments,
            infeed,
            expected: [results, outfeed].concat(),
            results: count,
            time,
        })
    }

    fn publish(
        &self,
        located: &Located,
        path: &Path,
        console: &mut Console,
    ) -> conform::Result<()> {
        console.report(&located.diagnostics());
        console.flush();
        console.print(&format!("{located}\n"));
        console.flush();
        // The case comes first, since a report may be asked for inside its folder.
        if let Some(case) = &located.case {
            let folder = self.output_dir.clone().unwrap_or_else(|| folder::unused(path, "located"));
            case.write(&folder)?;
            console
                .say(&printable(&format!("wrote a case that shows it to `{}`", folder.display())));
        }
        let reports: [(_, &dyn Fn() -> String); 2] =
            [(&self.json, &|| located.to_json()), (&self.html, &|| located.to_html())];
        for (path, text) in reports {
            let write = |path| AtomicFile::write(path, |file| file.write_all(text().as_bytes()));
            path.as_deref().map(write).transpose()?;
        }
        Ok(())
    }
}
