//! This repository's own problems: their cases accept the solutions, and catch a planted bug.

use std::fs;
use std::path::Path;

use crate::sandbox::{Outcome, Sandbox, repository};

#[test]
fn every_case_is_accepted() {
    let mut command = Sandbox::new().command(&["test", "20187", "17613", "30193", "--json"]);
    let outcome: Outcome = command.current_dir(repository()).output().unwrap().into();
    for row in outcome
        .exits(0)
        .says("3 problems: 3 AC")
        .never_says("warning")
        .rows()
    {
        assert_eq!(row["verdict"], "AC", "{row}");
    }
}

#[test]
fn paper_folding_by_the_first_fold_instead_of_the_last_is_caught() {
    catches(20187, ".rfind(", ".find(");
}

#[test]
fn jumps_that_take_the_peak_of_a_block_for_any_part_of_it_are_caught() {
    catches(17613, "run + 1 - count.min(run)", "count.min(1)");
}

#[test]
fn magic_cards_that_give_the_spare_number_a_used_code_are_caught() {
    catches(30193, "first_code = n % 2", "first_code = 0");
}

/// Turns `right` into `wrong` in a copy of a solution. The committed cases must notice, and so
/// must `stress`, with a tiny input that its seed always gives.
fn catches(id: u32, right: &str, wrong: &str) {
    let (sandbox, number) = (copy_of(id), id.to_string());
    let stress = |runs: &str| sandbox.baek(&["stress", &number, "--seed", "1", "--runs", runs]);
    stress("10").exits(0).says("AC on");

    sandbox.edit(&format!("problems/{id}/src/main.rs"), right, wrong);
    sandbox.baek(&["test", &number]).exits(1).says("WA on");

    // A stored case would fail first.
    for file in fs::read_dir(sandbox.path(&format!("testcases/{id}")))
        .unwrap()
        .flatten()
    {
        if file.path().extension().is_some_and(|it| it != "rs") {
            fs::remove_file(file.path()).unwrap();
        }
    }
    let saved: String = format!("testcases/{id}/stress-1.in");
    let search = || -> String {
        stress("1000").exits(1).says("WA on").says(&saved);
        let input: String = sandbox.read(&saved);
        fs::remove_file(sandbox.path(&saved)).unwrap();
        let _ = fs::remove_file(sandbox.path(&saved).with_extension("out"));
        input
    };
    let input: String = search();
    assert!(input.lines().count() <= 3 && input.len() <= 20, "{input}");
    assert_eq!(search(), input);
}

/// A workspace with one of the problems, its cases and its helpers, less what `stress` has saved.
fn copy_of(id: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    let read = |path: &Path| fs::read_to_string(repository().join(path)).unwrap();
    let path: String = format!("problems/{id}/Cargo.toml");
    let mut manifest: toml_edit::DocumentMut = read(path.as_ref()).parse().unwrap();
    manifest.remove("lints");
    sandbox.write(&path, manifest.to_string());
    sandbox.write("Cargo.lock", read("Cargo.lock".as_ref()));
    for folder in [format!("problems/{id}/src"), format!("testcases/{id}")] {
        for file in fs::read_dir(repository().join(&folder)).unwrap().flatten() {
            let name: String = file.file_name().display().to_string();
            if file.path().is_file() && !name.starts_with("stress-") {
                sandbox.write(&format!("{folder}/{name}"), fs::read(file.path()).unwrap());
            }
        }
    }
    sandbox
}
