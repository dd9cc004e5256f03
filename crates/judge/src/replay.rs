//! Running a function again, and naming the tensors that are judged.

use arrays::Entries;
use interpreter::{Executable, Feeds, Settings, Tensor, Value, Values};
use ir::OpId;
use ir::diagnostic::Finding;
use spec::rule;

/// Runs a function again on the entries that it took before, and returns the tensors that are judged.
pub fn replay(
    executable: &Executable,
    function: OpId,
    (arguments, infeed): (Values, &[Tensor]),
    settings: &Settings,
    notices: &mut Vec<Finding>,
) -> interpreter::Result<Vec<Tensor>> {
    let (mut infeed, mut outfeed) = (Entries::new(infeed.iter().cloned().map(Ok)), Vec::new());
    let feeds = Feeds { infeed: &mut infeed, outfeed: &mut outfeed };
    let results = executable.run(function, arguments, feeds, settings, notices)?;
    Ok(outputs_in_order(&results, outfeed))
}

/// The tensors that are judged: the results, then the outfeed.
pub fn outputs_in_order(results: &[Value], outfeed: Vec<Tensor>) -> Vec<Tensor> {
    results
        .iter()
        .flat_map(Value::leaves)
        .filter_map(Value::as_tensor)
        .cloned()
        .chain(outfeed)
        .collect()
}

/// What the tensor at `position` among them is called.
pub fn output_name(position: usize, results: usize) -> String {
    position
        .checked_sub(results)
        .map_or(format!("result_{position}"), |entry| format!("outfeed_{entry}"))
}

/// The notices of a sanitized run that may explain a mismatch.
pub fn open_behaviour(notices: Vec<Finding>) -> impl Iterator<Item = Finding> {
    let open = notices.into_iter().filter(|notice| notice.rule == rule::run::open_behaviour);
    open.map(|notice| {
        notice.help("the spec leaves this open, so a back end may rightly differ from here on")
    })
}
