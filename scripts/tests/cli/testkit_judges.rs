//! Checkers and interactors that are written with `testkit`.

use std::fs;

use crate::fixtures::{PAGE, Page};
use crate::judging::{ACTOR, with_solution};
use crate::sandbox::Sandbox;

/// What a case must get: its verdict, and a part of the reason.
type Ruling<'a> = (&'a str, &'a str);

/// Tests each case of problem `id`, which is named `prefix` and its place in `wanted`, from 1.
#[track_caller]
fn assert_rulings(sandbox: &Sandbox, id: &str, prefix: &str, wanted: &[Ruling]) {
    for (number, (verdict, reason)) in (1..).zip(wanted) {
        let name = format!("{prefix}{number}");
        let outcome = sandbox.baek(&["test", id, "--case", &name]);
        outcome.says(&format!("{verdict:4} {name} ")).says(reason);
        if *verdict == "WA" {
            outcome.never_says("panicked");
        }
    }
}

/// The checker's rule, what the solution is told to do, the answer, and the ruling.
#[rustfmt::skip]
const CHECKS: &[(&str, &str, Option<&str>, Ruling)] = &[
    ("list", "say 2 1 5", None, ("AC", "")),
    ("list", "say 2\\r\\n1 5 \\n\\n", Some("unread"), ("AC", "")),
    ("list", "say 2 4 5", None, ("WA", "starts at 4")),
    ("list", "say 2 1 x", None, ("WA", "expected u8, found x")),
    ("list", "say 2 1 256", None, ("WA", "expected u8, found 256")),
    ("list", "say 2 1", None, ("WA", "expected u8, found nothing more")),
    ("list", "say", None, ("WA", "expected usize, found nothing more")),
    ("list", "say 2 1 5 6", None, ("WA", "expected nothing more, found 6")),
    ("list", "say 18446744073709551615 1", None, ("WA", "found nothing more")),
    ("list", "binary", None, ("WA", "expected usize, found \u{fffd}")),
    ("list", "say 0", None, ("FAIL", "testcases/1/checker.rs:29:")),
    ("macro", "say 2 3 1 -4 1 0 #.. 1.2.3.4", None, ("WA", "[(2, [-4]), (0, [])] [['#', '.']] 1.2.3.4")),
    ("macro", "say 999999999999999999 1 999999999999999999 1", None, ("WA", "expected i8, found nothing more")),
    ("macro", "say 1 0", None, ("WA", "expected a one-based index, found 0")),
    ("word", "say 예", None, ("AC", "")),
    ("word", "binary", None, ("WA", "another word")),
    ("range 5", "say 1 5", None, ("AC", "")),
    ("range 5", "say 1 6", None, ("WA", "expected a value in 1..=5, found 6")),
    ("range x", "say 1 5", None, ("FAIL", "in the input: expected u8, found x")),
    ("range", "say 1 5", None, ("FAIL", "testcases/1/checker.rs:37:")),
    ("own", "say 8", None, ("AC", "")),
    ("own", "say x", None, ("WA", "expected usize, found x")),
    ("own", "say 9", None, ("FAIL", "testcases/1/checker.rs:38:")),
    ("least", "say 1 3", Some("5 7"), ("AC", "")),
    ("least", "say 1 4", Some("5 7"), ("WA", "achieves 3, but the minimum is 2")),
    ("least", "say 1 2", Some("5 7"), ("FAIL", "1 beats the minimum of 2")),
    ("most", "say 1 2", Some("5 7"), ("WA", "achieves 1, but the maximum is 2")),
    ("most", "say 1 4", Some("5 7"), ("FAIL", "testcases/1/checker.rs:40:")),
    ("least", "say 3 1", Some("5 7"), ("WA", "3 is after 1")),
    ("least", "say 13 15", Some("5 7"), ("WA", "`from != 13` does not hold")),
    ("least", "say 1 3", Some("7 5"), ("FAIL", "in the answer: 7 is after 5")),
    ("least", "say 1 3", Some("5"), ("FAIL", "in the answer: expected i64, found nothing more")),
    ("least", "say 1 3", Some(""), ("FAIL", "answer")),
    ("least", "say 1 3", None, ("RAN", "")),
    ("least", "say 3 1", None, ("WA", "3 is after 1")),
    ("close", "say 0.501", Some("0.5"), ("AC", "")),
    ("close", "say -1001", Some("-1000"), ("AC", "")),
    ("close", "say 0.5011", Some("0.5"), ("WA", "expected 0.5 to within 1e-3, found 0.5011")),
    ("close", "say NaN", Some("0.5"), ("WA", "found NaN")),
    ("close", "say inf", Some("0.5"), ("WA", "found inf")),
    ("close", "say 1", Some("inf"), ("FAIL", "the expected value is inf")),
];

