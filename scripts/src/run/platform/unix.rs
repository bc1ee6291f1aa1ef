//! Processes on Linux and macOS: resource limits, process groups and signals.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{mem, ptr, thread};

use libc::{c_int, pid_t};
use signal_hook::iterator::Signals;

#[cfg(target_os = "linux")]
use super::linux as system;
#[cfg(target_os = "macos")]
use super::macos as system;
use super::{Caps, Ceilings, Exit, Ground, Usage};

pub use system::kill_strays;

/// A running process. Its id stays its own until [`Process::reap`].
#[derive(Debug)]
pub struct Process {
    pid: pid_t,
    last_sample: Mutex<Option<Usage>>,
    _foreground: Option<system::ForegroundChild>,
}

impl Process {
    /// Starts `command`. The same thread must go on to call [`Process::wait`].
    pub fn spawn(command: &mut Command, caps: Option<Caps>, ground: Ground) -> io::Result<Self> {
        if ground == Ground::Back {
            command.process_group(0);
        }
        if let Some(caps) = caps {
            // SAFETY: between fork and exec, `apply` only makes system calls: it neither
            // allocates nor takes a lock.
            unsafe {
                command.pre_exec(move || {
                    apply(caps);
                    Ok(())
                })
            };
            system::prepare_to_measure(command);
        }
        system::kill_when_we_exit(command);
        Ok(Self {
            _foreground: (ground == Ground::Fore).then(system::ForegroundChild::expect),
            pid: command.spawn()?.id() as pid_t,
            last_sample: Mutex::new(None),
        })
    }

    /// The system's number for it.
    pub fn id(&self) -> u32 {
        self.pid as u32
    }

    /// Blocks until it has ended.
    pub fn wait(&self) -> io::Result<()> {
        let mut is_first_pause = true;
        loop {
            // SAFETY: `siginfo_t` is plain data, for which zeroes are valid.
            let mut event: libc::siginfo_t = unsafe { mem::zeroed() };
            let flags = libc::WEXITED | libc::WNOWAIT;
            // SAFETY: `event` is writable for the whole call.
            retry(|| unsafe { libc::waitid(libc::P_PID, self.id(), &mut event, flags) })?;
            if [libc::CLD_EXITED, libc::CLD_KILLED, libc::CLD_DUMPED].contains(&event.si_code) {
                return Ok(());
            }
            let is_first = mem::take(&mut is_first_pause);
            system::resume(self.pid, &event, is_first, || self.sample());
        }
    }

    /// What it has used so far.
    pub fn sample(&self) -> Usage {
        let mut last = self
            .last_sample
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *last = system::sample(self.pid).or(*last);
        last.unwrap_or_default()
    }

    /// The memory that it holds, together with its process group where the system tells.
    pub(crate) fn group_resident_bytes(&self) -> u64 {
        system::group_resident_bytes(self.pid)
    }

    /// Whether it is known to want the CPU, as opposed to sleeping or waiting.
    pub fn is_runnable(&self) -> bool {
        system::is_runnable(self.pid)
    }

    /// Whether it is known to be waiting for its standard input.
    pub fn is_reading_input(&self) -> bool {
        system::is_reading_input(self.pid)
    }

    /// Kills it, and the process group that it leads.
    pub fn kill(&self) {
        // SAFETY: no pointers are passed, and the id is not reused before the process is reaped.
        unsafe {
            libc::kill(-self.pid, libc::SIGKILL);
            libc::kill(self.pid, libc::SIGKILL);
        }
    }

    /// After [`Process::wait`]: how it ended, and what it used. Nothing may be called after this.
    pub fn reap(&self) -> io::Result<(Exit, Usage)> {
        let mut status: c_int = 0;
        // SAFETY: `rusage` is plain data, for which zeroes are valid.
        let mut total: libc::rusage = unsafe { mem::zeroed() };
        // SAFETY: `status` and `total` are writable for the whole call.
        retry(|| unsafe { libc::wait4(self.pid, &mut status, 0, &mut total) })?;
        let exit = if libc::WIFEXITED(status) {
            Exit::Code(libc::WEXITSTATUS(status))
        } else {
            Exit::Crash(describe(libc::WTERMSIG(status)))
        };
        let sample = *self
            .last_sample
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let resident_bytes = system::resident_peak(&total, sample);
        // Where tracing is refused, the last sample may have come before the peak.
        let saw_peak = |sample: &Usage| resident_bytes <= sample.resident_bytes * 2;
        let usage = Usage {
            cpu: duration(total.ru_utime) + duration(total.ru_stime),
            system: duration(total.ru_stime),
            resident_bytes,
            reserved_bytes: sample.filter(saw_peak).and_then(|it| it.reserved_bytes),
        };
        Ok((exit, usage))
    }
}

