//! Finding the workspace and the problem, and what a broken manifest is told.

use crate::sandbox::{Outcome, Sandbox};

const EMPTY: &str = "fn main() {}\n";

#[test]
fn an_unknown_problem_names_its_folder_and_the_fix() {
    Sandbox::new()
        .baek(&["bundle", "1000"])
        .exits(2)
        .says("problems/1000")
        .says("baek new 1000");
}

#[test]
fn inside_a_problem_the_number_may_be_left_out() {
    let sandbox = Sandbox::new();
    sandbox.problem(1000, "", EMPTY);
    let mut command = sandbox.command(&["bundle"]);
    command.current_dir(sandbox.path("problems/1000/src"));
    Outcome::from(command.output().unwrap()).exits(0);
    assert_eq!(sandbox.read("submit/1000.rs"), EMPTY);
    sandbox.baek(&["bundle"]).exits(2).says("which problem?");
}

#[test]
fn a_broken_manifest_is_named_and_blocks_no_other_problem() {
    let sandbox = Sandbox::new();
    sandbox.problem(1000, "[dependencies", EMPTY);
    sandbox.problem(1001, "", EMPTY);
    sandbox
        .baek(&["bundle", "1000"])
        .exits(2)
        .says("problems/1000/Cargo.toml")
        .says("line 6");
    sandbox.baek(&["bundle", "1001"]).exits(0);
}

#[test]
fn a_wrong_setting_gets_the_nearest_key_or_the_wanted_value() {
    let sandbox = Sandbox::new();
    for (setting, advice) in [
        ("time_limit = 500", "did you mean `time-limit-ms`?"),
        ("memory-limit-mb = \"512\"", "a whole number from 1"),
        ("time-limit-ms = 0", "a whole number from 1"),
        ("tolerance = -1.0", "not negative"),
        ("title = 7", "text in double quotes"),
    ] {
        sandbox.problem(1000, &format!("[package.metadata.baek]\n{setting}"), EMPTY);
        sandbox
            .baek(&["bundle", "1000"])
            .exits(2)
            .says("problems/1000/Cargo.toml")
            .says(advice);
    }
    Sandbox::with_settings("rust = \"1.63\"")
        .baek(&["bundle", "1"])
        .exits(2)
        .says("did you mean `rustc`?");
}

#[test]
fn settings_may_be_written_in_any_of_tomls_ways_and_a_wrong_one_is_quoted() {
    let sandbox = Sandbox::new();
    for tables in [
        "[package.metadata.baek]\ntime-limit-ms = 1_500\ntolerance = 1",
        "[package.metadata]\nbaek = { time-limit-ms = 1500 }",
        "metadata.baek.time-limit-ms = 1500",
    ] {
        sandbox.problem(1, tables, EMPTY);
        sandbox.case("a", "", "");
        sandbox
            .baek(&["test", "1"])
            .exits(0)
            .says("(1500 ms, assumed 256+16 MB)");
    }
    for (setting, advice) in [
        (
            "dependencies = \"common\"",
            "is \"common\"; make it a list of names",
        ),
        (
            "dependencies = [1]",
            "`dependencies` in [workspace.metadata.baek] is [1]",
        ),
        ("dependency = []", "did you mean `dependencies`?"),
        ("template = 2024-01-01", "is 2024-01-01; make it text"),
        (
            "cache-limit-mb = -1",
            "is -1; make it a whole number from 1 to 16777216",
        ),
        ("cache-limit-mb = 1.5", "is 1.5; make it a whole number"),
    ] {
        Sandbox::with_settings(setting)
            .baek(&["bundle", "1"])
            .exits(2)
            .says(advice);
    }
}
