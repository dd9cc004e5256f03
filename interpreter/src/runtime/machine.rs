//! How much memory a run may use when nobody says.

use std::fs;
use std::path::Path;

use once_cell::race::OnceBox;

/// Most of what the machine and the process's control groups allow. `None` where that cannot be read.
pub fn default_max_memory() -> Option<usize> {
    static LIMIT: OnceBox<Option<usize>> = OnceBox::new();
    *LIMIT.get_or_init(|| {
        let least = physical_memory().into_iter().chain(group_limits()).min();
        Box::new(least.map(|bytes| bytes / 10 * 9))
    })
}

fn physical_memory() -> Option<usize> {
    let report = fs::read_to_string("/proc/meminfo").ok()?;
    report
        .strip_prefix("MemTotal:")?
        .split_whitespace()
        .next()?
        .parse::<usize>()
        .ok()?
        .checked_mul(1024)
}

/// A limit on any enclosing group binds too.
fn group_limits() -> Vec<usize> {
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let groups =
        membership.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => Some(("/sys/fs/cgroup", group, "memory.max")),
            [_, "memory", group] => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
            _ => None,
        });
    let files = groups.flat_map(|(root, group, file)| {
        Path::new(group.trim_start_matches('/'))
            .ancestors()
            .map(move |group| Path::new(root).join(group).join(file))
    });
    files.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).collect()
}
