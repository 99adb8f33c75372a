//! How much memory, and how many threads, the system lets this process have.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// The address space that a thread takes: its stack, and the arena that glibc reserves for it.
const THREAD_BYTES: u64 = 66 << 20;

/// The least that the machine, the process's cgroups and `ulimit -v` allow.
pub fn memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroup = cgroup_memory(&groups, Path::new("/sys/fs/cgroup"));
    [machine, cgroup, address_space()].into_iter().flatten().min()
}

/// As many threads as fit in a quarter of `ulimit -v`. More threads could start, but would leave no
/// room for allocations that abort the process if they fail.
pub fn max_threads() -> usize {
    let threads = address_space().map_or(u64::MAX, |bytes| bytes / 4 / THREAD_BYTES);
    usize::try_from(threads).unwrap_or(usize::MAX).max(1)
}

/// The tightest limit of the `groups` and their ancestors. In a container, only some of their
/// folders exist.
fn cgroup_memory(groups: &str, mount: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (root, files) = match controllers {
            "" => (mount.to_owned(), &["memory.max", "memory.high"][..]),
            "memory" => (mount.join("memory"), &["memory.limit_in_bytes"][..]),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let texts =
                files.iter().flat_map(|file| fs::read_to_string(root.join(group).join(file)));
            limits.extend(texts.flat_map(|text| text.trim().parse::<u64>()));
        }
    }
    limits.into_iter().min()
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok()
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_on_the_way_to_the_root_counts() {
        let mount = tempfile::tempdir().unwrap();
        let files = [
            ("memory.max", "900\n"),
            ("slurm/job/memory.max", "500\n"),
            ("slurm/job/step/memory.max", "max\n"),
            ("slurm/other/memory.high", "100\n"),
            ("memory/job/memory.limit_in_bytes", "300\n"),
        ];
        for (name, limit) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let cases = [
            ("0::/slurm/job/step\n", Some(500)),
            ("0::/slurm/other\n", Some(100)),
            ("0::/outside/the/container\n", Some(900)),
            ("5:cpu:/slurm/other\n4:memory:/job/task\n0::/\n", Some(300)),
            ("", None),
        ];
        for (groups, limit) in cases {
            assert_eq!(cgroup_memory(groups, mount.path()), limit, "{groups:?}");
        }
    }
}
