//! `baek submit`, with stand-ins for the desktop's tools, and once with a real clipboard.
//!
//! Windows is left out: there, every run would replace the developer's own clipboard.
#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::Command;
use std::{env, fs};

use crate::sandbox::{Outcome, Sandbox};

const ECHO: &str = "// 한글\nfn main() { println!(\"1\"); }\n";
const LINK: &str = "https://acmicpc.net/submit/1000";

/// A workspace with one problem, whose only case expects `answer`.
fn expecting(answer: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(1000, "", ECHO);
    sandbox.write("testcases/1000/a.in", "");
    sandbox.write("testcases/1000/a.out", answer);
    sandbox
}

/// Puts a stand-in for `tool` ahead on the `PATH`: see `stand-in.sh`.
fn install(sandbox: &Sandbox, tool: &str) {
    fs::create_dir_all(sandbox.path("bin")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/stand-in.sh");
    symlink(script, sandbox.path("bin").join(tool)).unwrap();
}

/// `baek submit ARGS`, as if over SSH with no display, so that it can reach no real desktop.
pub fn submit(sandbox: &Sandbox, args: &[&str]) -> Command {
    let mut command = sandbox.command(&["submit"]);
    let path = env::var_os("PATH").unwrap();
    let folders = [sandbox.path("bin")]
        .into_iter()
        .chain(env::split_paths(&path));
    command
        .args(args)
        .env("PATH", env::join_paths(folders).unwrap());
    command.env("SSH_CONNECTION", "test");
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"] {
        command.env_remove(variable);
    }
    command
}

/// The same, on an X11 desktop of stand-ins.
pub fn submit_on_x11(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Outcome {
    if !sandbox.path("bin").exists() {
        for tool in ["xclip", "xsel", "wl-copy", "xdg-open", "chosen"] {
            install(sandbox, tool);
        }
    }
    let mut command = submit(sandbox, args);
    command
        .env("DISPLAY", "unused")
        .envs(variables.iter().copied());
    command.output().unwrap().into()
}

#[test]
fn a_pass_is_copied_and_its_page_opened() {
    let sandbox = expecting("1");
    submit_on_x11(&sandbox, &["1000"], &[])
        .exits(0)
        .says("Copied ")
        .says("Choose Rust 2021")
        .says("Checked with rustc 1.");
    assert!(sandbox.read("submit/1000.rs").starts_with(ECHO));
    assert_eq!(
        sandbox.read("bin/xclip.input"),
        sandbox.read("submit/1000.rs")
    );
    assert_eq!(sandbox.read("bin/xdg-open.arguments"), LINK);
}

#[test]
fn minify_copies_what_bundle_would_pack() {
    let sandbox = expecting("1");
    let solution = "fn main() { common::Writer::stdout().line(1) }\n";
    sandbox.problem(1000, "[dependencies]\ncommon.workspace = true", solution);
    submit_on_x11(&sandbox, &["1000", "--minify"], &[]).exits(0);
    let copied = sandbox.read("bin/xclip.input");
    let packed = sandbox.baek(&["bundle", "1000", "--minify", "-o", "-"]);
    assert_eq!(copied, packed.stdout);
    assert!(copied.len() < sandbox.baek(&["bundle", "1000", "-o", "-"]).stdout.len());
}

#[test]
fn a_failure_is_copied_only_by_force_and_a_compile_error_never() {
    let sandbox = expecting("2");
    submit_on_x11(&sandbox, &["1000"], &[])
        .exits(1)
        .says("add --force");
    assert!(!sandbox.path("bin/xclip.input").exists());
    assert!(!sandbox.path("bin/xdg-open.arguments").exists());

    submit_on_x11(&sandbox, &["1000", "--force"], &[])
        .exits(0)
        .says("did not pass");
    fs::remove_file(sandbox.path("testcases/1000/a.in")).unwrap();
    submit_on_x11(&sandbox, &["1000"], &[])
        .exits(2)
        .says("has no input");
    submit_on_x11(&sandbox, &["1000", "--force"], &[])
        .exits(0)
        .says("has no input");

    sandbox.problem(1000, "", "fn main() { broken }");
    submit_on_x11(&sandbox, &["1000", "--force"], &[])
        .exits(1)
        .says("does not compile");
    assert!(sandbox.read("bin/xclip.input").starts_with(ECHO));
    assert!(!sandbox.path("submit/1000.rs").exists());
}

#[test]
fn with_no_cases_it_warns_and_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.problem(1000, "", ECHO);
    submit_on_x11(&sandbox, &["1000", "--no-browser"], &[])
        .exits(0)
        .says("nothing checked an answer")
        .says("Copied ")
        .says(&format!("Open {LINK}"));
    assert!(!sandbox.path("bin/xdg-open.arguments").exists());
}

