//! The machine's faults are not the solution's, and compiling has limits.

use crate::judging::{ACTOR, with_solution};
use crate::sandbox::Sandbox;

#[test]
fn an_endless_compile_is_stopped() {
    let sandbox = Sandbox::with_settings("compile-time-limit-ms = 1000");
    let endless =
        "#![allow(long_running_const_eval)]\nconst N: u8 = loop {};\nfn main() { print!(\"{N}\") }";
    sandbox.problem(1, "", endless);
    let run = sandbox.baek(&["run", "1"]);
    run.exits(2)
        .says("more than 1 s")
        .says("compile-time-limit-ms");
    sandbox.assert_tidy();
}

#[test]
fn a_greedy_compile_is_stopped_and_not_remembered() {
    let sandbox = Sandbox::with_settings("compile-memory-limit-mb = 10");
    // It compiles for long enough to be looked at.
    let calls = "std::hint::black_box(format!(\"{}\", 1.5));".repeat(600);
    sandbox.problem(1, "", &format!("fn main() {{ {calls} println!(\"1\") }}"));
    sandbox.case("a", "", "1");
    let test = sandbox.baek(&["test", "1"]);
    test.exits(2)
        .says("more than 10 MB")
        .says("compile-memory-limit-mb");
    sandbox.edit("Cargo.toml", "mb = 10", "mb = 4000");
    assert_eq!(sandbox.verdicts(), "a=AC");
}

#[test]
fn an_error_with_no_place_may_still_be_the_solutions() {
    let unlinked = "extern \"C\" { fn nowhere(); }\nfn main() { unsafe { nowhere() } }";
    for (solution, words) in [(unlinked, "nowhere"), ("", "`main` function not found")] {
        with_solution("", solution)
            .baek(&["run", "1"])
            .exits(1)
            .says(words);
    }
    let quoting = with_solution("", "fn main() { \"No space left on device\" }");
    quoting.baek(&["run", "1"]).exits(1);
}