/// Calls `clean_up` on another thread at Ctrl-C, a hang-up or a `kill`, then dies of that signal.
pub fn on_interrupt(clean_up: fn()) -> io::Result<()> {
    let mut wanted = vec![libc::SIGINT, libc::SIGTERM, libc::SIGQUIT];
    // Under `nohup`, a hang-up must stay harmless.
    if !is_ignored(libc::SIGHUP) {
        wanted.push(libc::SIGHUP);
    }
    let mut signals = Signals::new(wanted)?;
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Makes a write past `ulimit -f` fail with an error, rather than kill us.
pub fn survive_oversized_writes() {
    // Unlike an ignored signal, a handled one is not passed on to children.
    let _ = signal_hook::flag::register(libc::SIGXFSZ, Arc::default());
}

/// Why our standard output takes no more, if that can be told without adding to it.
pub fn output_refusal() -> Option<io::Error> {
    let mut output = File::from(io::stdout().as_fd().try_clone_to_owned().ok()?);
    let (kind, fd) = (output.metadata().ok()?.file_type(), output.as_raw_fd());
    if kind.is_file() {
        // SAFETY: `statvfs` is plain data, and the call only fills it in.
        let is_full = unsafe {
            let mut disk: libc::statvfs = mem::zeroed();
            libc::fstatvfs(fd, &mut disk) == 0 && disk.f_blocks > 0 && disk.f_bavail == 0
        };
        is_full.then(|| io::Error::from_raw_os_error(libc::ENOSPC))
    } else if kind.is_fifo() {
        let mut pipe = libc::pollfd {
            fd,
            events: libc::POLLOUT,
            revents: 0,
        };
        // SAFETY: `pipe` is the one entry that the call is told of.
        unsafe { libc::poll(&mut pipe, 1, 0) };
        let is_closed = pipe.revents & (libc::POLLERR | libc::POLLHUP) != 0;
        is_closed.then(|| io::Error::from_raw_os_error(libc::EPIPE))
    } else if kind.is_char_device() && !output.is_terminal() {
        output.write(&[]).err()
    } else {
        None
    }
}

/// Our hard limits.
pub fn ceilings() -> Ceilings {
    let hard = |resource| -> Option<u64> {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: libc::RLIM_INFINITY,
        };
        // SAFETY: `limit` is writable for the whole call.
        unsafe { libc::getrlimit(resource, &mut limit) };
        (limit.rlim_max != libc::RLIM_INFINITY).then_some(limit.rlim_max as _)
    };
    let on_linux = |resource| hard(resource).filter(|_| cfg!(target_os = "linux"));
    let memory = [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(on_linux);
    Ceilings {
        cpu: hard(libc::RLIMIT_CPU).map(Duration::from_secs),
        stack_bytes: on_linux(libc::RLIMIT_STACK),
        reserved_bytes: memory.into_iter().flatten().min(),
        file_bytes: hard(libc::RLIMIT_FSIZE),
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: `sigaction` is plain data, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Holds the calling process to `caps`, as nearly as its hard limits allow.
fn apply(caps: Caps) {
    let set = |resource, value: u64| {
        let mut limit = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        // SAFETY: `limit` is valid for both calls.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_max.min(value as libc::rlim_t);
            libc::setrlimit(resource, &limit);
        }
    };
    set(libc::RLIMIT_CORE, 0);
    set(libc::RLIMIT_FSIZE, u64::MAX);
    set(
        libc::RLIMIT_CPU,
        caps.cpu.map_or(u64::MAX, |cpu| cpu.as_secs() + 1),
    );
    // macOS takes the stack's size from the executable, and counts its own libraries as data.
    if cfg!(target_os = "linux") {
        set(libc::RLIMIT_STACK, caps.stack_bytes);
        set(libc::RLIMIT_DATA, caps.reserved_bytes);
        set(libc::RLIMIT_AS, u64::MAX);
    }
}

/// Makes a system call again for as long as signals interrupt it.
fn retry(mut call: impl FnMut() -> c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

fn describe(signal: c_int) -> String {
    let meaning = match signal {
        libc::SIGSEGV | libc::SIGBUS => " (a bad memory access)",
        libc::SIGABRT => " (it aborted)",
        libc::SIGILL | libc::SIGTRAP => " (an illegal instruction)",
        libc::SIGFPE => " (an arithmetic fault)",
        _ => "",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("signal {name}{meaning}"),
        None => format!("signal {signal}"),
    }
}
