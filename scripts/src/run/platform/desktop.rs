//! The user's clipboard and browser, wherever they are: on this desktop, on the Windows around
//! WSL, or at the other end of SSH.
//!
//! On X11 and Wayland the clipboard is a running program, not a store. So the text goes to the
//! desktop's usual tool, which stays behind to answer after we exit.

use std::io::{self, ErrorKind, IsTerminal, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

/// How long a tool may take to copy. PowerShell needs seconds to start from WSL.
const COPY_PATIENCE: Duration = Duration::from_secs(15);
/// How long an opener is given to fail. One that is still running then is the browser itself.
const OPEN_PATIENCE: Duration = Duration::from_secs(2);

/// Base64 gets Hangul past whichever code page the console has, which `clip.exe` would apply.
const POWERSHELL_COPY: &str = "powershell.exe -NoProfile -NonInteractive -Command \
    Set-Clipboard -Value ([Text.Encoding]::UTF8.GetString(\
    [Convert]::FromBase64String([Console]::In.ReadToEnd())))";
const WINDOWS_OPEN: &str = "rundll32.exe url.dll,FileProtocolHandler";

/// A way to reach the user's screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Desktop {
    Windows,
    Wsl,
    MacOs,
    Wayland,
    X11,
}

impl Desktop {
    /// The commands that copy their standard input, best first.
    fn copiers(self) -> &'static [&'static str] {
        match self {
            Self::Windows | Self::Wsl => &[POWERSHELL_COPY],
            Self::MacOs => &["pbcopy"],
            Self::Wayland => &["wl-copy --type text/plain;charset=utf-8"],
            Self::X11 => &["xclip -selection clipboard", "xsel --clipboard --input"],
        }
    }

    /// The commands that open a link, best first.
    fn openers(self) -> &'static [&'static str] {
        match self {
            Self::Windows => &[WINDOWS_OPEN],
            Self::Wsl => &["wslview", WINDOWS_OPEN],
            Self::MacOs => &["open"],
            Self::Wayland | Self::X11 => &["xdg-open"],
        }
    }
}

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
    #[cfg(windows)]
    if desktops().contains(&Desktop::Windows) && clipboard_win::set_clipboard_string(text).is_ok() {
        return Ok(Copied::Surely);
    }
    let copiers = desktops().into_iter().flat_map(Desktop::copiers);
    let attempts = copiers.map(|&line| match line {
        POWERSHELL_COPY => feed(line, &BASE64_STANDARD.encode(text)),
        _ => feed(line, text),
    });
    match first_success(attempts) {
        Ok(()) => Ok(Copied::Surely),
        Err(_) if ask_terminal(text) => Ok(Copied::Perhaps),
        Err(error) => Err(error),
    }
}

/// Hands `link` to `$BROWSER`, or else to the desktop's browser. The error lists what was tried.
///
/// `$BROWSER` is a list like `$PATH`. Each entry is a program, or a command with `%s` for the link.
pub fn open(link: &str) -> Result<()> {
    let usual = desktops().into_iter().flat_map(Desktop::openers);
    let mut openers: Vec<PathBuf> = match env::var_os("BROWSER") {
        Some(list) if !list.is_empty() => env::split_paths(&list).collect(),
        _ => usual.map(PathBuf::from).collect(),
    };
    openers.dedup();
    openers.retain(|opener| !opener.to_string_lossy().trim().is_empty());
    first_success(openers.iter().map(|opener| {
        let line = opener.to_string_lossy();
        let mut words: Vec<String> = match opener.is_file() {
            true => vec![line.to_string()],
            false => words_of(&line.replace("%s", link)),
        };
        if !line.contains("%s") {
            words.push(link.to_owned());
        }
        launch(&words, Stdio::null(), OPEN_PATIENCE).map(drop)
    }))
}

/// The desktops that this process can reach, best first.
fn desktops() -> Vec<Desktop> {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let system = match release.to_lowercase().contains("microsoft") {
        true => "wsl",
        false => env::consts::OS,
    };
    desktops_of(system, is_set)
}

