//! `baek update`, on workspaces from a made-up older release.

use std::fs;

use toml_edit::{Array, DocumentMut, value};
use xxhash_rust::xxh3::xxh3_64;

use crate::fixtures::snapshot;
use crate::sandbox::{Sandbox, repository};

const RECORD: &str = ".baek-shipped.toml";
const OLD_MANIFEST: &str = "[package]\nname = \"common\"\nversion = \"0.0.1\"\n";
const OLD_RELEASE: [(&str, &str); 6] = [
    (".gitignore", "/target/\n"),
    ("retired.toml", "gone = true\n"),
    ("common/Cargo.toml", OLD_MANIFEST),
    ("common/src/lib.rs", "//! Old.\nmod retired;\n"),
    ("common/src/retired/mod.rs", "// Gone.\n"),
    ("testcases/.editor/testkit/src/retired.rs", "// Gone.\n"),
];

pub fn fresh() -> Sandbox {
    let sandbox = Sandbox::new();
    fs::remove_file(sandbox.path("Cargo.toml")).unwrap();
    sandbox.baek(&["init", "."]).exits(0);
    sandbox.problem(1000, "", "mine");
    sandbox.write("testcases/1000/a.in", "mine");
    sandbox
}

/// Writes a file as a release would have: with its hash in the record.
fn ship(sandbox: &Sandbox, name: &str, text: &str) {
    let mut record: DocumentMut = sandbox.read(RECORD).parse().unwrap();
    let hash = format!("{:016x}", xxh3_64(text.trim_end().as_bytes()));
    record["files"][name] = value(Array::from_iter([hash]));
    sandbox.write(RECORD, record.to_string());
    sandbox.write(name, text);
}

pub fn old() -> Sandbox {
    let sandbox = fresh();
    fs::remove_dir_all(sandbox.path("common/src")).unwrap();
    let mut record: DocumentMut = sandbox.read(RECORD).parse().unwrap();
    let files = record["files"].as_table_mut().unwrap();
    files.retain(|name, _| !name.starts_with("common/src/"));
    sandbox.write(RECORD, record.to_string());
    for (name, text) in OLD_RELEASE {
        ship(&sandbox, name, text);
    }
    sandbox
}

/// Checks that the workspace is as a new one, but for its longer record.
#[track_caller]
fn assert_as_new(sandbox: &Sandbox, new: &Sandbox) {
    let [found, wanted] = [sandbox, new].map(|sandbox| {
        let mut files = snapshot(&sandbox.path(""));
        files.retain(|path, _| path != RECORD);
        files
    });
    assert!(found.keys().eq(wanted.keys()), "{:?}", found.keys());
    assert!(found == wanted);
}

#[track_caller]
fn assert_changes_nothing(sandbox: &Sandbox, code: i32, message: &str) {
    let before = snapshot(&sandbox.path(""));
    sandbox.baek(&["update"]).exits(code).says(message);
    assert!(snapshot(&sandbox.path("")) == before);
}

fn mentions_update(sandbox: &Sandbox) -> bool {
    let outcome = sandbox.baek(&["new", "1000"]);
    assert!(!outcome.exits(0).stdout.contains("baek update"));
    outcome.stderr.contains("`baek update`")
}

#[test]
fn an_old_workspace_becomes_as_a_new_one_and_other_commands_stop_mentioning_it() {
    let (sandbox, new) = (old(), fresh());
    assert!(mentions_update(&sandbox) && !mentions_update(&new));
    sandbox
        .baek(&["update"])
        .exits(0)
        .says("Updated common/src/lib.rs")
        .says("Removed common/src/retired/mod.rs");
    assert_as_new(&sandbox, &new);
    assert!(!mentions_update(&sandbox));
    assert_changes_nothing(&sandbox, 0, "Up to date");
    assert_changes_nothing(&new, 0, "Up to date");
}

