//! `--plugin` with what is no plugin. The Python package's tests run it on real ones.

use crate::backends::{CONFORM, binary};
use crate::support::{Scratch, run_in};

#[test]
fn a_plugin_that_cannot_be_used_is_a_wrong_call() {
    let scratch = Scratch::new();
    scratch.case("add", &binary("add"), "{}").write("notes.so", "no library");
    for (arguments, part) in [
        ("--plugin absent.so", "the plugin did not start: cannot use `absent.so`"),
        ("--plugin notes.so", "the plugin did not start"),
        ("--plugin notes.so --plugin-option devices", "KEY=VALUE"),
        ("--plugin notes.so --backend true", "cannot be used with"),
        ("--backend true --plugin-option a=1", "cannot be used with"),
        ("--plugin notes.so --json notes.so", "part of the back end"),
    ] {
        let arguments = Vec::from_iter(["run", "suite"].into_iter().chain(arguments.split(' ')));
        run_in(&scratch.path(""), CONFORM, &arguments).expect(2, &[part]);
    }
}
