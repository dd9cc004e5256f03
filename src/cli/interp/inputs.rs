//! What one process is given: its arguments, and the arrays of its infeed queue.

use std::path::{Path, PathBuf};

use arrays::{Argument, Arguments, Array, Container, ContainerKind};
use dialect::verify::VerifiedModule;
use interpreter::{Result, Tensor, Values};
use ir::OpId;
use ir::diagnostic::{Finding, Kind};
use spec::rule;

use super::options::Options;

pub(super) struct Inputs {
    pub(super) arguments: Values,
    pub(super) infeed: Vec<Array>,
    /// What `--random-inputs` made, by position.
    pub(super) made_up: Vec<(usize, Tensor)>,
    /// Names the weights among those.
    pub(super) warning: Option<Finding>,
}

impl Inputs {
    pub(super) fn load(
        module: &VerifiedModule,
        function: OpId,
        options: &Options,
        process: usize,
    ) -> Result<Inputs> {
        let mut arguments = Arguments::of(module, function);
        let mut in_order = options.args.as_deref().map(literals).transpose()?.unwrap_or_default();
        let mut weights = Vec::new();
        for path in options.input.iter() {
            let Container { kind, arrays } = Container::open(&for_process(path, process))?;
            match kind {
                ContainerKind::Weights => weights.extend(arrays),
                _ => in_order.extend(arrays.into_iter().map(|(_, array)| Argument::Stored(array))),
            }
        }
        if !weights.is_empty() {
            arguments.bind_by_name(&weights)?;
        }
        arguments.bind_in_order(in_order)?;
        let warning = arguments.missing_weights().map(|mut warning| {
            warning.kind = Kind::Notice;
            warning.message += "; `--random-inputs` makes up what is missing";
            warning
        });
        let made_up = options
            .random_inputs
            .map(|seed| arguments.make_up(seed.wrapping_add(process as u64)))
            .transpose()?;
        let help =
            "give each tensor with `--input FILE`, or make them up with `--random-inputs SEED`";
        let arguments = arguments.finish().map_err(|mut fault| {
            fault.help.get_or_insert_with(|| help.to_owned());
            fault
        })?;

        let mut infeed = Vec::new();
        for path in &options.infeed {
            infeed.extend(
                Container::open(&for_process(path, process))?
                    .arrays
                    .into_iter()
                    .map(|(_, array)| array),
            );
        }
        Ok(Inputs { arguments, infeed, made_up: made_up.unwrap_or_default(), warning })
    }
}

const PROCESS_PLACEHOLDER: &str = "{process}";

pub(super) fn is_shared(path: &Path) -> bool {
    !path.to_string_lossy().contains(PROCESS_PLACEHOLDER)
}

/// The folder of one process's output. `process` is `None` when it is the only one.
pub(super) fn process_folder(folder: &Path, process: Option<usize>) -> PathBuf {
    match process {
        Some(process) if is_shared(folder) => folder.join(format!("process_{process}")),
        _ => for_process(folder, process.unwrap_or(0)),
    }
}

pub(super) fn for_process(path: &Path, process: usize) -> PathBuf {
    path.to_str().map_or(path.to_owned(), |text| {
        text.replace(PROCESS_PLACEHOLDER, &process.to_string()).into()
    })
}

fn literals(text: &str) -> Result<Vec<Argument>> {
    let wrong = |why: &str| {
        Finding::bad_data(rule::data::arguments, format!("cannot use `--args`: {why}"))
            .help("write `[dense<1.0> : tensor<2xf32>, ...]`")
    };
    let list = dialect::text::parse_attribute(text, &mut ir::Module::default())
        .map_err(|fault| wrong(&fault.message))?;
    let argument = |(position, item): (usize, &ir::Attribute)| {
        let tensor = item.as_elements().and_then(|elements| Tensor::from_elements(elements));
        let tensor =
            tensor.ok_or_else(|| wrong(&format!("item {position} is not a dense literal")))?;
        Ok(Argument::Given(format!("--args[{position}]"), tensor))
    };
    list.as_array()
        .unwrap_or(std::slice::from_ref(&list))
        .iter()
        .enumerate()
        .map(argument)
        .collect()
}
