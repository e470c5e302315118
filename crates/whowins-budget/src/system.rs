//! What the machine and the process's own limits allow.

#![expect(clippy::disallowed_methods, reason = "the system states its limits in files")]

use std::fs::read_to_string;
use std::path::{Path, PathBuf};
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
        let tightest = resource_limit().into_iter().chain(control_group(|file| read_to_string(file).ok())).min();
        tightest.map_or(u64::MAX, |limit| (limit.saturating_sub(OVERHEAD) / 2).max(limit / 8))
    })
}

#[cfg(not(windows))]
fn available() -> Option<u64> {
    let text = read_to_string("/proc/meminfo").ok()?;
    let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    line.split_whitespace().next()?.parse::<u64>().ok()?.checked_mul(1024)
}

#[cfg(windows)]
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

/// One version of the interface to control groups.
struct Interface {
    /// The controller that limits memory; version 2 names none.
    controller: &'static str,
    file_system: &'static str,
    usual_mount: &'static str,
    limit_file: &'static str,
}

const INTERFACES: [Interface; 2] = [
    Interface {
        controller: "memory",
        file_system: "cgroup",
        usual_mount: "/sys/fs/cgroup/memory",
        limit_file: "memory.limit_in_bytes",
    },
    Interface { controller: "", file_system: "cgroup2", usual_mount: "/sys/fs/cgroup", limit_file: "memory.max" },
];

/// The least limit from this process's control group up to the root. `read` gives the text of a file.
fn control_group(read: impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let groups = read(Path::new("/proc/self/cgroup"))?;
    let mounts = read(Path::new("/proc/self/mountinfo")).unwrap_or_default();
    let files = INTERFACES.iter().flat_map(|interface| interface.limit_files(&groups, &mounts));
    files.filter_map(|file| read(&file)?.trim().parse().ok()).min()
}

impl Interface {
    fn limit_files(&self, groups: &str, mounts: &str) -> Vec<PathBuf> {
        let own = Path::new(groups.lines().find_map(|line| self.group_in(line)).unwrap_or("/"));
        // A container sees its own group as the root of the mount.
        let (root, mount) = mounts.lines().find_map(|line| self.mount_in(line)).unwrap_or(("/", self.usual_mount));
        let below_root = own.strip_prefix(root).unwrap_or(Path::new(""));
        below_root.ancestors().map(|group| Path::new(mount).join(group).join(self.limit_file)).collect()
    }

    fn is_among(&self, controllers: &str) -> bool {
        controllers.split(',').any(|controller| controller == self.controller)
    }

    /// The path in a line like `4:memory:/jobs/7`, if the line is for this interface.
    fn group_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let (_, rest) = line.split_once(':')?;
        let (controllers, path) = rest.split_once(':')?;
        self.is_among(controllers).then_some(path)
    }

    /// The group and the folder in a line like `35 25 0:30 /jobs /sys/fs/cgroup/memory rw - cgroup none rw,memory`.
    fn mount_in<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let words: Vec<&str> = line.split(' ').collect();
        let [_, _, _, root, mount, .., file_system, _, options] = words[..] else { return None };
        let is_ours = file_system == self.file_system && (self.controller.is_empty() || self.is_among(options));
        is_ours.then_some((root, mount))
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(files: &[(&str, &str)]) -> Option<u64> {
        control_group(|path| files.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| (*text).to_owned()))
    }

    #[test]
    fn the_tightest_of_nested_groups_counts_in_both_versions() {
        let first = [
            ("/proc/self/cgroup", "5:cpu,cpuacct:/other\n4:blkio,memory:/jobs/7/step\n0::/\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("/sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
            ("/sys/fs/cgroup/memory/jobs/7/memory.limit_in_bytes", "500\n"),
            ("/sys/fs/cgroup/memory/jobs/7/step/memory.limit_in_bytes", "800\n"),
        ];
        assert_eq!(limit(&first), Some(500));
        let second = [
            ("/proc/self/cgroup", "0::/a/b\n"),
            ("/sys/fs/cgroup/a/memory.max", "700\n"),
            ("/sys/fs/cgroup/a/b/memory.max", "max\n"),
        ];
        assert_eq!(limit(&second), Some(700));
        assert_eq!(limit(&second[..1]), None);
    }

    #[test]
    fn a_group_within_a_container_is_found_below_the_mount() {
        let files = [
            ("/proc/self/cgroup", "4:memory:/box/1/job\n"),
            ("/proc/self/mountinfo", "35 25 0:30 /box/1 /groups/memory rw shared:9 - cgroup none rw,memory\n"),
            ("/groups/memory/memory.limit_in_bytes", "900\n"),
            ("/groups/memory/job/memory.limit_in_bytes", "300\n"),
        ];
        assert_eq!(limit(&files), Some(300));
    }
}