#[test]
fn the_next_tool_is_tried_when_one_fails() {
    let sandbox = expecting("1");
    let variables = [
        ("WAYLAND_DISPLAY", "unused"),
        ("FAILING", "wl-copy xclip"),
        ("BROWSER", "no-such-browser:chosen --tab=%s"),
    ];
    submit_on_x11(&sandbox, &["1000"], &variables)
        .exits(0)
        .says("Copied ");
    assert!(sandbox.path("bin/wl-copy.input").exists());
    assert_eq!(
        sandbox.read("bin/xsel.input"),
        sandbox.read("submit/1000.rs")
    );
    assert_eq!(
        sandbox.read("bin/chosen.arguments"),
        format!("--tab={LINK}")
    );
}

#[test]
fn with_no_clipboard_or_browser_it_gives_the_path_and_the_link_and_claims_nothing() {
    let sandbox = expecting("1");
    let failing = submit_on_x11(&sandbox, &["1000"], &[("FAILING", "xclip xsel xdg-open")]);
    failing.says("xclip failed").says("xdg-open failed");
    let headless: Outcome = submit(&sandbox, &["1000"]).output().unwrap().into();
    for outcome in [failing, headless] {
        outcome
            .exits(0)
            .says("submit/1000.rs")
            .says(&format!("Open {LINK}"));
        assert!(!outcome.stdout.contains("Copied") && !outcome.stdout.contains("Asked"));
    }
}

#[cfg(target_os = "linux")]
mod for_real {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Stdio};
    use std::thread;
    use std::time::Duration;

    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;
    use crate::fixtures::message;
    use crate::listen::Listening;

    const DOUBLE: &str = "\
//! 두 배를 출력한다.
use common::{Reader, Writer};

fn main() {
    let n: i64 = Reader::stdin().read();
    Writer::stdout().line(2 * n);
}
";

    /// An X server of our own, which is stopped when this is dropped.
    struct Screen(Child);

    impl Drop for Screen {
        fn drop(&mut self) {
            // Unlike `Child::kill`, this lets it remove its socket.
            let _ = Command::new("sh")
                .arg("-c")
                .arg(format!("kill {}", self.0.id()))
                .status();
            let _ = self.0.wait();
        }
    }

    #[test]
    #[ignore = "needs Xvfb and xclip"]
    fn from_a_posted_problem_to_the_clipboard() {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped());
        let mut screen = Screen(xvfb.spawn().unwrap());
        let number = BufReader::new(screen.0.stdout.as_mut().unwrap())
            .lines()
            .next();
        let display = format!(":{}", number.unwrap().unwrap());

        let sandbox = Sandbox::new();
        let response = Listening::start(&sandbox).post("", &message().to_string());
        assert!(response.contains("200 OK"), "{response}");
        sandbox.write("problems/99001/src/main.rs", DOUBLE);
        sandbox.baek(&["test", "99001"]).exits(0).says("sample-2");
        install(&sandbox, "browser");
        let mut command = submit(&sandbox, &["99001"]);
        command
            .env("DISPLAY", &display)
            .env("BROWSER", sandbox.path("bin/browser"));
        Outcome::from(command.output().unwrap())
            .exits(0)
            .says("Copied ");

        // xclip takes the clipboard over just after it has gone to the background.
        let pasted = (0..600).find_map(|_| {
            thread::sleep(Duration::from_millis(50));
            let mut xclip = Command::new("xclip");
            xclip
                .args(["-selection", "clipboard", "-out"])
                .env("DISPLAY", &display);
            Some(xclip.output().unwrap()).filter(|output| output.status.success())
        });
        let pasted = String::from_utf8(pasted.unwrap().stdout).unwrap();
        assert!(pasted.starts_with("//! 두 배를 출력한다.\n"));
        assert_eq!(pasted, sandbox.read("submit/99001.rs"));
        assert_eq!(
            pasted,
            sandbox
                .baek(&["bundle", "99001", "-o", "-"])
                .exits(0)
                .stdout
        );
        assert_eq!(
            sandbox.read("bin/browser.arguments"),
            "https://acmicpc.net/submit/99001"
        );
    }

    #[test]
    #[ignore = "needs util-linux's script"]
    fn over_ssh_the_terminal_is_asked() {
        let sandbox = expecting("1");
        let mut script = Command::new("script");
        script.args(["-qec", "\"$BAEK\" submit 1000 --no-browser", "/dev/null"]);
        script
            .current_dir(sandbox.path(""))
            .env("BAEK", env!("CARGO_BIN_EXE_baek"));
        script.envs([("SSH_TTY", "test"), ("TERM", "xterm"), ("SHELL", "/bin/sh")]);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "TMUX"] {
            script.env_remove(variable);
        }
        let outcome: Outcome = script.output().unwrap().into();
        let encoded = BASE64_STANDARD.encode(sandbox.read("submit/1000.rs"));
        outcome
            .exits(0)
            .says(&format!("\x1b]52;c;{encoded}\x07"))
            .says("Asked your terminal");
    }
}
