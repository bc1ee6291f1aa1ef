//! Opens a link in the user's browser.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;

use super::{Desktop, Launched, desktops, failure, gave_up, is_set, launch};

/// How long an opener is given to fail. One that is still running then is the browser itself.
const PATIENCE: Duration = Duration::from_secs(2);

/// Hands `link` to `$BROWSER`, or else to the desktop's browser. The error lists what was tried.
pub fn open(link: &str) -> Result<()> {
    let mut commands = match is_set("BROWSER") {
        true => chosen(),
        false => desktops()
            .into_iter()
            .flat_map(openers)
            .map(|words| words.iter().map(ToString::to_string).collect())
            .collect(),
    };
    commands.dedup();

    let mut failures = Vec::new();
    for (program, arguments) in commands.iter().filter_map(|words| words.split_first()) {
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|word| word.replace("%s", link)));
        if !arguments.iter().any(|word| word.contains("%s")) {
            command.arg(link);
        }
        match launch(command.stdin(Stdio::null()), PATIENCE) {
            Ok(Launched::Ended(status)) if !status.success() => {
                failures.push(failure(program, Ok(status)))
            }
            Ok(_) => return Ok(()),
            Err(error) => failures.push(failure(program, Err(error))),
        }
    }
    Err(gave_up(&failures))
}

/// `$BROWSER` is a list like `$PATH`. Each entry is a program, or a command with `%s` for the link.
fn chosen() -> Vec<Vec<String>> {
    let list = env::var_os("BROWSER").unwrap_or_default();
    let command = |entry: &Path| match entry.is_file() {
        true => vec![entry.to_string_lossy().into_owned()],
        false => entry
            .to_string_lossy()
            .split_whitespace()
            .map(String::from)
            .collect(),
    };
    env::split_paths(&list)
        .map(|entry| command(&entry))
        .collect()
}

/// The commands that open a link, best first.
fn openers(desktop: Desktop) -> &'static [&'static [&'static str]] {
    const WINDOWS: &[&str] = &["rundll32.exe", "url.dll,FileProtocolHandler"];
    match desktop {
        Desktop::Windows => &[WINDOWS],
        Desktop::Wsl => &[&["wslview"], WINDOWS],
        Desktop::MacOs => &[&["open"]],
        Desktop::Wayland | Desktop::X11 => &[&["xdg-open"]],
    }
}