#[test]
fn it_says_once_how_to_keep_the_old_speed_and_both_ways_work() {
    let sandbox = old();
    let [for_one, for_all] = ["workspace = true", "path = \"common\""]
        .map(|place| format!("common = {{ {place}, features = [\"fast\"] }}"));
    sandbox
        .baek(&["update"])
        .exits(0)
        .says(&for_one)
        .says(&for_all);
    sandbox.baek(&["update"]).exits(0).never_says("fast");

    let is_fast = |dependency: &str| {
        let solution = "fn main() { common::input!(_n: u8); }";
        sandbox.problem(1000, &format!("[dependencies]\n{dependency}"), solution);
        let outcome = sandbox.baek(&["bundle", "1000", "-o", "-"]);
        outcome.exits(0).stdout.contains("avx2")
    };
    assert!(is_fast(&for_one));
    assert!(!is_fast("common.workspace = true"));
    sandbox.edit("Cargo.toml", "common = { path = \"common\" }", &for_all);
    assert!(is_fast("common.workspace = true"));
}

#[test]
fn a_new_solution_names_only_what_the_workspaces_common_has() {
    let sandbox = old();
    sandbox.baek(&["new", "1"]).exits(0);
    assert!(!sandbox.read("problems/1/src/main.rs").contains("input!"));
    sandbox.baek(&["update"]).exits(0);
    sandbox.baek(&["new", "2"]).exits(0);
    assert!(sandbox.read("problems/2/src/main.rs").contains("input!"));
}

#[test]
fn what_editors_and_git_do_to_a_file_is_no_change() {
    let (sandbox, new) = (old(), fresh());
    for (name, text) in OLD_RELEASE {
        let saved = format!("\u{feff}{}", text.trim_end().replace('\n', " \r\n"));
        sandbox.write(name, saved);
    }
    sandbox.write(RECORD, sandbox.read(RECORD).replace('\n', "\r\n"));
    for litter in [".DS_Store", ".#lib.rs", "lib.rs~"] {
        for sandbox in [&sandbox, &new] {
            sandbox.write(&format!("common/src/{litter}"), "mine");
        }
    }
    sandbox.baek(&["update"]).exits(0);
    assert_as_new(&sandbox, &new);
}

#[test]
fn a_workspace_with_no_record_is_taken_for_one_of_the_first_release() {
    let sandbox = fresh();
    fs::remove_file(sandbox.path(RECORD)).unwrap();
    let manifest = sandbox.read("Cargo.toml");
    sandbox.write("Cargo.toml", include_str!("first-release-manifest.toml"));
    sandbox.baek(&["update"]).exits(0);
    assert_eq!(sandbox.read("Cargo.toml"), manifest);
    assert!(sandbox.path(RECORD).exists());
}

#[test]
fn a_changed_common_stays_beside_a_copy_to_merge_from() {
    let new = fresh();
    let with_dependency = format!("{OLD_MANIFEST}[dependencies]\nmine = \"1\"\n");
    for (name, contents) in [
        ("common/src/lib.rs", "// Mine.".as_bytes()),
        ("common/src/retired/mod.rs", b"// \xc7\xd1"),
        ("common/src/내 것/graph.rs", b""),
        ("common/build.rs", b"fn main() {}"),
        ("common/Cargo.toml", with_dependency.as_bytes()),
    ] {
        let sandbox = old();
        sandbox.write(name, contents);
        let before = snapshot(&sandbox.path("common"));
        for _ in 0..2 {
            let outcome = sandbox.baek(&["update"]);
            outcome
                .exits(2)
                .says(name)
                .says("target/baek/update/common");
        }
        assert!(snapshot(&sandbox.path("common")) == before);
        assert!(
            snapshot(&sandbox.path("target/baek/update/common")) == snapshot(&new.path("common"))
        );
        assert_eq!(sandbox.read(".gitignore"), new.read(".gitignore"));

        fs::rename(sandbox.path("common"), sandbox.path("common.old")).unwrap();
        sandbox.baek(&["update"]).exits(0);
        assert!(snapshot(&sandbox.path("common")) == snapshot(&new.path("common")));
    }
}

