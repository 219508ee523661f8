//! The limit on memory that a container, a systemd unit or a Slurm job sets. Only Linux has these.

use std::fs;
use std::path::Path;

/// The lowest limit of the control groups that `membership` lists, and of all groups above them.
/// That is the text of `/proc/self/cgroup`, with lines such as `0::/slurm/job_7/step_0`.
fn of_control_groups(root: &Path, membership: &str) -> Option<u64> {
    let mut limits = Vec::new();
    for line in membership.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (home, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => continue,
        };
        for folder in Path::new(group.trim_start_matches('/')).ancestors() {
            // A group without a limit says `max`, and a container sees only some of the groups.
            let text = fs::read_to_string(home.join(folder).join(file)).unwrap_or_default();
            limits.extend(text.trim().parse::<u64>().ok());
        }
    }
    limits.into_iter().min()
}

/// Some clusters use no control groups, and kill a job that takes more than it asked for.
fn of_slurm(variable: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let cpus = variable("SLURM_CPUS_ON_NODE").unwrap_or(1);
    let for_all_cpus = variable("SLURM_MEM_PER_CPU").map(|each| each.saturating_mul(cpus));
    let mebibytes = variable("SLURM_MEM_PER_NODE").or(for_all_cpus)?;
    // 0 asks for all that the node has.
    (mebibytes > 0).then(|| mebibytes.saturating_mul(1 << 20))
}

/// In bytes.
pub fn limit() -> Option<u64> {
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let of_groups = of_control_groups(Path::new("/sys/fs/cgroup"), &membership);
    let asked_for = of_slurm(|name| std::env::var(name).ok()?.parse().ok());
    of_groups.into_iter().chain(asked_for).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_above_our_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("slurm/job_7/memory.max", "2000\n"),
            ("slurm/job_7/step_0/memory.max", "max\n"),
            ("slurm/job_8/memory.max", "5\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limit = |membership| of_control_groups(root.path(), membership);
        assert_eq!(limit("0::/slurm/job_7/step_0\n"), Some(2000));
        assert_eq!(limit("3:cpu:/x\n4:memory:/docker/unseen\n"), Some(900));
        assert_eq!(limit("0::/elsewhere\n"), None);
    }

    #[test]
    fn slurm_gives_memory_for_the_node_or_for_each_cpu() {
        let limit = |set: &[(&str, u64)]| {
            of_slurm(|name| set.iter().find(|(key, _)| *key == name).map(|&(_, value)| value))
        };
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", 3)]), Some(3 << 20));
        assert_eq!(limit(&[("SLURM_MEM_PER_CPU", 3), ("SLURM_CPUS_ON_NODE", 4)]), Some(12 << 20));
        assert_eq!(limit(&[("SLURM_MEM_PER_NODE", 0)]), None);
    }
}
