//! `stress`, on made-up problems.

use std::fs;

use crate::judging::with_solution;
use crate::sandbox::{Outcome, Sandbox};

/// Sums like the starter reference, but for a 7 that is not the first number.
const SOLUTION: &str = r#"fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let values = line.split(' ').map(|word| word.parse::<i64>().unwrap()).enumerate();
    println!("{}", values.filter(|&(index, value)| index == 0 || value != 7).map(|pair| pair.1).sum::<i64>());
}
"#;

/// A problem with the two starters as its helpers.
fn with_starters() -> Sandbox {
    let sandbox = with_solution("", SOLUTION);
    sandbox.baek(&["stress", "1"]).exits(2);
    for name in ["generator", "reference"] {
        let path = sandbox.path(&format!("testcases/1/{name}.todo"));
        sandbox.write(&format!("testcases/1/{name}.rs"), fs::read(&path).unwrap());
        fs::remove_file(path).unwrap();
    }
    sandbox
}

#[test]
fn starters_are_offered_but_never_used_or_overwritten() {
    let sandbox = with_solution("", SOLUTION);
    sandbox.write("testcases/1/reference.todo", "half done");
    for _ in 0..2 {
        let refusal = sandbox.baek(&["stress", "1"]);
        refusal
            .exits(2)
            .says("testcases/1/generator.todo")
            .says("testcases/1/reference.todo");
    }
    assert_eq!(sandbox.read("testcases/1/reference.todo"), "half done");
    sandbox.write("testcases/1/checker.todo", "");
    sandbox
        .baek(&["stress", "1"])
        .exits(2)
        .says("testcases/1/checker.todo");
}

#[test]
fn a_failure_is_shrunk_saved_beside_the_users_cases_and_repeated() {
    let sandbox = with_starters();
    sandbox.case("stress-1", "1\n1", "1");
    let stress = || -> Outcome { sandbox.baek(&["stress", "1", "--seed", "5", "--runs", "300"]) };
    let first = stress();
    first.exits(1).says("Saved as testcases/1/stress-2.in");
    first.says("Repeat: baek stress 1 --seed 5 --runs 300");
    let input = sandbox.read("testcases/1/stress-2.in");
    assert!(
        input.starts_with("2\n") && input.ends_with(" 7\n"),
        "{input}"
    );
    stress()
        .exits(1)
        .says("It is your case testcases/1/stress-2.in");
    sandbox.remove("stress-2.in");
    sandbox.remove("stress-2.out");
    assert_eq!(stress().stdout, first.stdout);
    assert_eq!(sandbox.verdicts(), "stress-1=AC stress-2=WA");

    sandbox.edit("problems/1/src/main.rs", "value != 7", "value != 0");
    sandbox
        .baek(&["stress", "1", "--runs", "20"])
        .exits(0)
        .says("AC on 20 generated inputs");
    sandbox.assert_tidy();
}

#[test]
fn a_broken_helper_is_fail_and_saves_nothing() {
    let sandbox = with_starters();
    let stress = || -> Outcome { sandbox.baek(&["stress", "1", "--seed", "3", "--runs", "5"]) };
    sandbox.write(
        "testcases/1/reference.rs",
        "fn main() { panic!(\"no idea\") }",
    );
    stress()
        .exits(2)
        .says("FAIL on `generator 3 1`: testcases/1/reference.rs broke");
    sandbox.write(
        "testcases/1/generator.rs",
        "fn main() { std::process::exit(9) }",
    );
    stress()
        .exits(2)
        .says("generator.rs broke: it ended with exit code 9");
    sandbox.write("testcases/1/generator.rs", "fn main() { 1 }");
    stress().exits(2).says("generator.rs does not compile");
    assert!(!sandbox.path("testcases/1/stress-1.in").exists());
}

#[test]
fn a_reference_that_is_too_slow_for_large_inputs_is_not_asked_again() {
    let sandbox = with_solution("time-limit-ms = 300", "fn main() { print!(\"0\") }");
    sandbox.write(
        "testcases/1/generator.rs",
        "fn main() { print!(\"{}\", std::env::args().nth(2).unwrap()) }",
    );
    let reference = "fn main() { if std::io::stdin().lines().next().unwrap().unwrap() == \"100\" { loop {} } print!(\"0\") }";
    sandbox.write("testcases/1/reference.rs", reference);
    let search = sandbox.baek(&["stress", "1", "--runs", "3"]);
    search
        .exits(0)
        .says("AC on 2 generated inputs")
        .says("100`, testcases/1/reference.rs is too slow");
}

#[test]
fn an_interactor_judges_generated_inputs_that_lack_a_last_newline() {
    let sandbox = with_solution("", include_str!("programs/asker.rs"));
    sandbox.write(
        "testcases/1/interactor.rs",
        include_str!("programs/interactor.rs"),
    );
    let generator = r#"fn main() { print!("{} 0", if std::env::args().nth(1).unwrap() == "4" { "crash" } else { "right" }) }"#;
    sandbox.write("testcases/1/generator.rs", generator);
    sandbox
        .baek(&["stress", "1", "--seed", "1", "--runs", "1000"])
        .exits(1)
        .says("Run 4 of 1000 failed")
        .says("RE on");
    assert_eq!(sandbox.read("testcases/1/stress-1.in"), "crash 0\n");
}