#[test]
fn changes_to_the_current_common_need_no_merge() {
    let sandbox = fresh();
    sandbox.write("common/src/lib.rs", "// Mine.");
    assert_changes_nothing(&sandbox, 0, "and your changes");
}

#[test]
fn other_files_stay_changed_or_deleted_and_new_ones_arrive() {
    let sandbox = old();
    sandbox.write(".gitignore", "mine");
    sandbox.write("retired.toml", "mine");
    sandbox.write("common/tests/mine.rs", "mine");
    fs::remove_dir_all(sandbox.path(".vscode")).unwrap();
    sandbox.write(RECORD, sandbox.read(RECORD).replace("tasks.json", "x"));
    sandbox
        .baek(&["update"])
        .exits(0)
        .says("Kept your own .gitignore")
        .says("Updated common/src/lib.rs");
    for name in [".gitignore", "retired.toml", "common/tests/mine.rs"] {
        assert_eq!(sandbox.read(name), "mine");
    }
    assert!(!sandbox.path(".vscode/settings.json").exists());
    assert!(sandbox.path(".vscode/tasks.json").exists());
}

#[test]
fn no_record_makes_it_touch_a_problem_or_a_case() {
    let sandbox = old();
    for name in [
        "problems/1000/src/main.rs",
        "testcases/1000/a.in",
        "common/../testcases/1000/a.in",
    ] {
        ship(&sandbox, name, "mine");
    }
    sandbox.baek(&["update"]).exits(0);
    assert_as_new(&sandbox, &fresh());
}

#[test]
fn a_newer_copy_and_a_damaged_record_are_refused() {
    let sandbox = old();
    let record = sandbox.read(RECORD);
    sandbox.write(RECORD, record.replace("baek = \"", "baek = \"999.0.0+"));
    assert_changes_nothing(&sandbox, 2, "install a newer baek");
    sandbox.write(RECORD, format!("<<<<<<< HEAD\n{record}"));
    assert_changes_nothing(&sandbox, 2, ".baek-shipped.toml is damaged");

    sandbox.write(RECORD, record);
    let manifest = OLD_MANIFEST.replace("0.0.1", "999.0.0");
    ship(&sandbox, "common/Cargo.toml", &manifest);
    assert_changes_nothing(&sandbox, 2, "common 999.0.0");
    assert!(!mentions_update(&sandbox));
}

#[test]
fn a_checkout_and_a_common_that_lives_elsewhere_are_left_alone() {
    let checkout = old();
    let tool = fs::read(repository().join("scripts/Cargo.toml")).unwrap();
    checkout.write("scripts/Cargo.toml", tool);
    let elsewhere = old();
    let manifest = elsewhere.read("Cargo.toml");
    elsewhere.write("Cargo.toml", manifest.replace("path = \"", "path = \"../"));
    for sandbox in [checkout, elsewhere] {
        assert_changes_nothing(&sandbox, 0, "Nothing to update");
        assert!(!mentions_update(&sandbox));
    }
}

#[cfg(unix)]
#[test]
fn links_are_not_written_through() {
    for (linked, code, message) in [
        ("common", 0, "Nothing to update"),
        ("common/src", 2, "common stays as it is"),
        (".gitignore", 0, "Kept your own .gitignore"),
    ] {
        let (sandbox, outside) = (old(), Sandbox::new());
        fs::rename(sandbox.path(linked), outside.path("real")).unwrap();
        std::os::unix::fs::symlink(outside.path("real"), sandbox.path(linked)).unwrap();
        let before = snapshot(&outside.path(""));
        sandbox.baek(&["update"]).exits(code).says(message);
        assert!(snapshot(&outside.path("")) == before && sandbox.path(linked).is_symlink());
    }
}