#[test]
fn variables_that_the_judge_lacks_change_nothing() {
    let unstable = with_solution("", "#![feature(never_type)]\nfn main() {}");
    let plain = with_solution("", "#![feature(never_type)]\nfn main() {}").baek(&["run", "1"]);
    let bootstrapped = unstable.baek_with(&[("RUSTC_BOOTSTRAP", "1")], &["run", "1"]);
    assert_eq!(bootstrapped.code, plain.code);

    let sandbox = with_solution("", ACTOR);
    sandbox.case("a", "deep-thread", "");
    let test = sandbox.baek_with(&[("RUST_MIN_STACK", "100000000")], &["test", "1"]);
    test.exits(1).says("stack overflow");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Command;

    use super::*;
    use crate::sandbox::Outcome;

    /// Runs `script`, in which `$0` is the tool, with `shell` and its arguments.
    fn scripted(sandbox: &Sandbox, shell: &[&str], script: &str) -> Outcome {
        let mut command = Command::new(shell[0]);
        command
            .args(&shell[1..])
            .args(["-c", script, env!("CARGO_BIN_EXE_baek")]);
        command
            .current_dir(sandbox.path(""))
            .output()
            .unwrap()
            .into()
    }

    /// A `PATH` on which the sandbox's `bin` comes first.
    fn path_with_bin(sandbox: &Sandbox) -> String {
        let rest = std::env::var("PATH").unwrap();
        format!("{}:{rest}", sandbox.path("bin").display())
    }

    #[test]
    fn a_limit_of_the_shell_is_lifted_or_else_named() {
        let sandbox = with_solution("time-limit-ms = 20000", ACTOR);
        let megabyte = "x".repeat(1 << 20);
        sandbox.case("deep", "recurse 300000", "");
        sandbox.case("wide", "reserve 3000", "");
        sandbox.case("slow", "loop", "");
        sandbox.case("long", "flood", &megabyte);
        sandbox.case("wrong", "panic", "");
        sandbox.baek(&["test", "1", "--case", "deep"]).exits(0);
        let under = |limit: &str, args: &str| {
            scripted(
                &sandbox,
                &["sh"],
                &format!("ulimit {limit}; exec \"$0\" {args}"),
            )
        };
        for (limit, case, words) in [
            ("-s 8192", "deep", "the stack, 8192 KB"),
            ("-v 2000000", "wide", "memory, 2000000 KB"),
            ("-d 2000000", "wide", "memory, 2000000 KB"),
            ("-t 2", "slow", "CPU time, 2 s"),
            ("-f 500", "long", "the size of a file"),
        ] {
            let test = under(limit, &format!("test 1 --case {case}"));
            test.exits(2)
                .says(words)
                .says(&format!("ulimit {}", &limit[..2]));
            under(limit, "test 1 --case wrong").exits(1).says("RE");
        }
        under("-s 8192", "run 1 <testcases/1/deep.in")
            .exits(2)
            .says("ulimit -s");
        under("-S -s 8192", "test 1 --case deep").exits(0);
        under("-S -v 2000000", "test 1 --case wide")
            .exits(1)
            .says("MLE");

        sandbox.edit("problems/1/src/main.rs", "out of ideas", "a new build");
        under("-f 500", "test 1 --case deep")
            .exits(2)
            .says("ulimit -");
        sandbox.baek(&["test", "1", "--case", "deep"]).exits(0);
    }

    #[test]
    fn an_output_that_takes_no_more_is_not_the_solutions_fault() {
        let sandbox = with_solution("", "fn main() { println!(\"1\") }");
        scripted(&sandbox, &["sh"], "\"$0\" run 1 >/dev/full")
            .exits(2)
            .says("cannot write the output: No space left");
        scripted(
            &sandbox,
            &["sh"],
            "\"$0\" run 1 >/dev/null && \"$0\" run 1 >kept",
        )
        .exits(0);
        assert_eq!(sandbox.read("kept"), "1\n");

        let (_, unread) = std::io::pipe().unwrap();
        Outcome::from(
            sandbox
                .command(&["run", "1"])
                .stdout(unread)
                .output()
                .unwrap(),
        )
        .exits(2)
        .says("no longer read");
    }

    #[test]
    fn a_killed_solution_compiler_or_linker_gives_no_verdict() {
        let sandbox = with_solution("", ACTOR);
        sandbox.empty_cache();
        sandbox.case("a", &format!("raise {}", libc::SIGKILL), "");
        let path = path_with_bin(&sandbox);
        // Only the first link is killed, so that an empty program would build.
        for (victim, words) in [
            ("$$", "failed because of this machine"),
            ("$PPID", "SIGKILL"),
        ] {
            sandbox.script("bin/cc", &format!("rm \"$0\"; kill -9 {victim}"));
            sandbox
                .baek_with(&[("PATH", &path)], &["test", "1"])
                .exits(2)
                .says(words);
        }
        sandbox
            .baek(&["test", "1"])
            .exits(2)
            .says("killed from outside");
    }

    #[test]
    fn a_linker_that_is_killed_while_libraries_are_tried_whole_gives_no_verdict() {
        let sandbox = Sandbox::new();
        sandbox.problem(
            1,
            "[dependencies]\nlib.path = \"../../lib\"",
            "fn main() { lib::run() }",
        );
        sandbox.write(
            "lib/Cargo.toml",
            "[package]\nname = \"lib\"\nedition = \"2021\"",
        );
        // Trimming cannot follow this path, so only the whole library reaches the linker.
        sandbox.write(
            "lib/src/lib.rs",
            "mod tools { pub fn second() {} }\n\
             macro_rules! backwards { ($a:tt $b:tt $c:tt) => { $c $b $a() } }\n\
             pub fn run() { backwards!(second::tools) }",
        );
        sandbox.script("bin/cc", "kill -9 $$");
        sandbox
            .baek_with(&[("PATH", &path_with_bin(&sandbox))], &["bundle", "1"])
            .exits(2)
            .says("failed because of this machine");
        sandbox
            .baek(&["bundle", "1"])
            .exits(0)
            .says("only with its libraries whole");
    }

    #[test]
    #[ignore = "needs leave to mount a tmpfs in a namespace of its own"]
    fn a_full_disk_is_named_whenever_it_fills() {
        let sandbox = with_solution("time-limit-ms = 20000", ACTOR);
        let text = "1234567\n".repeat(100_000);
        for name in ["a", "b", "c"] {
            sandbox.case(name, &format!("copy\n{text}"), &text);
        }
        sandbox.write("target/keep", "");
        let mut codes = Vec::new();
        for kilobytes in [
            8, 24, 100, 1000, 3000, 4500, 5000, 5500, 6000, 6500, 7000, 30_000,
        ] {
            let script = format!(
                "mount -t tmpfs -o size={kilobytes}k tmpfs target || exit 9; \"$0\" test 1; code=$?; \
                 mount -o remount,size=50m tmpfs target; \"$0\" test 1 >&2 || exit 8; exit $code"
            );
            let test = scripted(
                &sandbox,
                &["unshare", "--map-root-user", "--mount", "sh"],
                &script,
            );
            if test.code != Some(0) {
                let is_named =
                    ["is full", "No space left"].map(|words| test.stderr.contains(words));
                assert!(
                    test.exits(2).stdout.is_empty() && is_named.contains(&true),
                    "{test:?}"
                );
            }
            codes.push(test.code);
        }
        assert_eq!((codes[0], codes.pop()), (Some(2), Some(Some(0))));
    }

    #[test]
    #[ignore = "needs g++, and leave to mount a tmpfs in a namespace of its own"]
    fn a_full_disk_leaves_no_poor_model_of_a_validator_in_the_cache() {
        let sandbox = with_solution("", "fn main() { println!(\"1\") }");
        let list = r#"int n = number(1, 90000, "N", readEoln); inf.readInts(n, 1, 999, "a"); inf.readEoln();"#;
        sandbox.write("testcases/testlib.h", crate::drawing::TESTLIB);
        sandbox.helper("validator.cpp", crate::drawing::validator(list));
        sandbox.stress("2").exits(0);
        std::fs::remove_dir_all(sandbox.path("target/baek/validators")).unwrap();
        let script = "mount -t tmpfs -o size=100k tmpfs target/baek/scratch || exit 9; \"$0\" stress 1 --runs 2";
        let shell = ["unshare", "--map-root-user", "--mount", "sh"];
        scripted(&sandbox, &shell, script).exits(2).says("is full");
        sandbox
            .stress("2")
            .exits(0)
            .says("N reached 90000 of 90000");
    }
}
