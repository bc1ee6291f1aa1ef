//! What the tests of `test`, `run` and `stress` share.

use std::fs;
use std::thread;
use std::time::{Duration, Instant};

pub use crate::sandbox::ACTOR;
use crate::sandbox::{Outcome, Sandbox};

/// A workspace whose problem 1 has `solution`, with `settings` as its limits.
pub fn with_solution(settings: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(1, &format!("[package.metadata.baek]\n{settings}"), solution);
    sandbox
}

impl Sandbox {
    /// Adds a case to problem 1.
    pub fn case(&self, name: &str, input: &str, expected: &str) {
        self.write(&format!("testcases/1/{name}.in"), format!("{input}\n"));
        self.write(&format!("testcases/1/{name}.out"), format!("{expected}\n"));
    }

    /// Replaces the first `from` in a file, where it must occur.
    #[track_caller]
    pub fn edit(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "no {from:?} in {relative}");
        self.write(relative, text.replacen(from, to, 1));
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn script(&self, relative: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(relative), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// `baek ARGS`, with these variables set.
    pub fn baek_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Outcome {
        let mut command = self.command(args);
        command
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .into()
    }

    /// `CASE=VERDICT …` for problem 1.
    pub fn verdicts(&self) -> String {
        let rows = self.baek(&["test", "1", "--json"]).rows();
        let pairs = rows
            .iter()
            .map(|row| format!("{}={}", row["case"], row["verdict"]));
        pairs.collect::<Vec<String>>().join(" ").replace('"', "")
    }

    /// Checks that no temporary file is left.
    #[track_caller]
    pub fn assert_tidy(&self) {
        let left: Vec<_> = fs::read_dir(self.path("target/baek/scratch"))
            .unwrap()
            .collect();
        assert!(left.is_empty(), "{left:?}");
    }
}

impl Outcome {
    /// The objects that `--json` printed.
    #[track_caller]
    pub fn rows(&self) -> Vec<serde_json::Value> {
        assert!(!self.stdout.is_empty(), "{}", self.stderr);
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Checks that neither stream holds `text`.
    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in {self:#?}"
        );
        self
    }
}

/// Waits for `probe` to give a value. The deadline only keeps a broken build from hanging.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(90),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(10));
    }
}
