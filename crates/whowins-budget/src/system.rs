//! What the machine and the process's own limits allow.

#![expect(clippy::disallowed_methods, reason = "the system states its limits in files")]

use std::fs::read_to_string;
use std::sync::OnceLock;

/// The default where the machine has plenty, or does not say.
const CEILING: u64 = 4 << 30;
/// Code, stacks and allocator arenas, which no reservation counts.
const OVERHEAD: u64 = 48 << 20;

pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Half of what is free, within the process's limits and the ceiling.
pub(crate) fn default_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| available().map_or(CEILING, |free| free / 2).min(CEILING).min(process_memory()))
}

/// Half of the tightest limit on this process: a growing list briefly needs its old and its new buffer.
pub(crate) fn process_memory() -> u64 {
    static BYTES: OnceLock<u64> = OnceLock::new();
    *BYTES.get_or_init(|| {
        let tightest = resource_limit().into_iter().chain(control_group()).min();
        tightest.map_or(u64::MAX, |limit| (limit.saturating_sub(OVERHEAD) / 2).max(limit / 8))
    })
}

fn available() -> Option<u64> {
    let text = read_to_string("/proc/meminfo").ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    line.split_whitespace().next()?.parse::<u64>().ok()?.checked_mul(1024)
}

/// The least limit from this process's control group up to the root, in either version of the interface.
fn control_group() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let own = groups.lines().find_map(|line| line.strip_prefix("0::")).unwrap_or("/");
    let unified =
        std::path::Path::new(own).ancestors().map(|dir| format!("/sys/fs/cgroup{}/memory.max", dir.display()));
    let files = unified.chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".to_owned()]);
    files.filter_map(|file| read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(unix)]
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(unix))]
fn resource_limit() -> Option<u64> {
    None
}
