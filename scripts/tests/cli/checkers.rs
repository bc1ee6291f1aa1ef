//! Checkers and interactors as other judges write them.

use crate::judging::{ACTOR, with_solution};

/// In BOJ's convention: the output, which comes last, must be `right`.
const BOJ_CHECKER: &str = r#"fn main() {
    let files: Vec<String> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    match files[2].trim() {
        "abort" => std::process::abort(),
        "two" => std::process::exit(2),
        output => assert!(output == "right"),
    }
}
"#;

#[test]
fn a_checker_in_the_other_style_is_fail_and_the_setting_fixes_it() {
    let sandbox = with_solution("", ACTOR);
    sandbox.write("testcases/1/checker.rs", BOJ_CHECKER);
    for word in ["abort", "right", "two", "wrong"] {
        sandbox.case(word, &format!("say {word}"), "right");
    }
    let advice = "set `checker-style = \"boj\"`";
    for args in [&["test", "1"][..], &["test", "1", "--json"]] {
        sandbox.baek(args).exits(2).says(advice);
    }
    sandbox.write(
        "testcases/1/generator.rs",
        "fn main() { println!(\"say wrong\") }",
    );
    sandbox.write(
        "testcases/1/reference.rs",
        "fn main() { println!(\"right\") }",
    );
    sandbox
        .baek(&["stress", "1", "--runs", "3"])
        .exits(2)
        .says(advice);

    sandbox.edit(
        "problems/1/Cargo.toml",
        "baek]",
        "baek]\nchecker-style = \"boj\"",
    );
    assert_eq!(sandbox.verdicts(), "abort=WA right=AC two=WA wrong=WA");
    let test = || sandbox.baek(&["test", "1"]);
    test()
        .exits(1)
        .says("with exit code 2")
        .never_says("nonsense")
        .never_says("broken");
    sandbox.case("abort", "say abort", "two");
    test().says("it rejects the expected output too");

    sandbox.edit("testcases/1/checker.rs", "files[2]", "files[1]");
    test().says("set `checker-style = \"testlib\"`");
    sandbox.edit("problems/1/Cargo.toml", "\"boj\"", "\"BOJ\"");
    test().exits(2).says("make it \"testlib\" or \"boj\"");
}

#[test]
fn a_checker_that_compares_the_optimum_is_still_caught_reading_the_wrong_file() {
    let checker = r#"fn main() {
        let files: Vec<String> = std::env::args().skip(2).map(|path| std::fs::read_to_string(path).unwrap()).collect();
        assert!(files[0].lines().next() == files[1].lines().next(), "Assertion failed");
        assert!(files[1].ends_with("1 2\n"));
    }"#;
    let sandbox = with_solution("", ACTOR);
    sandbox.write("testcases/1/checker.rs", checker);
    sandbox.case("a", "say 2\\n5 5", "2\n1 2");
    let test = || sandbox.baek(&["test", "1"]);
    test().exits(2).says("accepts a nonsense output");
    sandbox.case("a", "say 3", "2\n1 2");
    test().exits(2).says("if it rejects by `assert`");

    sandbox.case("a", "say 2\\n5 5", "2\n1 2");
    sandbox.edit("testcases/1/checker.rs", "1 2\\n", "");
    test().exits(0).never_says("nonsense");
}

#[test]
fn partial_points_are_not_accepted_whatever_the_exit_code() {
    let sandbox = with_solution("", ACTOR);
    let checker = r#"fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        let (code, words) = output.split_once(' ').unwrap();
        eprint!("{words}");
        std::process::exit(code.parse().unwrap());
    }"#;
    sandbox.write("testcases/1/checker.rs", checker);
    sandbox.case("a", "say 7 points 0.5", "");
    sandbox.case("b", "say 0 partially correct (0) none", "");
    sandbox.case("c", "say 50 partially correct (50) half", "");
    sandbox.case("d", "say 0 ok not partially correct (1)", "");
    assert_eq!(sandbox.verdicts(), "a=WA b=WA c=WA d=AC");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("partial points are not AC: points 0.5");
}

#[test]
fn an_interactor_gets_the_answer_of_a_case_that_has_one() {
    let sandbox = with_solution("", "fn main() {}");
    let interactor = r#"fn main() {
        let answer = std::env::args().nth(3).map(|path| std::fs::read_to_string(path).unwrap());
        eprint!("{answer:?}");
        std::process::exit(2);
    }"#;
    sandbox.write("testcases/1/interactor.rs", interactor);
    sandbox.case("a", "", "42\r");
    sandbox.write("testcases/1/b.in", "");
    sandbox
        .baek(&["test", "1"])
        .says(r#"on a: Some("42\n")"#)
        .says("on b: None");
}

#[test]
fn no_program_can_change_a_case() {
    let vandal = r#"fn main() {
        for path in std::env::args().skip(1) { std::fs::write(path, "scribbled").unwrap() }
    }"#;
    let sandbox = with_solution("", ACTOR);
    sandbox.case("a", "scribble", "answer");
    sandbox.write("testcases/1/checker.rs", vandal);
    let assert_whole = |name: &str, texts: [&str; 2]| {
        assert_eq!(
            ["in", "out"].map(|extension| sandbox.read(&format!("testcases/1/{name}.{extension}"))),
            texts
        );
    };
    assert_eq!(sandbox.verdicts(), "a=FAIL");
    assert_whole("a", ["scribble\n", "answer\n"]);

    sandbox.write("testcases/1/interactor.rs", vandal);
    sandbox.problem(1, "", "fn main() {}");
    assert_eq!(sandbox.verdicts(), "a=AC");
    assert_whole("a", ["scribble\n", "answer\n"]);

    sandbox.edit(
        "testcases/1/checker.rs",
        "unwrap() }",
        "unwrap() } std::process::exit(2)",
    );
    sandbox.write(
        "testcases/1/generator.rs",
        "fn main() { println!(\"say 1\") }",
    );
    sandbox.write("testcases/1/reference.rs", ACTOR);
    sandbox.remove("a.in");
    sandbox.remove("a.out");
    sandbox.baek(&["stress", "1", "--runs", "99"]).exits(1);
    assert_whole("stress-1", ["say 1\n", "1\n"]);
}