fn desktops_of(system: &str, is_set: impl Fn(&str) -> bool) -> Vec<Desktop> {
    // Over SSH, the machine's own desktop is not the one that the user is looking at.
    let is_local = !is_set("SSH_CONNECTION") && !is_set("SSH_TTY");
    let candidates = [
        (Desktop::Windows, is_local && system == "windows"),
        (Desktop::Wsl, is_local && system == "wsl"),
        (Desktop::MacOs, is_local && system == "macos"),
        (Desktop::Wayland, is_set("WAYLAND_DISPLAY")),
        (Desktop::X11, is_set("DISPLAY")),
    ];
    let reachable = candidates.into_iter().filter(|(_, is_there)| *is_there);
    reachable.map(|(desktop, _)| desktop).collect()
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn words_of(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// Makes `attempts` until one succeeds. Otherwise, one error tells of them all.
fn first_success(attempts: impl Iterator<Item = Result<()>>) -> Result<()> {
    let mut failures: Vec<String> = Vec::new();
    for attempt in attempts {
        match attempt {
            Ok(()) => return Ok(()),
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    ensure!(!failures.is_empty(), "there is no desktop here");
    bail!(failures.join(", "))
}

/// Runs the command `line` to its end, with `input`.
fn feed(line: &str, input: &str) -> Result<()> {
    // Unlike a pipe, a file cannot block us on a tool that never reads.
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let words = words_of(line);
    if let Some(mut stuck) = launch(&words, file.into(), COPY_PATIENCE)? {
        stuck.kill().and_then(|()| stuck.wait())?;
        bail!("{}: timed out", words[0]);
    }
    Ok(())
}

/// Starts a program that may outlive us, and gives it back if it still runs after `patience`.
///
/// It holds none of our streams, so a pipe from `baek` still ends when `baek` does.
fn launch(words: &[String], input: Stdio, patience: Duration) -> Result<Option<Child>> {
    let (program, arguments) = words.split_first().context("an empty command")?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(input);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    if program == "pbcopy" {
        // It takes its encoding from the locale.
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // In a group of its own, it survives a later Ctrl-C and the closing of the terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("{program} is not installed"),
        _ => Error::new(error).context(program.clone()),
    })?;
    let deadline = Instant::now() + patience;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "{program} failed ({status})");
            return Ok(None);
        }
        thread::sleep(Duration::from_millis(5));
    }
    Ok(Some(child))
}

/// Sends `text` to the terminal's own clipboard, and tells whether there was a terminal to ask.
fn ask_terminal(text: &str) -> bool {
    let mut terminal = io::stderr();
    let is_plain = env::var("TERM").is_ok_and(|name| name == "dumb" || name == "linux");
    if !terminal.is_terminal() || is_plain {
        return false;
    }
    // By default tmux drops a program's OSC 52, but it sends its own.
    (is_set("TMUX") && feed("tmux load-buffer -w -", text).is_ok())
        || write!(terminal, "\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::Desktop::*;
    use super::*;

    #[test]
    fn each_kind_of_session_reaches_the_screen_that_the_user_sees() {
        let sessions: [(&str, &[&str], &[Desktop]); 9] = [
            ("windows", &[], &[Windows]),
            ("macos", &[], &[MacOs]),
            ("linux", &[], &[]),
            ("linux", &["DISPLAY"], &[X11]),
            ("linux", &["DISPLAY", "WAYLAND_DISPLAY"], &[Wayland, X11]),
            ("wsl", &["DISPLAY"], &[Wsl, X11]),
            ("macos", &["SSH_TTY"], &[]),
            ("windows", &["SSH_CONNECTION"], &[]),
            ("linux", &["SSH_CONNECTION", "DISPLAY"], &[X11]),
        ];
        for (system, variables, expected) in sessions {
            let found = desktops_of(system, |name| variables.contains(&name));
            assert_eq!(found, expected, "{system} {variables:?}");
        }
    }
}
