//! Measuring a process on Linux, through `/proc`.
//!
//! The peak that `wait4` reports includes the copy of this tool that the process was forked from,
//! and says nothing of reserved memory. `/proc` has both right, but forgets them when the process
//! ends. So the process is traced, which makes it pause once on its way out, to be read.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{fs, mem, ptr};

use libc::{c_int, c_long, pid_t};

use super::Usage;

/// What an empty Rust program maps beside its shared libraries: code, a first heap and a stack.
const EMPTY_PROGRAM_BYTES: u64 = 740 << 10;

/// Has the process ask to be traced. Where tracing is refused, it runs all the same.
pub fn prepare_to_measure(command: &mut Command) {
    // Otherwise glibc sets 64 MB aside for each thread. The judge is not known to count that.
    command.env("MALLOC_ARENA_MAX", "1");
    // SAFETY: between fork and exec the closure only makes a system call, which passes no memory.
    unsafe {
        command.pre_exec(|| {
            libc::ptrace(libc::PTRACE_TRACEME, 0, 0 as c_long, 0 as c_long);
            Ok(())
        })
    };
}

/// Lets a traced process go on from the pause that `event` reports, after a `last_look` at
/// one that is about to end.
pub fn resume(
    pid: pid_t,
    event: &libc::siginfo_t,
    is_first: bool,
    last_look: impl FnOnce() -> Usage,
) {
    const EXITING: c_int = libc::SIGTRAP | libc::PTRACE_EVENT_EXIT << 8;
    const EXECUTING: c_int = libc::SIGTRAP | libc::PTRACE_EVENT_EXEC << 8;
    let request = |request, data: c_int| {
        // SAFETY: both requests that are made take a number, and touch none of our memory.
        unsafe { libc::ptrace(request, pid, 0 as c_long, c_long::from(data)) };
    };
    // SAFETY: `waitid` filled `event` in, so it has the fields of a SIGCHLD.
    let signal_to_pass_on = match unsafe { event.si_status() } {
        // The pause before its first instruction. A later trap is its own doing.
        libc::SIGTRAP if is_first => {
            let options = libc::PTRACE_O_TRACEEXIT | libc::PTRACE_O_TRACEEXEC;
            request(libc::PTRACE_SETOPTIONS, options);
            0
        }
        EXITING => {
            last_look();
            0
        }
        EXECUTING => 0,
        signal => signal,
    };
    request(libc::PTRACE_CONT, signal_to_pass_on);
}

/// What a live process has used.
pub fn sample(pid: pid_t) -> Option<Usage> {
    let status = proc_file(pid, "status")?;
    let bytes = |key: &str| bytes_in(&status, key);
    let empty = library_bytes(pid)? + EMPTY_PROGRAM_BYTES;
    Some(Usage {
        cpu: cpu_time(pid).unwrap_or_default(),
        system: Duration::ZERO,
        resident_bytes: bytes("VmHWM:")?,
        reserved_bytes: Some(bytes("VmPeak:")?.saturating_sub(empty)),
    })
}

/// The address space of its shared libraries, whose size differs from machine to machine.
fn library_bytes(pid: pid_t) -> Option<u64> {
    let size = |mapping: &str| -> Option<u64> {
        let (start, end) = mapping.split(' ').next()?.split_once('-')?;
        Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
    };
    let is_library = |mapping: &&str| {
        let file = mapping.rsplit_once('/');
        file.is_some_and(|(_, name)| name.contains(".so"))
    };
    let maps = proc_file(pid, "maps").filter(|maps| !maps.is_empty())?;
    maps.lines().filter(is_library).map(size).sum()
}

