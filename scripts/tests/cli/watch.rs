//! `test --watch`.

use std::fs::{self, File};
use std::process::Child;

use crate::judging::{eventually, with_solution};
use crate::sandbox::Sandbox;

/// A running `baek test 1 --watch`. It ends when dropped, also when an assertion fails.
struct Watch<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    seen_bytes: usize,
}

impl<'a> Watch<'a> {
    fn start(sandbox: &'a Sandbox, flags: &[&str]) -> Self {
        let log = File::create(sandbox.path("log")).unwrap();
        let mut command = sandbox.command(&["test", "1", "--watch", "--json"]);
        command
            .args(flags)
            .stdout(log.try_clone().unwrap())
            .stderr(log);
        Self {
            sandbox,
            child: command.spawn().unwrap(),
            seen_bytes: 0,
        }
    }

    /// Waits until it prints `text`, after all that was expected before.
    #[track_caller]
    fn expect(&mut self, text: &str) {
        let place = eventually(|| self.sandbox.read("log")[self.seen_bytes..].find(text));
        self.seen_bytes += place + text.len();
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn every_kind_of_save_brings_a_new_verdict() {
    let sandbox = Sandbox::new();
    let library = |number: u32| format!("pub const NUMBER: u32 = {number};\n");
    let solution =
        |factor: u32| format!("fn main() {{ println!(\"{{}}\", numbers::NUMBER * {factor}) }}\n");
    sandbox.write(
        "numbers/Cargo.toml",
        "[package]\nname = \"numbers\"\nversion = \"0.0.0\"\nedition = \"2021\"\n",
    );
    sandbox.write("numbers/src/lib.rs", library(1));
    sandbox.problem(
        1,
        "[dependencies]\nnumbers = { path = \"../../numbers\" }",
        &solution(1),
    );
    sandbox.case("a", "", "1");

    let mut watch = Watch::start(&sandbox, &[]);
    let mut expect = |text: &str| watch.expect(text);
    let save_by_rename = |path: &str, text: String| {
        sandbox.write("saving", text);
        fs::rename(sandbox.path("saving"), sandbox.path(path)).unwrap();
    };

    expect("\"AC\"");
    save_by_rename("problems/1/src/main.rs", solution(2));
    expect("\"WA\"");
    sandbox.write("testcases/1/a.out", "2\n");
    expect("\"AC\"");
    save_by_rename("numbers/src/lib.rs", library(3));
    expect("\"WA\"");
    sandbox.edit("problems/1/Cargo.toml", "[dependencies]", "[dependencies");
    expect("not valid TOML");
    sandbox.edit("problems/1/Cargo.toml", "[dependencies", "[dependencies]");
    sandbox.case("b", "", "6");
    expect("\"b\",\"verdict\":\"AC\"");
}

#[test]
fn files_outside_the_problem_are_watched_even_while_they_are_missing_or_broken() {
    let sandbox = with_solution(
        "",
        "#[cfg(local)]\n#[path = \"../../../shared/number.rs\"]\nmod number;\n\
         fn main() { println!(\"{}\", number::N) }\n",
    );
    sandbox.case("a", "", "1");
    sandbox.write("shared/number.rs", "pub const N: u32 = (;");
    let mut watch = Watch::start(&sandbox, &["--debug"]);
    watch.expect("number.rs");
    sandbox.write(
        "shared/number.rs",
        "pub const N: u32 = include!(\"value.txt\");",
    );
    watch.expect("value.txt");
    sandbox.write("shared/value.txt", "1");
    watch.expect("\"AC\"");
    sandbox.write("shared/value.txt", "22");
    watch.expect("\"WA\"");

    let takes_22 = "fn main() {
        assert!(std::fs::read(std::env::args().nth(2).unwrap()).unwrap().starts_with(b\"22\"))
    }";
    sandbox.write("shared/checker.rs", takes_22);
    sandbox.write(
        "testcases/1/checker.rs",
        "include!(\"../../shared/checker.rs\");",
    );
    watch.expect("\"AC\"");
    sandbox.write("shared/checker.rs", "fn main() { std::process::exit(2) }");
    watch.expect("\"PE\"");
}

#[test]
fn what_cargo_reads_is_watched_even_while_cargo_fails() {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = \"numbers\"\nversion = \"0.0.0\"\n";
    sandbox.write("numbers/Cargo.toml", "[package");
    sandbox.write("numbers/src/lib.rs", "pub const NUMBER: u32 = 1;");
    sandbox.problem(
        1,
        "[dependencies]\nnumbers = { path = \"../../numbers\" }",
        "fn main() { println!(\"{}\", numbers::NUMBER) }",
    );
    sandbox.case("a", "", "1");
    let mut watch = Watch::start(&sandbox, &[]);
    watch.expect("Cargo says");
    sandbox.write("numbers/Cargo.toml", manifest);
    watch.expect("\"AC\"");
    for (file, broken, sound) in [
        (".cargo/config.toml", "[build", ""),
        ("Cargo.lock", "[[package]]\nsource = ", "version = 3"),
    ] {
        sandbox.write(file, broken);
        watch.expect("Cargo says");
        sandbox.write(file, sound);
        watch.expect("\"AC\"");
    }
}

#[test]
fn a_file_that_a_build_script_names_is_watched() {
    let sandbox = Sandbox::new();
    let manifest = "[package]\nname = \"numbers\"\nedition = \"2021\"\n";
    sandbox.write("numbers/Cargo.toml", manifest);
    sandbox.write(
        "numbers/build.rs",
        "fn main() { let number = std::fs::read_to_string(\"../data/number\").unwrap();\n\
         println!(\"cargo:rerun-if-changed=../data/number\\ncargo:rustc-env=N={number}\") }",
    );
    sandbox.write("numbers/src/lib.rs", "pub const N: &str = env!(\"N\");");
    sandbox.write("data/number", "1");
    sandbox.problem(
        1,
        "[dependencies]\nnumbers = { path = \"../../numbers\" }",
        "fn main() { println!(\"{}\", numbers::N) }",
    );
    sandbox.case("a", "", "1");
    let mut watch = Watch::start(&sandbox, &[]);
    watch.expect("\"AC\"");
    sandbox.write("data/number", "22");
    watch.expect("\"WA\"");
}

#[cfg(unix)]
#[test]
fn a_case_behind_a_link_to_a_folder_is_watched() {
    let sandbox = with_solution("", "fn main() {}");
    sandbox.case("a", "", "");
    sandbox.write("data/b.in", "");
    sandbox.write("data/b.ans", "");
    std::os::unix::fs::symlink("../../data", sandbox.path("testcases/1/secret")).unwrap();
    let mut watch = Watch::start(&sandbox, &[]);
    watch.expect("Watching");
    sandbox.write("data/b.ans", "1");
    watch.expect("\"WA\"");
}
