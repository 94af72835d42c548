//! What Linux's `/proc` tells of processes. Any of them may vanish while it is read.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use super::MEGABYTE;

/// Beside the largest process, less than this is not worth the slow count of shared pages.
const SHARING_MATTERS: u64 = 16 * MEGABYTE;

pub(super) fn children(parent: Pid) -> Vec<Pid> {
    // The quick way is an option of the kernel's build.
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *LISTED { listed_children(parent) } else { searched_children(parent) }
}

fn listed_children(parent: Pid) -> Vec<Pid> {
    let mut children = Vec::new();
    for thread in numbered_entries(&format!("/proc/{parent}/task")) {
        let list = read(parent, &format!("task/{thread}/children"));
        children.extend(list.split_whitespace().filter_map(number));
    }
    children
}

fn searched_children(parent: Pid) -> Vec<Pid> {
    let is_child = |&process: &Pid| {
        field(&read(process, "status"), "PPid:") == Some(parent.as_raw_pid() as u64)
    };
    numbered_entries("/proc").filter(is_child).collect()
}

/// All that descends from `ancestor`, each process after its parent.
fn descendants(ancestor: Pid) -> Vec<Pid> {
    let mut processes = children(ancestor);
    let mut visited = 0;
    while let Some(&process) = processes.get(visited) {
        processes.extend(children(process));
        visited += 1;
    }
    // An orphan adopted during the walk is met twice.
    let mut seen = HashSet::new();
    processes.retain(|&process| seen.insert(process));
    processes
}

/// A figure of a process's memory. Once its first thread has exited, only the others show it.
fn bytes(process: Pid, file: &str, name: &str) -> Option<u64> {
    let of_thread = |thread| field(&read(process, &format!("task/{thread}/{file}")), name);
    let threads = || numbered_entries(&format!("/proc/{process}/task"));
    of_thread(process).or_else(|| threads().find_map(of_thread)).map(|kilobytes| kilobytes << 10)
}

/// The processor time of all that descends from `ancestor`, and the highest peak of one's memory.
pub(super) fn usage_below(ancestor: Pid) -> (Duration, u64) {
    let (mut ticks, mut peak_bytes) = (0, 0);
    // A parent is read before its children, so one that it reaps meanwhile does not count twice.
    for process in descendants(ancestor) {
        let stat = read(process, "stat");
        // After the name, field 2, come `utime`, `stime`, `cutime` and `cstime` as fields 14 to 17.
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
        ticks += times.filter_map(|time| time.parse::<u64>().ok()).sum::<u64>();
        peak_bytes = peak_bytes.max(bytes(process, "status", "VmHWM:").unwrap_or(0));
    }
    (Duration::from_millis(1000 * ticks / rustix::param::clock_ticks_per_second()), peak_bytes)
}

/// The resident memory of all that descends from `ancestor`, a page that they share counted once.
pub(super) fn resident_bytes_below(ancestor: Pid) -> u64 {
    let processes = descendants(ancestor);
    let resident = |process| bytes(process, "status", "VmRSS:").unwrap_or(0);
    let sizes: Vec<_> = processes.iter().map(|&process| resident(process)).collect();
    let (total, largest) = (sizes.iter().sum(), sizes.iter().copied().max().unwrap_or(0));
    if total - largest < SHARING_MATTERS {
        return total;
    }
    let share = |&process: &Pid| {
        bytes(process, "smaps_rollup", "Pss:").unwrap_or_else(|| resident(process))
    };
    largest.max(processes.iter().map(share).sum())
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| number(entry.file_name().to_str()?))
}

fn number(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn read(process: Pid, file: &str) -> String {
    // A process's name need not be UTF-8.
    String::from_utf8_lossy(&fs::read(format!("/proc/{process}/{file}")).unwrap_or_default()).into()
}

fn field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn both_ways_find_a_child() {
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let (parent, expected) = (rustix::process::getpid(), [Pid::from_child(&child)]);
        assert_eq!(searched_children(parent), expected);
        assert_eq!(children(parent), expected);
        child.wait().unwrap();
    }
}
