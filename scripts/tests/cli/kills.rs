//! A command that is killed at any moment loses nothing, and the next run finishes its job.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use crate::fixtures::{PAGE, Page, snapshot};
use crate::sandbox::{Outcome, Sandbox};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The files of a workspace, without the cache, drafts, and names that were only reserved.
fn files(root: &Path) -> Files {
    let is_draft = |name: &str| {
        name.starts_with(".tmp") || (name.starts_with(".baek-") && !name.ends_with(".toml"))
    };
    let mut files = Files::new();
    for name in entries(root) {
        let path = root.join(&name);
        match fs::read(&path) {
            Ok(bytes) => files.extend([(name, bytes)]),
            Err(_) => files.extend(
                snapshot(&path)
                    .into_iter()
                    .filter_map(|(below, bytes)| Some((name.join(below), bytes?))),
            ),
        }
    }
    files.retain(|path, bytes| {
        !(path.iter().any(|name| is_draft(name.to_str().unwrap()))
            || (is_backup(path) && bytes.is_empty()))
    });
    files
}

fn entries(root: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(root)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .filter(|name| name != "target")
        .map(PathBuf::from)
        .collect()
}

fn is_backup(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.to_str().unwrap().starts_with("old"))
}

/// `files`, with backups known by their contents instead of their numbers.
fn unnumbered(files: &Files) -> Vec<(PathBuf, &[u8])> {
    let mut all = Vec::from_iter(files.iter().map(|(path, bytes)| match is_backup(path) {
        true => (path.with_extension("old"), &bytes[..]),
        false => (path.clone(), &bytes[..]),
    }));
    all.sort();
    all
}

/// Kills `baek ARGS` while it writes, each time in the workspace as `sandbox` has it now.
/// `KILLS` in the environment sets how many kills must come between two writes.
fn survives(sandbox: &Sandbox, args: &str) {
    let root = sandbox.path("");
    if !sandbox.path("stdin").exists() {
        sandbox.write("stdin", "");
    }
    let before = files(&root);
    let restore = || {
        for path in entries(&root).iter().map(|name| root.join(name)) {
            fs::remove_file(&path)
                .or_else(|_| fs::remove_dir_all(&path))
                .unwrap();
        }
        for (path, bytes) in &before {
            sandbox.write(path.to_str().unwrap(), bytes);
        }
    };
    let command = || -> Command {
        let mut command = sandbox.command(&Vec::from_iter(args.split(' ')));
        // As over SSH with no display, so that `submit` reaches no desktop.
        command.env("SSH_CONNECTION", "test");
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "TMUX"] {
            command.env_remove(variable);
        }
        command.stdin(File::open(sandbox.path("stdin")).unwrap());
        command
    };
    let finish = || {
        Outcome::from(command().output().unwrap()).exits(0);
    };
    finish();
    restore();
    finish();
    let after = files(&root);
    assert_ne!(before, after);

    let changed =
        Vec::from_iter((after.iter()).filter(|&(path, bytes)| before.get(path) != Some(bytes)));
    let wanted = env::var("KILLS").map_or(3, |count| count.parse().unwrap());
    let (mut random, mut midway) = (fastrand::Rng::with_seed(1), 0);
    for round in 0.. {
        if midway == wanted {
            return;
        }
        assert!(
            round < 1000 * wanted,
            "only {midway} kills came between two writes"
        );
        restore();
        let mut child = command()
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The kill follows the first change to one of the files. In the first rounds it may come
        // sooner, after a number of looks.
        let mut looks = 0..if round < 4 { 100 << round } else { usize::MAX };
        let (path, _) = random.choice(&changed).unwrap();
        let is_unchanged = || fs::read(root.join(path)).ok().as_ref() == before.get(*path);
        while is_unchanged() && looks.next().is_some() && child.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();

        let now = files(&root);
        for (path, bytes) in &now {
            let is_whole = [&before, &after]
                .iter()
                .any(|all| all.get(path) == Some(bytes));
            assert!(is_whole || is_backup(path), "{round}: {path:?} is damaged");
        }
        for (path, bytes) in &before {
            let is_kept = |all: &Files| all.values().any(|other| other == bytes);
            assert!(
                is_kept(&now) || !is_kept(&after),
                "{round}: {path:?} is lost"
            );
        }
        midway += usize::from(now != before && now != after);
        finish();
        assert!(
            unnumbered(&files(&root)) == unnumbered(&after),
            "round {round}"
        );
    }
}

fn with_a_page() -> Sandbox {
    let sandbox = Sandbox::new();
    let samples = [("1\n", "2\n"); 10];
    sandbox.write(
        "page.html",
        Page {
            samples: &samples,
            ..PAGE
        }
        .html(),
    );
    sandbox
}

fn with_a_file_in_the_way() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(1, "", "fn main() {}");
    sandbox.write("testcases/1/a.in", "");
    sandbox.write("submit/1.rs", "written by hand");
    sandbox
}

#[test]
fn new() {
    survives(&with_a_page(), "new page.html");
}

#[test]
fn new_on_an_existing_problem() {
    let sandbox = with_a_page();
    sandbox.problem(99001, "# mine", "my solution");
    for number in 1..=10 {
        for side in ["in", "out"] {
            let name = format!("testcases/99001/sample-{number}.{side}");
            sandbox.write(&name, &name);
        }
    }
    survives(&sandbox, "new page.html");
}

#[test]
fn case() {
    let sandbox = with_a_file_in_the_way();
    sandbox.write("stdin", "1 2\n");
    survives(&sandbox, "case 1 mine --expect 3");
}

#[test]
fn import() {
    let sandbox = Sandbox::new();
    for id in 1000..1008 {
        for name in ["main.rs", "1.in", "1.ans", "checker.py"] {
            sandbox.write(
                &format!("old/{id}/{name}"),
                format!("fn main() {{}} // {id} {name}"),
            );
        }
    }
    survives(&sandbox, "import old");
}

#[test]
fn update() {
    survives(&crate::update::old(), "update");
}

#[test]
fn bundle() {
    survives(&with_a_file_in_the_way(), "bundle 1");
}

/// On Windows, this would replace the developer's own clipboard.
#[cfg(unix)]
#[test]
fn submit() {
    survives(&with_a_file_in_the_way(), "submit 1 --no-browser");
}
