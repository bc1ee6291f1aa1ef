//! The one buffer of standard output.

use crate::reader::{BEFORE_WAITING, USES_STD_STDIN};
use crate::writer::collect_from_writers;
use cargo_snippet::snippet;

/// This many bytes wait in a buffer before they are sent.
#[snippet("_writer")]
pub(crate) const CAPACITY: usize = 1 << 16;

/// Whether the solution itself uses `std::io::stdout()`. In a bundle, `baek` sets this.
#[snippet("_writer")]
const USES_STD_STDOUT: bool = false;

#[snippet("_writer")]
static OUTPUT_START: std::sync::Once = std::sync::Once::new();

/// The buffer, while this thread has the lock of standard output. That lock is reentrant, so a value
/// may print, or end the program, while it is being printed.
#[snippet("_writer")]
pub(crate) struct Output(std::io::StdoutLock<'static>);

#[snippet("_writer")]
impl Output {
    #[inline]
    pub fn lock() -> Self {
        let mut output = Self(std::io::stdout().lock());
        OUTPUT_START.call_once(|| output.start());
        collect_from_writers(&mut output);
        output
    }

    /// Makes the buffer, and has it sent before input is waited for and when the program ends.
    fn start(&mut self) {
        extern "C" {
            #[cfg(unix)]
            fn atexit(callback: extern "C" fn()) -> i32;
            // `std::io::IsTerminal` needs Rust 1.70.
            #[cfg_attr(windows, link_name = "_isatty")]
            fn isatty(descriptor: i32) -> i32;
            #[cfg_attr(windows, link_name = "_lseek")]
            fn lseek(descriptor: i32, offset: isize, whence: i32) -> i32;
        }
        extern "C" fn at_exit() {
            Output::lock().flush().ok();
        }
        // On Windows, `process::exit` skips `atexit`, but frees the fiber-local storage of its thread.
        // So each thread gets a value there as it starts, which the loader reports as reason 1 or 2.
        #[cfg(windows)]
        #[used]
        #[link_section = ".CRT$XLB"]
        static AT_START: extern "system" fn(usize, u32, usize) = {
            extern "system" {
                fn FlsAlloc(at_end: extern "system" fn(usize)) -> u32;
                fn FlsSetValue(slot: u32, value: usize) -> i32;
            }
            extern "system" fn at_end(_: usize) {
                if OUTPUT_START.is_completed() && !USES_STD_STDOUT {
                    at_exit()
                }
            }
            extern "system" fn at_start(_: usize, reason: u32, _: usize) {
                static mut SLOT: u32 = 0;
                // SAFETY: reason 1 comes once, before any other thread starts.
                unsafe {
                    if reason == 1 {
                        SLOT = FlsAlloc(at_end);
                    }
                    FlsSetValue(SLOT, matches!(reason, 1 | 2) as usize);
                }
            }
            at_start
        };
        *BEFORE_WAITING.lock().unwrap() = || check_output(Output::lock().flush());
        // SAFETY: these only ask about the two standard streams, and note a function.
        unsafe {
            // `std` would wait at a pipe without sending the buffer. Only a file can seek.
            let may_wait_unseen = USES_STD_STDIN && lseek(0, 0, 1) < 0;
            // With no buffer here, `std` still holds text back until its line ends.
            if isatty(0) == 0 && isatty(1) == 0 && !USES_STD_STDOUT && !may_wait_unseen {
                self.parts().0.reserve(CAPACITY);
                #[cfg(unix)]
                atexit(at_exit);
            }
        }
    }

    /// The buffer, which never grows, and where it is sent.
    #[inline]
    pub fn parts(&mut self) -> (&mut Vec<u8>, &mut impl std::io::Write) {
        static mut BUFFER: Vec<u8> = Vec::new();
        // SAFETY: this thread has the lock, and no method runs other code while it has the buffer.
        (unsafe { &mut *std::ptr::addr_of_mut!(BUFFER) }, &mut self.0)
    }

    #[inline]
    pub fn push(&mut self, bytes: &[u8]) {
        match self.parts().0 {
            buffer if bytes.len() <= buffer.capacity() - buffer.len() => buffer.extend(bytes),
            _ => check_output(self.send(bytes)),
        }
    }

    /// Hands the buffer to `std`, and then `more`.
    pub fn send(&mut self, more: &[u8]) -> std::io::Result<()> {
        use std::io::Write;
        let (buffer, stdout) = self.parts();
        stdout.write_all(buffer.drain(..).as_slice())?;
        stdout.write_all(more)
    }

    pub fn flush(&mut self) -> std::io::Result<()> {
        self.send(b"")?;
        std::io::Write::flush(&mut self.0)
    }
}

/// Panics if the output has failed.
#[snippet("_writer")]
#[inline]
pub(crate) fn check_output(result: std::io::Result<()>) {
    // A second panic would abort the program and bury the first.
    match result {
        Err(error) if !std::thread::panicking() => panic!("cannot write the output: {error:?}"),
        _ => {}
    }
}
