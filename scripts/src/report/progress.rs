//! A progress bar on the last line of the terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::text::{cut_end, screen_width};

const BAR_COLUMNS: usize = 20;
const REDRAW_AFTER: Duration = Duration::from_millis(80);

static IS_ON_SCREEN: AtomicBool = AtomicBool::new(false);

/// A bar that shows only on a terminal, gives way to whatever is printed, and goes when dropped.
#[derive(Debug)]
pub struct Bar {
    is_wanted: bool,
    last_drawn: Instant,
}

impl Bar {
    /// Shows `label`, until there is progress to show.
    pub fn start(label: &str) -> Self {
        let is_dumb: bool = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let mut bar = Self {
            is_wanted: io::stderr().is_terminal() && !is_dumb,
            last_drawn: Instant::now(),
        };
        bar.draw(label);
        bar
    }

    /// Shows that `done` of `total` things are done.
    pub fn set(&mut self, done: usize, total: usize, label: &str) {
        if self.last_drawn.elapsed() >= REDRAW_AFTER || !IS_ON_SCREEN.load(Ordering::Relaxed) {
            let filled: String = "#".repeat(BAR_COLUMNS * done / total.max(1));
            self.draw(&format!("{done}/{total} [{filled:-<BAR_COLUMNS$}] {label}"));
        }
    }

    fn draw(&mut self, line: &str) {
        if self.is_wanted {
            overwrite_line(line);
            IS_ON_SCREEN.store(true, Ordering::Relaxed);
            self.last_drawn = Instant::now();
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        erase();
    }
}

/// Takes the bar off the screen, if it is there.
pub(super) fn erase() {
    if IS_ON_SCREEN.swap(false, Ordering::Relaxed) {
        overwrite_line("");
    }
}

/// Uses no escape sequence, so that it works on every console and under `NO_COLOR`.
fn overwrite_line(line: &str) {
    let columns: usize = screen_width() - 1;
    let text: String = format!("\r{:columns$}\r{}", "", cut_end(line, columns));
    let _ = io::stderr().write_all(text.as_bytes());
}
