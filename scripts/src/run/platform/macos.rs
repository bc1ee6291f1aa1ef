//! Measuring a process on macOS, through `libproc`.

use std::mem;
use std::process::Command;
use std::time::Duration;

use libc::{c_int, pid_t};

use super::Usage;

/// Nanoseconds per tick of the kernel's clock, as a fraction. It is not 1 on Apple silicon.
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    safe fn mach_timebase_info(timebase: &mut Timebase) -> c_int;
}

/// Nothing to prepare: a process's figures start afresh when it executes a program.
pub fn prepare_to_measure(_command: &mut Command) {}

/// Wakes a process that stopped itself.
pub fn resume(
    pid: pid_t,
    _event: &libc::siginfo_t,
    _is_first: bool,
    _last_look: impl FnOnce() -> Usage,
) {
    // SAFETY: no pointers are passed, and the id is not reused before the process is reaped.
    unsafe { libc::kill(pid, libc::SIGCONT) };
}

fn task_info(pid: pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: `proc_taskinfo` is plain data, and the call writes at most `size` bytes to it.
    unsafe {
        let mut info: libc::proc_taskinfo = mem::zeroed();
        let buffer = (&raw mut info).cast();
        (libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, buffer, size) == size).then_some(info)
    }
}

/// What a live process has used.
pub fn sample(pid: pid_t) -> Option<Usage> {
    let info = task_info(pid)?;
    let mut timebase = Timebase {
        numerator: 1,
        denominator: 1,
    };
    mach_timebase_info(&mut timebase);
    let ticks = Duration::from_nanos(info.pti_total_user + info.pti_total_system);
    Some(Usage {
        cpu: ticks * timebase.numerator / timebase.denominator,
        system: Duration::ZERO,
        resident_bytes: info.pti_resident_size,
        reserved_bytes: None,
    })
}

/// The resident peak of a process that has ended. macOS counts it in bytes.
pub fn resident_peak(total: &libc::rusage, _last_sample: Option<Usage>) -> u64 {
    total.ru_maxrss as u64
}

/// Only the leader's own memory is counted.
pub fn group_resident_bytes(leader: pid_t) -> u64 {
    task_info(leader).map_or(0, |info| info.pti_resident_size)
}

/// Whether any thread is running or queued for a CPU.
pub fn is_runnable(pid: pid_t) -> bool {
    task_info(pid).is_some_and(|info| info.pti_numrunning > 0)
}

/// macOS does not tell what a process is waiting for.
pub fn is_reading_input(_pid: pid_t) -> bool {
    false
}

/// macOS hands every orphan to `launchd`.
pub fn kill_when_we_exit(_command: &mut Command) {}

/// A program in our own process group, whose orphans cannot be found.
#[derive(Debug)]
pub struct ForegroundChild;

impl ForegroundChild {
    pub fn expect() -> Self {
        Self
    }
}

/// With no orphans to adopt, killing the process group is all that can be done.
pub fn kill_strays(_is_wanted: impl Fn(u32) -> bool) {}
