//! `submit` and `bundle` on a solution that the judge's older compiler would refuse.
#![cfg(unix)]

use crate::sandbox::{Outcome, Sandbox};
use crate::submit::submit_on_x11;

const ROOT: &str = "fn main() {\n    let n = 17u64;\n    println!(\"{}\", n.isqrt());\n}\n";

fn with_solution(settings: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::with_settings(settings);
    sandbox.problem(1, "", solution);
    sandbox
}

fn submit(sandbox: &Sandbox) -> Outcome {
    submit_on_x11(sandbox, &["1"], &[])
}

/// Puts a `rustc` on the `PATH` whose toolchain is the folder `own`, where there is no Clippy.
fn hide_clippy(sandbox: &Sandbox) {
    let rustc = which::which("rustc").unwrap();
    let own = sandbox.path("own");
    let body = format!(
        "[ \"$2\" = sysroot ] && echo '{}' && exit\nexec '{}' \"$@\"",
        own.display(),
        rustc.display()
    );
    submit(sandbox);
    sandbox.script("bin/rustc", &body);
}

#[test]
#[ignore = "needs Clippy"]
fn a_newer_item_of_std_is_refused_with_its_line_and_the_ways_out() {
    let solution = ROOT.replace("n.isqrt());", "n.isqrt());\n    n.is_multiple_of(3);");
    let sandbox = with_solution("", &format!("#![allow(warnings, clippy::all)]\n{solution}"));
    sandbox.write("clippy.toml", "msrv = \"1.95\"\nno-such-key = 1");
    (submit(&sandbox).exits(1))
        .says("compile Rust 2021 with rustc 1.73")
        .says("problems/1/src/main.rs:4:22: `isqrt` needs 1.84")
        .says("problems/1/src/main.rs:5:7: `is_multiple_of` needs 1.87")
        .says("`edition = \"2024\"`")
        .says("`judge-rust = \"1.87\"`")
        .says("add --force");
    assert!(!sandbox.path("bin/xclip.input").exists());
    assert!(!sandbox.path("submit/1.rs").exists());

    let warning = "warning: the judge is only known";
    sandbox.baek(&["bundle", "1"]).exits(0).says(warning);
    (submit_on_x11(&sandbox, &["1", "--force"], &[]).exits(0))
        .says(warning)
        .says("Copied ");

    sandbox.edit("Cargo.toml", "baek]", "baek]\njudge-rust = \"1.84.1\"");
    (submit(&sandbox).exits(1))
        .says("is_multiple_of")
        .never_says("isqrt")
        .never_says("edition");
    sandbox.edit("Cargo.toml", "judge-rust", "# ");
    sandbox.edit("problems/1/Cargo.toml", "2021", "2024");
    submit(&sandbox).exits(0).never_says("needs");
}

#[test]
#[ignore = "needs Clippy"]
fn a_library_is_named_by_its_own_file_and_a_trait_may_supply_a_newer_method() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "algo/Cargo.toml",
        "[package]\nname = \"algo\"\nedition = \"2021\"",
    );
    let library = "pub fn unused() -> u8 { 4u8.midpoint(2) }\n\n\
                   pub fn root(n: u64) -> u64 {\n    n.isqrt()\n}\n";
    sandbox.write("algo/src/lib.rs", library);
    let dependency = "[dependencies]\nalgo = { path = \"../../algo\" }";
    sandbox.problem(1, dependency, "fn main() { algo::root(4); }");
    (submit(&sandbox).exits(1))
        .says("algo/src/lib.rs:4:7: `isqrt` needs 1.84")
        .never_says("midpoint");

    let own =
        "trait Root { fn isqrt(self) -> u64; }\nimpl Root for u64 { fn isqrt(self) -> u64 { 4 } }";
    sandbox.problem(1, "", &format!("{ROOT}{own}"));
    submit(&sandbox).exits(0);

    let as_itertools = "trait Tools: Iterator { fn chunk_by(&self) {} }\n\
                        fn main() { [1].chunk_by(|a, b| a == b).count(); }";
    sandbox.problem(1, "", as_itertools);
    submit(&sandbox).exits(1).says("`chunk_by` needs 1.77");
}

#[test]
fn a_chosen_compiler_decides_instead_and_a_dbg_is_named() {
    let rustc = toml_edit::Value::from(which::which("rustc").unwrap().to_str().unwrap());
    let solution = ROOT.replace(
        "17u64;",
        "dbg!(17u64);\n    #[cfg(local)]\n    dbg!(n); // dbg!(n)",
    );
    let sandbox = with_solution(&format!("rustc = {rustc}"), &solution);
    let outcome = submit(&sandbox);
    outcome
        .exits(0)
        .says("problems/1/src/main.rs:2:13: this `dbg!`");
    assert_eq!(outcome.stderr.matches("`dbg!`").count(), 1, "{outcome:?}");
}

#[test]
fn a_missing_clippy_is_always_mentioned_and_a_broken_one_is_no_verdict() {
    let sandbox = with_solution("", ROOT);
    hide_clippy(&sandbox);
    for _ in 0..2 {
        submit(&sandbox)
            .exits(0)
            .says("rustup component add clippy");
    }
    for crash in ["kill -SEGV $$", "exit 101", "exit 1"] {
        sandbox.script("own/bin/clippy-driver", crash);
        submit(&sandbox)
            .exits(2)
            .says("Clippy failed")
            .never_says("CE");
    }
    (submit_on_x11(&sandbox, &["1", "--force"], &[]).exits(0)).says("Clippy failed");

    std::fs::remove_file(sandbox.path("own/bin/clippy-driver")).unwrap();
    sandbox.problem(
        1,
        "",
        "fn main() {\n    let _ = [const { String::new() }; 2];\n}",
    );
    (submit(&sandbox).exits(1)).says("main.rs:2:14: a `const` block needs 1.79");
}

#[test]
fn a_judge_rust_that_is_no_version_is_an_error() {
    for value in ["1.9", "\"stable\"", "\"2021\"", "\"1.\"", "\"1.90.0.0\""] {
        (submit(&with_solution(&format!("judge-rust = {value}"), ROOT)).exits(2))
            .says("Cargo.toml: `judge-rust` in [workspace.metadata.baek]")
            .says("such as \"1.90\"");
    }
}
