//! `test --watch`.

use std::fs::{self, File};
use std::process::Child;

use crate::judging::eventually;
use crate::sandbox::Sandbox;

/// Ends the watch, also when an assertion fails.
struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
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

    let log = File::create(sandbox.path("log")).unwrap();
    let mut command = sandbox.command(&["test", "1", "--watch", "--json"]);
    let _watch = Watch(
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let mut seen: usize = 0;
    let mut expect = |text: &str| {
        seen += eventually(|| sandbox.read("log")[seen..].find(text)) + text.len();
    };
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
