//! No process and no temporary file outlives a run.

#![cfg(unix)]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::judging::{ACTOR, eventually, with_solution};
use crate::sandbox::Sandbox;

/// Adds a case that starts a child in the way that `verb` says.
fn forking_case(sandbox: &Sandbox, verb: &str) {
    sandbox.case(
        verb,
        &format!("{verb} {}", sandbox.path(verb).display()),
        "",
    );
}

/// The ids of that case's solution and child, once it has written them.
fn ids(sandbox: &Sandbox, verb: &str) -> Vec<i32> {
    let text = eventually(|| {
        fs::read_to_string(sandbox.path(verb))
            .ok()
            .filter(|text| text.ends_with('\n'))
    });
    text.split_whitespace()
        .map(|id| id.parse().unwrap())
        .collect()
}

fn signal(id: i32, signal: i32) -> bool {
    // SAFETY: the call passes no memory, and the process is one that this test caused.
    unsafe { libc::kill(id, signal) == 0 }
}

/// Waits until these processes are gone or, as orphans may be for a while, dead.
fn assert_dead(ids: &[i32]) {
    for id in ids {
        let is_zombie = || {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z"))
        };
        eventually(|| (!signal(*id, 0) || is_zombie()).then_some(()));
    }
}

fn start(mut command: Command) -> Child {
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn children_die_with_the_solution() {
    let sandbox = with_solution("", ACTOR);
    forking_case(&sandbox, "child");
    assert_eq!(sandbox.verdicts(), "child=AC");
    assert_dead(&ids(&sandbox, "child"));
}

#[cfg(target_os = "linux")]
#[test]
fn children_that_left_the_group_die_too_also_after_a_timeout() {
    let sandbox = with_solution("time-limit-ms = 300", ACTOR);
    forking_case(&sandbox, "escape");
    forking_case(&sandbox, "linger");
    assert_eq!(sandbox.verdicts(), "escape=AC linger=TLE");
    assert_dead(&[ids(&sandbox, "escape"), ids(&sandbox, "linger")].concat());
    sandbox.assert_tidy();
}

#[test]
fn an_interrupt_leaves_nothing_and_gives_no_verdict() {
    let sandbox = with_solution("time-limit-ms = 100000", ACTOR);
    forking_case(&sandbox, "linger");
    for interrupt in [libc::SIGINT, libc::SIGTERM] {
        let baek = start(sandbox.command(&["test", "1"]));
        let ids = ids(&sandbox, "linger");
        signal(baek.id() as i32, interrupt);
        let output = baek.wait_with_output().unwrap();
        assert_eq!(
            (output.status.signal(), output.stdout),
            (Some(interrupt), Vec::new())
        );
        // Only Linux can find a child that has left its process group.
        if !cfg!(target_os = "linux") {
            signal(ids[1], libc::SIGKILL);
        }
        assert_dead(&ids);
        sandbox.assert_tidy();
        fs::remove_file(sandbox.path("linger")).unwrap();
    }
}

#[test]
fn an_interrupted_compile_leaves_nothing_and_is_not_cached() {
    let sandbox = with_solution("", ACTOR);
    sandbox.empty_cache();
    sandbox.case("a", "say 1", "1");
    let mut baek = start(sandbox.command(&["test", "1"]));
    eventually(|| {
        let mut folders = fs::read_dir(sandbox.path("target/baek/scratch"))
            .into_iter()
            .flatten()
            .flatten();
        let is_compiling = folders.any(|folder| folder.path().join("Main.rs").exists());
        (is_compiling || baek.try_wait().unwrap().is_some()).then_some(())
    });
    if baek.try_wait().unwrap().is_none() {
        signal(baek.id() as i32, libc::SIGINT);
    }
    baek.wait().unwrap();
    sandbox.assert_tidy();
    assert_eq!(sandbox.verdicts(), "a=AC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_of_the_shell_that_became_baek_is_left_alone() {
    let sandbox = with_solution("", ACTOR);
    sandbox.case("a", "say 1", "1");
    let script = "setsid sleep 60 >/dev/null 2>&1 & echo $! >job; exec \"$0\" test 1";
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_baek")])
        .current_dir(sandbox.path(""));
    assert!(shell.output().unwrap().status.success());
    assert!(
        signal(ids(&sandbox, "job")[0], libc::SIGKILL),
        "it was dead already"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn under_run_the_children_of_the_solution_end_with_it_and_with_us() {
    let sandbox = with_solution("", ACTOR);
    for verb in ["child", "stay"] {
        forking_case(&sandbox, verb);
        let mut command = sandbox.command(&["run", "1"]);
        command.stdin(fs::File::open(sandbox.path(&format!("testcases/1/{verb}.in"))).unwrap());
        let mut baek = start(command);
        let ids = ids(&sandbox, verb);
        if verb == "stay" {
            signal(baek.id() as i32, libc::SIGTERM);
        }
        baek.wait().unwrap();
        assert_dead(&ids);
    }
}

#[test]
fn cargo_and_its_children_end_with_us_and_leave_no_folder() {
    let sandbox = Sandbox::new();
    sandbox.problem(1, "[dependencies]\ncommon.workspace = true", "fn main() {}");
    sandbox.script(
        "slow-cargo",
        "pwd >\"$0.folder\"; sleep 600 & echo $$ $! >\"$0.ids\"; wait",
    );
    let mut command = sandbox.command(&["run", "1"]);
    command.env("CARGO", sandbox.path("slow-cargo"));
    let mut baek = start(command);
    let ids = ids(&sandbox, "slow-cargo.ids");
    signal(baek.id() as i32, libc::SIGTERM);
    baek.wait().unwrap();
    assert_dead(&ids);
    assert!(!fs::exists(sandbox.read("slow-cargo.folder").trim_end()).unwrap());
}