fn cpu_time(pid: pid_t) -> Option<Duration> {
    let mut clock: libc::clockid_t = 0;
    // SAFETY: `timespec` is plain data, and each call writes only to the variable it is given.
    unsafe {
        let mut time: libc::timespec = mem::zeroed();
        (libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0)
            .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// The resident peak of a process that has ended: `total` counts only if it cannot be our own.
pub fn resident_peak(total: &libc::rusage, last_sample: Option<Usage>) -> u64 {
    // SAFETY: `rusage` is plain data, and the call only fills it in.
    let ours = unsafe {
        let mut ours: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut ours);
        ours
    };
    match last_sample {
        Some(sample) if total.ru_maxrss <= ours.ru_maxrss => sample.resident_bytes,
        _ => (total.ru_maxrss as u64) << 10,
    }
}

/// What all the processes in the group that `leader` leads hold now.
pub fn group_resident_bytes(leader: pid_t) -> u64 {
    // SAFETY: the call takes a number, and touches none of our memory.
    let members = every_process().filter(|&pid| unsafe { libc::getpgid(pid) } == leader);
    let status = members.filter_map(|pid| proc_file(pid, "status"));
    status
        .filter_map(|status| bytes_in(&status, "VmRSS:"))
        .sum()
}

fn proc_file(pid: pid_t, name: &str) -> Option<String> {
    let text = fs::read(format!("/proc/{pid}/{name}")).ok()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

fn bytes_in(status: &str, key: &str) -> Option<u64> {
    let (_, rest) = status.split_once(key)?;
    Some(rest.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// Whether any thread is running, queued for a CPU, or held up by the disk or by our tracing.
pub fn is_runnable(pid: pid_t) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task"));
    threads.into_iter().flatten().flatten().any(|thread| {
        let stat = fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
        stat.rsplit_once(") ")
            .is_some_and(|(_, state)| state.starts_with(['R', 'D', 't']))
    })
}

/// Whether the main thread is asleep in `read(0, …)`.
pub fn is_reading_input(pid: pid_t) -> bool {
    fs::read_to_string(format!("/proc/{pid}/syscall"))
        .is_ok_and(|call| call.starts_with(&format!("{} 0x0 ", libc::SYS_read)))
}

/// The children that we had before we started any, as after `exec baek`. They are not ours to kill.
static INHERITED_CHILDREN: OnceLock<Vec<pid_t>> = OnceLock::new();

/// Has the process die with us, and makes us the parent of whatever it leaves behind.
pub fn kill_when_we_exit(command: &mut Command) {
    INHERITED_CHILDREN.get_or_init(|| {
        // SAFETY: the call takes a number, and touches none of our memory.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as c_long) };
        our_children()
    });
    // SAFETY: between fork and exec the closure only makes a system call, which passes no memory.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as c_long);
            Ok(())
        })
    };
}

/// A program in our own process group. While there is one, new children in that group are its.
#[derive(Debug)]
pub struct ForegroundChild(());

impl ForegroundChild {
    /// Must be called before the program starts.
    pub fn expect() -> Self {
        *Self::earlier_children() = Some(our_children());
        Self(())
    }

    fn earlier_children() -> MutexGuard<'static, Option<Vec<pid_t>>> {
        static CHILDREN: Mutex<Option<Vec<pid_t>>> = Mutex::new(None);
        CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn may_have_left(pid: pid_t) -> bool {
        let earlier = Self::earlier_children();
        earlier
            .as_ref()
            .is_some_and(|earlier| !earlier.contains(&pid))
    }
}

impl Drop for ForegroundChild {
    fn drop(&mut self) {
        *Self::earlier_children() = None;
    }
}

/// Kills the adopted processes, even those that left their group. Children that we started are
/// spared: they are in our own process group, or else `is_wanted`.
pub fn kill_strays(is_wanted: impl Fn(u32) -> bool) {
    let Some(inherited) = INHERITED_CHILDREN.get() else {
        return;
    };
    // Killing one stray hands us its own children.
    loop {
        let mut killed_any = false;
        for pid in our_children()
            .into_iter()
            .filter(|pid| !inherited.contains(pid))
        {
            // SAFETY: no memory is passed, and a child's id is not reused until we reap it.
            killed_any |= unsafe {
                !is_wanted(pid as u32)
                    && (libc::getpgid(pid) != libc::getpgrp()
                        || ForegroundChild::may_have_left(pid))
                    && libc::kill(pid, libc::SIGKILL) == 0
                    && libc::waitpid(pid, ptr::null_mut(), 0) == pid
            };
        }
        if !killed_any {
            return;
        }
    }
}

fn our_children() -> Vec<pid_t> {
    // The search takes a call for each process on the machine.
    if !has_child(libc::P_ALL, 0) {
        return Vec::new();
    }
    every_process()
        .filter(|&pid| has_child(libc::P_PID, pid))
        .collect()
}

fn every_process() -> impl Iterator<Item = pid_t> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Whether we have a child that `waitid` would select by these two.
fn has_child(selector: libc::idtype_t, pid: pid_t) -> bool {
    let only_look = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: `siginfo_t` is plain data, and the call only fills it in.
    unsafe { libc::waitid(selector, pid as libc::id_t, &mut mem::zeroed(), only_look) == 0 }
}
