//! The files that `init` ships for editors.

use std::fs;
use std::process::Command;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox, cargo};
use crate::update::fresh;

const LIST: &str = "testcases/.editor/helpers.rs";
const ADVICE: &str = "add \"testcases\" to `members`";

/// What the task `label` puts in the Problems panel, as `FILE:LINE:COLUMN MESSAGE`.
fn problems(sandbox: &Sandbox, label: &str, open_folder: &str) -> Vec<String> {
    let file: Value = serde_json::from_str(&sandbox.read(".vscode/tasks.json")).unwrap();
    let mut tasks = file["tasks"].as_array().unwrap().iter();
    let task = tasks.find(|task| task["label"] == label).unwrap();
    assert_eq!(task["options"]["cwd"], "${fileDirname}");
    let args = task["args"].as_array().unwrap().iter();
    let mut command = sandbox.command(&Vec::from_iter(args.filter_map(Value::as_str)));
    command.current_dir(sandbox.path(open_folder));
    let outcome = Outcome::from(command.output().unwrap());
    let printed = outcome.stderr + &outcome.stdout;
    let lines = Vec::from_iter(printed.lines());

    let mut found = Vec::new();
    for matcher in task["problemMatcher"].as_array().unwrap() {
        let patterns = matcher["pattern"].as_array().unwrap();
        // Most paths start at the workspace, but that of a library outside it is absolute.
        assert_eq!(
            matcher["fileLocation"],
            json!(["autoDetect", "${workspaceFolder}"])
        );
        let windows = lines.windows(patterns.len());
        found.extend(windows.filter_map(|lines| problem(patterns, lines)));
    }
    found
}

/// The problem in `lines`, if each matches its pattern.
fn problem(patterns: &[Value], lines: &[&str]) -> Option<String> {
    let mut fields = ["file", "line", "column", "message"].map(|name| (name, ""));
    for (pattern, line) in patterns.iter().zip(lines) {
        let regex = Regex::new(pattern["regexp"].as_str().unwrap()).unwrap();
        let groups = regex.captures(line)?;
        for (name, text) in &mut fields {
            if let Some(group) = pattern[*name].as_u64() {
                *text = groups.get(group as usize).unwrap().as_str();
            }
        }
    }
    let [file, line, column, message] = fields.map(|(_, text)| text);
    Some(format!("{file}:{line}:{column} {message}").replace('\\', "/"))
}

/// Problem 1 has one case, and a solution with `statement` on line 2.
fn with_statement(sandbox: &Sandbox, statement: &str) {
    sandbox.problem(1, "", &format!("fn main() {{\n{statement}\n}}\n"));
    sandbox.case("a", "", "");
}

const TEST: &str = "baek: test this problem";
const PANIC: &str = "panic!(\"at 1:2: no\")";

#[test]
fn the_tasks_find_the_open_problem_and_the_places_of_its_errors() {
    let sandbox = fresh();
    for (statement, wanted) in [
        ("let _: u8 = \"\";", "2:13 mismatched types"),
        ("let = 1;", "2:5 expected pattern, found `=`"),
        (PANIC, "2:1 at 1:2: no"),
    ] {
        with_statement(&sandbox, statement);
        for task in [TEST, "baek: submit this problem"] {
            let found = problems(&sandbox, task, "problems/1/src");
            assert_eq!(found, [format!("problems/1/src/main.rs:{wanted}")]);
        }
    }

    // This panic is inside the standard library.
    with_statement(&sandbox, "let _ = [1].iter().step_by(0);");
    let found = problems(&sandbox, TEST, "problems/1");
    let is_the_call = |found: &String| found.starts_with("problems/1/src/main.rs:2:");
    assert!(found.iter().any(is_the_call), "{found:?}");

    with_statement(&sandbox, "let x = 1;");
    let warning = "problems/1/src/main.rs:2:5 unused variable: `x`";
    for (body, wanted) in [
        ("nothing", "cannot find value `nothing` in this scope"),
        (PANIC, "at 1:2: no"),
    ] {
        sandbox.write("testcases/1/checker.rs", format!("fn main() {{ {body} }}"));
        let wanted = format!("testcases/1/checker.rs:1:13 {wanted}");
        assert_eq!(problems(&sandbox, TEST, "testcases/1"), [warning, &wanted]);
    }
}

