//! What this machine has to build with.

use std::path::Path;

use sysinfo::System;

/// The memory that is free for a build, less a little for everything else. `None` if the system does not say.
pub(super) fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(in_container) / 20 * 19).filter(|&bytes| bytes > 0)
}

/// The room on the disk that holds `folder`, or would if it were made.
pub(super) fn free_disk(folder: &Path) -> Option<u64> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|folder| fs4::available_space(folder).ok())
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Has large blocks mapped on their own, so that they go back to the system when freed. Left to itself, glibc keeps
/// those of one tier in its heap while the next is solved, which takes the process past a tight `--memory`.
#[allow(unsafe_code)]
pub(super) fn release_freed_memory_promptly() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `mallopt` takes no pointer, and changes only where later blocks come from.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
    }
}
