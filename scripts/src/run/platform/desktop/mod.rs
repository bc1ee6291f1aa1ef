//! The user's clipboard and browser, wherever they are: on this desktop, on the Windows around
//! WSL, or at the other end of SSH.

mod browser;
mod clipboard;

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

pub use browser::open;
pub use clipboard::{Copied, copy};

/// A way to reach the user's screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Desktop {
    Windows,
    Wsl,
    MacOs,
    Wayland,
    X11,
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

/// Starts a program that may outlive us, and waits up to `patience` for it to end.
///
/// It holds none of our streams, so a pipe from `baek` still ends when `baek` does.
fn launch(command: &mut Command, patience: Duration) -> io::Result<Launched> {
    // In a group of its own, it survives a later Ctrl-C and the closing of the terminal.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let deadline = Instant::now() + patience;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait()? {
            return Ok(Launched::Ended(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    Ok(Launched::Running(child))
}

enum Launched {
    Ended(ExitStatus),
    Running(std::process::Child),
}

/// Why `program` did not do its job, in a few words.
fn failure(program: &str, outcome: io::Result<ExitStatus>) -> String {
    match outcome {
        Ok(status) => format!("{program} failed ({status})"),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            format!("{program} is not installed")
        }
        Err(error) => format!("{program}: {error}"),
    }
}

/// One error for every attempt that failed.
fn gave_up(failures: &[String]) -> anyhow::Error {
    match failures {
        [] => anyhow::anyhow!("there is no desktop here"),
        _ => anyhow::anyhow!(failures.join(", ")),
    }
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