#[test]
fn a_panic_in_a_library_outside_the_workspace_leads_to_its_file() {
    let (sandbox, outside) = (fresh(), Sandbox::new());
    outside.write(
        "Cargo.toml",
        "[package]\nname = \"far\"\nedition = \"2021\"",
    );
    outside.write("src/lib.rs", format!("pub fn fail() {{\n{PANIC}\n}}"));
    let path = toml_edit::Value::from(outside.path("").to_str().unwrap());
    let tables = format!("[dependencies]\nfar.path = {path}");
    sandbox.problem(1, &tables, "fn main() { far::fail() }");
    sandbox.case("a", "", "");
    let file = outside.path("src/lib.rs").display().to_string();
    let wanted = format!("{file}:2:1 at 1:2: no").replace('\\', "/");
    assert_eq!(problems(&sandbox, TEST, "problems/1")[0], wanted);
}

#[test]
#[ignore = "needs Rust 1.63: the rustup toolchain, or the compiler that OLD_RUSTC names"]
fn panics_are_found_and_testkit_works_on_the_oldest_compiler() {
    let sandbox = fresh();
    let rustc = toml_edit::Value::from(std::env::var("OLD_RUSTC").unwrap_or("1.63".to_owned()));
    sandbox.edit(
        "Cargo.toml",
        "# judge-rust =",
        &format!("rustc = {rustc} #"),
    );
    with_statement(&sandbox, "");
    let checker = "fn main() { testkit::check(|input, _, _| { input.word(); }) }";
    sandbox.write("testcases/1/checker.rs", checker);
    assert_eq!(
        problems(&sandbox, TEST, "problems/1"),
        ["testcases/1/checker.rs:1:50 in the input: expected a word, found nothing more"]
    );
}

#[test]
fn the_problems_that_are_worked_on_are_listed_once_and_the_earliest_make_room() {
    let sandbox = fresh();
    let listed = || -> Vec<u32> {
        let list = sandbox.read(LIST);
        let ids = list.lines().filter_map(|line| line.split('"').nth(1));
        ids.map(|id| id.strip_prefix("../").unwrap().parse().unwrap())
            .collect()
    };
    sandbox.write("testcases/1000/generator.rs", "");
    sandbox.problem(7, "", "");
    sandbox.problem(8, "", "");
    sandbox.baek(&["update"]).exits(0).never_says(ADVICE);
    assert_eq!(listed(), [1000]);
    for args in [
        ["new", "9"],
        ["test", "8"],
        ["stress", "7"],
        ["test", "6"],
        ["new", "9"],
    ] {
        sandbox.baek(&args);
    }
    assert_eq!(listed(), [1000, 9, 8, 7]);

    for id in 2000..2298 {
        sandbox.problem(id, "", "");
        sandbox.write(&format!("testcases/{id}/checker.todo"), "");
    }
    sandbox.baek(&["update"]).exits(0);
    assert_eq!(
        listed(),
        Vec::from_iter([8, 7].into_iter().chain(2000..2298))
    );
}

#[test]
fn update_never_lists_a_member_that_is_missing_and_asks_where_it_cannot_add_it() {
    let released = include_str!("first-release-manifest.toml");
    let sandbox = fresh();
    fs::remove_file(sandbox.path(".baek-shipped.toml")).unwrap();
    sandbox.write("Cargo.toml", format!("{released}# Mine.\n"));
    sandbox.baek(&["update"]).exits(0).says(ADVICE);

    sandbox.write("Cargo.toml", released);
    fs::remove_file(sandbox.path("testcases/Cargo.toml")).unwrap();
    sandbox.baek(&["update"]).exits(0).never_says(ADVICE);
    assert_eq!(sandbox.read("Cargo.toml"), released);
}

#[test]
#[ignore = "needs rustfmt, and itertools from the registry"]
fn cargo_ignores_the_helpers_and_with_the_editors_cfg_finds_them() {
    let sandbox = fresh();
    sandbox.problem(1000, "", "fn main() {}");
    let helper =
        "mod beside; fn main() { testkit::check(|_, _, _| drop(common::Reader::stdin())) }";
    for role in [
        "checker",
        "interactor",
        "generator",
        "reference",
        "validator",
    ] {
        sandbox.write(&format!("testcases/1000/{role}.rs"), helper);
    }
    sandbox.write("testcases/1000/beside.rs", "");
    sandbox.baek(&["update"]).exits(0);
    let check = |flags: &str| {
        let mut command = Command::new(cargo());
        command
            .args(["check", "--workspace"])
            .env("RUSTFLAGS", flags);
        command.env("CARGO_TARGET_DIR", sandbox.path("target"));
        Outcome::from(command.current_dir(sandbox.path("")).output().unwrap())
    };
    check("--cfg rust_analyzer")
        .exits(0)
        .says("1000/checker.rs");

    sandbox.write("testcases/1000/beside.rs", "unfinished");
    sandbox.write("common/src/lib.rs", "");
    let mut format = Command::new(cargo());
    format.arg("fmt").current_dir(sandbox.path(""));
    Outcome::from(format.output().unwrap()).exits(0);
    check("").exits(0).never_says("warning");
}
