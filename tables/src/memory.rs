//! Whether tables fit in memory.

/// Tables that do not fit in this machine's memory.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tables need {:.2} GB of memory, and only {:.2} GB is free", *needed as f64 / 1e9, *free as f64 / 1e9)]
pub struct MemoryError {
    needed: u64,
    free: u64,
}

impl MemoryError {
    /// The allocator would not give this many bytes.
    pub fn refused(needed: u64) -> MemoryError {
        MemoryError { needed, free: free_memory().unwrap_or(0).min(needed / 2) }
    }
}

/// Checks that this many bytes are free. The system would grant more, and kill the process later.
pub fn ensure_memory(needed: u64) -> Result<(), MemoryError> {
    match free_memory() {
        Some(free) if free < needed => Err(MemoryError { needed, free }),
        _ => Ok(()),
    }
}

/// The bytes that this process may still take, where the system says. On Linux that is within the
/// tightest limit of its control group and those above it, as Slurm and containers set them.
#[cfg(not(target_family = "wasm"))]
pub fn free_memory() -> Option<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let processes = ProcessesToUpdate::Some(&[own]);
    let _ = system.refresh_processes_specifics(processes, false, ProcessRefreshKind::nothing());
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let limits = system.process(own).and_then(sysinfo::Process::cgroup_limits);
    available.into_iter().chain(limits.as_ref().map(left_under)).min()
}

/// The group's own `free_memory` counts cached files as used, though the kernel gives those back.
#[cfg(not(target_family = "wasm"))]
fn left_under(limits: &sysinfo::CGroupLimits) -> u64 {
    limits.total_memory.saturating_sub(limits.rss)
}

/// A browser does not say.
#[cfg(target_family = "wasm")]
pub fn free_memory() -> Option<u64> {
    None
}

#[test]
fn a_group_has_its_limit_less_what_its_processes_hold() {
    let group =
        |rss| sysinfo::CGroupLimits { total_memory: 1000, free_memory: 0, free_swap: 0, rss };
    assert_eq!([0, 300, 1200].map(|rss| left_under(&group(rss))), [1000, 700, 0]);
}
