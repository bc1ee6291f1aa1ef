//! Puts text on the clipboard so that it stays there after we exit.
//!
//! On X11 and Wayland the clipboard is a running program, not a store, so the job goes to the
//! desktop's usual tool, which stays behind to answer.

use std::io::{self, IsTerminal, Seek, Write};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Desktop, Launched, desktops, failure, gave_up, is_set, launch};

/// How long a tool may take. PowerShell needs seconds to start from WSL.
const PATIENCE: Duration = Duration::from_secs(15);

/// Base64 gets Hangul past whichever code page the console has, which `clip.exe` would apply.
const POWERSHELL_SCRIPT: &str = "Set-Clipboard -Value ([Text.Encoding]::UTF8.GetString(\
                                 [Convert]::FromBase64String([Console]::In.ReadToEnd())))";

/// How far a copy is known to have got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Copied {
    /// The clipboard took it.
    Surely,
    /// The terminal was asked to take it, by OSC 52, and gives no answer.
    Perhaps,
}

/// Copies `text` in the best way that works. The error lists what was tried.
pub fn copy(text: &str) -> Result<Copied> {
    let mut failures = Vec::new();
    for desktop in desktops() {
        #[cfg(windows)]
        if desktop == Desktop::Windows {
            match clipboard_win::set_clipboard_string(text) {
                Ok(()) => return Ok(Copied::Surely),
                Err(error) => failures.push(format!("the Windows clipboard: {error}")),
            }
        }
        let input = match desktop {
            Desktop::Windows | Desktop::Wsl => BASE64_STANDARD.encode(text),
            _ => text.to_owned(),
        };
        for words in tools(desktop) {
            match feed(words, &input) {
                Ok(()) => return Ok(Copied::Surely),
                Err(why) => failures.push(why),
            }
        }
    }
    if ask_terminal(text) {
        return Ok(Copied::Perhaps);
    }
    Err(gave_up(&failures))
}

/// The commands that copy their standard input, best first.
fn tools(desktop: Desktop) -> &'static [&'static [&'static str]] {
    match desktop {
        Desktop::Windows | Desktop::Wsl => &[&[
            "powershell.exe",
            "-NoProfile",
            "-NonInteractive",
            "-Command",
            POWERSHELL_SCRIPT,
        ]],
        Desktop::MacOs => &[&["pbcopy"]],
        Desktop::Wayland => &[&["wl-copy", "--type", "text/plain;charset=utf-8"]],
        Desktop::X11 => &[
            &["xclip", "-selection", "clipboard"],
            &["xsel", "--clipboard", "--input"],
        ],
    }
}

fn feed(words: &[&str], input: &str) -> Result<(), String> {
    let run = || {
        // Unlike a pipe, a file cannot block us on a tool that never reads.
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let mut command = Command::new(words[0]);
        if cfg!(target_os = "macos") {
            // pbcopy takes its encoding from the locale.
            command.env("LC_ALL", "en_US.UTF-8");
        }
        match launch(command.args(&words[1..]).stdin(file), PATIENCE)? {
            Launched::Ended(status) => Ok(status),
            Launched::Running(mut child) => {
                child.kill()?;
                child.wait()?;
                Err(io::ErrorKind::TimedOut.into())
            }
        }
    };
    match run() {
        Ok(status) if status.success() => Ok(()),
        outcome => Err(failure(words[0], outcome)),
    }
}

/// Sends `text` to the terminal's own clipboard, and tells whether there was a terminal to ask.
fn ask_terminal(text: &str) -> bool {
    let mut terminal = io::stderr();
    let is_plain = std::env::var("TERM").is_ok_and(|name| name == "dumb" || name == "linux");
    if !terminal.is_terminal() || is_plain {
        return false;
    }
    // By default tmux drops a program's OSC 52, but it sends its own.
    (is_set("TMUX") && feed(&["tmux", "load-buffer", "-w", "-"], text).is_ok())
        || write!(terminal, "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).is_ok()
}