#[test]
fn a_checker_knows_whose_fault_it_is_in_either_style() {
    let sandbox = with_solution("", ACTOR);
    let checker = include_str!("programs/testkit_checker.rs");
    sandbox.write("testcases/1/checker.rs", checker);
    for (name, (rule, order, answer, _)) in (1..).zip(CHECKS) {
        sandbox.write(
            &format!("testcases/1/{name}.in"),
            format!("{order}\n{rule}"),
        );
        if let Some(answer) = answer {
            sandbox.write(&format!("testcases/1/{name}.out"), answer);
        }
    }
    let wanted = Vec::from_iter(CHECKS.iter().map(|&(.., ruling)| ruling));
    assert_rulings(&sandbox, "1", "", &wanted);
    sandbox.edit(
        "problems/1/Cargo.toml",
        "baek]",
        "baek]\nchecker-style = 'boj'",
    );
    assert_rulings(&sandbox, "1", "", &wanted);
}

/// Starts problem 99001 from a page with `label`, and renames the starter of `helper`.
fn from_starter(label: &str, samples: &[(&str, &str)], helper: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit("Cargo.toml", "itertools = \"0.16\"", "");
    let page = Page {
        label,
        samples,
        time: "5 초",
        ..PAGE
    };
    sandbox.write("page.html", page.html());
    sandbox.baek(&["new", "page.html"]).exits(0);
    sandbox.write("problems/99001/src/main.rs", solution);
    let file = |extension| sandbox.path(&format!("testcases/99001/{helper}.{extension}"));
    fs::rename(file("todo"), file("rs")).unwrap();
    sandbox
}

#[test]
fn the_checkers_starter_works() {
    let samples = [("5\n", "1 4\n"), ("6\n", "1 5\n"), ("2\n", "1 1\n")];
    let solution = "fn main() { println!(\"2 3\") }";
    let sandbox = from_starter("spj", &samples, "checker", solution);
    let wanted = [("AC", ""), ("WA", "the sum is 5"), ("WA", "found 3")];
    assert_rulings(&sandbox, "99001", "sample-", &wanted);
}

#[test]
fn the_interactors_starter_works_whatever_the_solution_does() {
    let solution = include_str!("programs/guesser.rs");
    let sandbox = from_starter("interactive", &[], "interactor", solution);
    let mut games = vec![
        ("1000000 777777", ("AC", "")),
        ("2000000 777777", ("WA", "more than 20 queries")),
        ("101 7", ("WA", "expected a value in 1..=101, found 0")),
        ("102 7", ("WA", "expected ? or !, found hello")),
        ("103 7", ("WA", "expected a word, found nothing more")),
        ("104 7", ("RE", "out of ideas")),
        ("105 7", ("WA", "the number is 7, and not 1")),
        ("106 7", ("AC", "")),
        ("107 7", ("WA", "more than 20 queries")),
        ("110 7", ("WA", "expected nothing more, found bye")),
        ("111 7", ("AC", "")),
        ("100", ("FAIL", "testcases/99001/interactor.rs:15:")),
    ];
    if cfg!(unix) {
        // It closes its input, and then its output.
        games.extend([("108 7", ("AC", "")), ("109 7", ("WA", "nothing more"))]);
    }
    for (name, (secret, _)) in (1..).zip(&games) {
        sandbox.write(&format!("testcases/99001/{name}.in"), secret);
    }
    let wanted = Vec::from_iter(games.iter().map(|&(_, ruling)| ruling));
    assert_rulings(&sandbox, "99001", "", &wanted);
}
