//! What Linux's `/proc` tells of processes. Any of them may vanish while it is read.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use libc::pid_t;

use super::MEGABYTE;

/// Beside the largest process, less than this is not worth the slow count of shared pages.
const SHARING_MATTERS: u64 = 16 * MEGABYTE;

pub(super) fn children(parent: pid_t) -> Vec<pid_t> {
    // The quick way is an option of the kernel's build.
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *LISTED { listed_children(parent) } else { searched_children(parent) }
}

fn listed_children(parent: pid_t) -> Vec<pid_t> {
    let mut children = Vec::new();
    for thread in numbered_entries(&format!("/proc/{parent}/task")) {
        let list = read(parent, &format!("task/{thread}/children"));
        children.extend(list.split_whitespace().filter_map(|child| child.parse::<pid_t>().ok()));
    }
    children
}

fn searched_children(parent: pid_t) -> Vec<pid_t> {
    let is_child =
        |&process: &pid_t| field(&read(process, "status"), "PPid:") == Some(parent as u64);
    numbered_entries("/proc").filter(is_child).collect()
}

/// The resident memory of all that descends from `ancestor`, a page that they share counted once.
pub(super) fn resident_bytes_below(ancestor: pid_t) -> u64 {
    let mut processes = children(ancestor);
    let mut visited = 0;
    while let Some(&process) = processes.get(visited) {
        processes.extend(children(process));
        visited += 1;
    }
    // An orphan adopted during the walk is met twice.
    processes.sort_unstable();
    processes.dedup();

    let bytes = |process, file, name| field(&read(process, file), name).map(|kb| kb << 10);
    let resident = |process| bytes(process, "status", "VmRSS:").unwrap_or(0);
    let sizes: Vec<_> = processes.iter().map(|&process| resident(process)).collect();
    let (total, largest) = (sizes.iter().sum(), sizes.iter().copied().max().unwrap_or(0));
    if total - largest < SHARING_MATTERS {
        return total;
    }
    let share = |&process: &pid_t| {
        bytes(process, "smaps_rollup", "Pss:").unwrap_or_else(|| resident(process))
    };
    largest.max(processes.iter().map(share).sum())
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = pid_t> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn read(process: pid_t, file: &str) -> String {
    // A process's name need not be UTF-8.
    String::from_utf8_lossy(&fs::read(format!("/proc/{process}/{file}")).unwrap_or_default()).into()
}

fn field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::process::{self, Command, Stdio};

    use super::*;

    #[test]
    fn both_ways_find_a_child() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let (parent, expected) = (process::id() as pid_t, [child.id() as pid_t]);
        assert_eq!(searched_children(parent), expected);
        assert_eq!(children(parent), expected);
        child.wait().unwrap();
    }
}
