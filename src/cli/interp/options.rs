//! The command line of `stablehlo-interp`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use clap_complete::Shell;
use regex_lite::Regex;

use crate::cli::format::Format;
use crate::cli::input_files::InputFiles;
use crate::cli::profile::ProfileFlag;

/// Verifies a StableHLO program, runs it, and prints its results.
#[derive(Parser)]
#[command(
    name = "stablehlo-interp",
    version,
    after_help = "Exit codes: 0 ran, 1 invalid or a failed check, 2 a wrong call or unusable data, 3 cannot judge."
)]
pub(super) struct Options {
    /// MLIR text, a portable artifact, or JAX's serialized export; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present_any = ["completions", "input"])]
    pub(super) file: Option<PathBuf>,
    /// The function to run [default: @main, or the only function]
    #[arg(long, value_name = "NAME")]
    pub(super) entry: Option<String>,
    /// Run each part between `// -----` lines on its own
    #[arg(long)]
    pub(super) split_input_file: bool,
    /// How to show diagnostics; on stdout they take the place of the printed results
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub(super) completions: Option<Shell>,

    #[command(flatten)]
    pub(super) input: InputFiles,
    /// The arguments as literals: '[dense<1.0> : tensor<2xf32>]'
    #[arg(long, value_name = "LITERALS", conflicts_with = "input", help_heading = "Inputs")]
    pub(super) args: Option<String>,
    /// Make up the arguments not given, and save them in --output-dir
    #[arg(long, value_name = "SEED", help_heading = "Inputs")]
    pub(super) random_inputs: Option<u64>,
    /// The next entries of the infeed queue
    #[arg(long, value_name = "FILE", help_heading = "Inputs")]
    pub(super) infeed: Vec<PathBuf>,

    /// Write result_N.npy and outfeed_N.npy here
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    pub(super) output_dir: Option<PathBuf>,
    /// Write the whole outfeed to one file that --infeed reads
    #[arg(long, value_name = "FILE", help_heading = "Outputs")]
    pub(super) outfeed: Option<PathBuf>,
    /// Where interpreter.probe writes, and check.expect_serialized_eq reads
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    pub(super) probe_output_dir: Option<PathBuf>,
    /// Save what each op gives here, with an index of op, line, source location and trip
    #[arg(long, value_name = "DIR", help_heading = "Outputs")]
    pub(super) dump_dir: Option<PathBuf>,
    /// Save only ops whose name or source location matches [default: all but constants]
    #[arg(long, value_name = "REGEX", requires = "dump_dir", help_heading = "Outputs")]
    pub(super) dump: Vec<Regex>,

    /// Compare with these files, in the order of the results, or with a folder laid out like --output-dir
    #[arg(long, value_name = "PATH", help_heading = "Judging")]
    pub(super) expect: Vec<PathBuf>,
    /// The absolute tolerance [default: derived, unless --rtol or --ulp is given]
    #[arg(long, value_name = "X", value_parser = parse_tolerance, requires = "expect", help_heading = "Judging")]
    pub(super) atol: Option<f64>,
    /// The tolerance as a share of the program's value, added to --atol
    #[arg(long, value_name = "X", value_parser = parse_tolerance, requires = "expect", help_heading = "Judging")]
    pub(super) rtol: Option<f64>,
    /// Also accept a float that is at most N representable values away
    #[arg(long, value_name = "N", requires = "expect", help_heading = "Judging")]
    pub(super) ulp: Option<u64>,
    /// The least correlation of each float tensor with ours
    #[arg(long, value_name = "X", value_parser = parse_correlation, requires = "expect", help_heading = "Judging")]
    pub(super) pcc: Option<f64>,
    #[command(flatten)]
    pub(super) profile: ProfileFlag,
    /// Write the comparison here as JSON, on a pass too
    #[arg(
        long,
        value_name = "FILE",
        requires = "expect",
        conflicts_with = "split_input_file",
        help_heading = "Judging"
    )]
    pub(super) report: Option<PathBuf>,
    /// Report each op at which the run met behaviour that the spec leaves open
    #[arg(long, help_heading = "Judging")]
    pub(super) sanitize: bool,

    /// Both engines give the same bits
    #[arg(long, value_enum, default_value_t, help_heading = "Running")]
    pub(super) engine: Engine,
    /// [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub(super) threads: Option<NonZeroUsize>,
    /// Run as N replicas; `{process}` in a file's name stands for each process's number
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Running")]
    pub(super) replicas: NonZeroUsize,
    /// Run each replica as M partitions
    #[arg(long, value_name = "M", default_value = "1", help_heading = "Running")]
    pub(super) partitions: NonZeroUsize,
    /// Run N times, and report the time of a run
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub(super) repeat: Option<NonZeroUsize>,
    /// Report the time by op, and the peak of each memory pool
    #[arg(long, help_heading = "Running")]
    pub(super) stats: bool,
    /// Such as 512M or 2G [default: most of what the machine or cgroup allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Running")]
    pub(super) max_memory: Option<usize>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Running")]
    pub(super) timeout: Option<Duration>,
}

impl Options {
    /// A format on stdout takes the place of the printed values.
    pub(super) fn shows_values(&self) -> bool {
        matches!(self.format, Format::Human | Format::Short)
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Engine {
    #[default]
    Fast,
    Reference,
}

fn parse_tolerance(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0)
        .ok_or("expected a number that is not negative".to_owned())
}

fn parse_correlation(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1".to_owned())
}

pub(in crate::cli) fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|prefix| unit.trim_end_matches(['I', 'B']) == *prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * (1_u64 << (10 * power)) as f64) as usize)
        }
        _ => Err("expected a size such as 512M or 2G".to_owned()),
    }
}

pub(in crate::cli) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a positive number of seconds".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(
            ["512M", "1.5GiB", "64kb", "100"].map(parse_size),
            [512 << 20, 3 << 29, 64 << 10, 100].map(Ok)
        );
        assert!(["", "M", "-1G", "3 parsecs"].iter().all(|text| parse_size(text).is_err()));
    }
}
