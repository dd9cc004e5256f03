//! The files that the command reads and writes, which must be kept apart.

use std::path::{Path, PathBuf};

use arrays::{AtomicFile, Container, FilePlan, Names};
use interpreter::Result;

use super::csv_index::INDEX;
use super::dump;
use super::inputs::{Inputs, for_process, is_shared, process_folder};
use super::job::Job;
use super::options::Options;

/// Decides before any job runs.
pub(super) fn check<'a>(
    options: &Options,
    jobs: impl Iterator<Item = &'a (Job<'a>, Vec<Inputs>)>,
) -> Result<()> {
    let mut plan = FilePlan::default();
    plan.reads("the program", options.file.as_deref().map(crate::cli::program_path));
    plan.reads("--profile", options.profile.file());
    plan.writes("--report", &options.report);
    let (mut processes, mut writes_probes) = (1, false);
    for (job, inputs) in jobs {
        processes = inputs.len();
        writes_probes |= options.probe_output_dir.is_some() && job.has_op("interpreter.probe");
        for (process, inputs) in each_process(processes).zip(inputs) {
            add_outputs(&mut plan, job, inputs, process)?;
        }
    }
    each_process(processes).for_each(|process| add_inputs(&mut plan, options, process));
    let probes = if writes_probes { FilePlan::writes_in } else { FilePlan::reads_in };
    for names in [Names::any_number("probe"), Names::One(INDEX)] {
        probes(&mut plan, "--probe-output-dir", &options.probe_output_dir, &names);
    }
    for names in [Names::any_number(dump::STEM), Names::One(INDEX)] {
        plan.writes_in("--dump-dir", &options.dump_dir, &names);
    }
    plan.check()
}

/// A process is `None` when it is the only one.
pub(super) fn each_process(count: usize) -> impl Iterator<Item = Option<usize>> + Clone {
    (0..count).map(move |process| (count > 1).then_some(process))
}

fn add_inputs(plan: &mut FilePlan, options: &Options, process: Option<usize>) {
    let files = |path: &PathBuf| Container::files_of(&for_process(path, process.unwrap_or(0)));
    plan.reads("--input", options.input.iter().flat_map(files));
    plan.reads("--infeed", options.infeed.iter().flat_map(files));
    for path in &options.expect {
        let folder = Some(process_folder(path, process)).filter(|folder| folder.is_dir());
        plan.reads_in("--expect", &folder, &Names::any_number("result_"));
        plan.reads_in("--expect", &folder, &Names::any_number("outfeed_"));
        plan.reads("--expect", files(path));
    }
}

fn add_outputs(
    plan: &mut FilePlan,
    job: &Job,
    inputs: &Inputs,
    process: Option<usize>,
) -> Result<()> {
    let outfeed = job.options.outfeed.as_deref().map(|file| outfeed_file(file, process));
    plan.writes("--outfeed", outfeed.transpose()?);
    let Some(folder) = &job.options.output_dir else { return Ok(()) };
    let made_up = inputs.made_up.iter().map(|&(at, _)| Names::Numbered("input_", at..at + 1));
    let results = Names::Numbered("result_", 0..job.result_count());
    let outfeed = job.has_op("stablehlo.outfeed").then(|| Names::any_number("outfeed_"));
    for names in made_up.chain([results]).chain(outfeed) {
        plan.writes_in("--output-dir", [process_folder(folder, process)], &names);
    }
    Ok(())
}

pub(super) fn outfeed_file(file: &Path, process: Option<usize>) -> Result<PathBuf> {
    if process.is_some() && is_shared(file) {
        let flaw = "each process needs its own; put `{process}` in the name";
        return Err(AtomicFile::failure(file, &flaw));
    }
    Ok(for_process(file, process.unwrap_or(0)))
}
