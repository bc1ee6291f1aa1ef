//! `stress` claims only what it has done, and what it saves keeps failing.

use crate::judging::with_solution;
use crate::sandbox::Sandbox;
use crate::shrinking::set_generator;
use crate::trust::program;

fn problem(settings: &str, generator: &str, body: &str) -> Sandbox {
    let sandbox = with_solution(settings, &program(body));
    set_generator(&sandbox, generator);
    sandbox
}

#[test]
fn each_count_gets_to_be_the_large_one() {
    let generator = "let n = g.count(1..=1_000_000); let m = g.count(1..=1_000_000 / n);
        g.line((n, m)); g.lines(g.grid(n, m, 0..=1));";
    let sandbox = problem(
        "time-limit-ms = 300",
        generator,
        "while std::hint::black_box(x[1]) > 500_000 {} 0",
    );
    sandbox.stress("9").exits(1).says("TLE on stress-1");
    assert!(
        sandbox
            .read("testcases/1/stress-1.gen")
            .contains(" 100 2\n")
    );
    assert_eq!(sandbox.verdicts(), "stress-1=TLE");
    assert!(
        sandbox
            .read("target/baek/generated/1/stress-1.in")
            .starts_with("1 1000000\n")
    );
}

const VALUES: &str = "g.line(g.ints(g.count(3..=50), 1_000_000_000..=2_000_000_000));";

#[test]
fn the_summary_says_how_far_the_overflow_check_came() {
    let hash =
        "std::hint::black_box(x[0] * usize::MAX); x.iter().map(|&it| it as i32).sum::<i32>()";
    let sandbox = problem("time-limit-ms = 200", VALUES, hash);
    sandbox.case("sample-1", "2 3", "5");
    let claim = "and overflow were looked for";
    (sandbox.stress("3").exits(0).never_says(claim))
        .says("on 3 inputs, the overflow check ended at problems/1/src/main.rs:4:")
        .says("`wrapping_mul`");
    for (body, words) in [
        ("#[cfg(local)] no(); 5", "does not compile with --debug"),
        ("while cfg!(local) {} 5", "gets TLE with --debug"),
    ] {
        sandbox.write("problems/1/src/main.rs", program(body));
        sandbox
            .stress("2")
            .exits(0)
            .never_says(claim)
            .says("check was not made")
            .says(words);
    }
    sandbox.write("problems/1/src/main.rs", program("5"));
    sandbox.stress("2").exits(0).says(claim);

    let checker = "fn main() { testkit::check(|_, output, answer| {
        testkit::require_minimum(output.within(1..9), answer.read())
    }) }";
    sandbox.helper("checker.rs", checker);
    (sandbox.stress("3").exits(0).says("found 3 outputs valid")).says("that needs a reference");
}

#[test]
fn a_saved_overflow_fails_until_it_is_fixed() {
    let sandbox = problem("", VALUES, "x.iter().map(|&it| it as i32).sum::<i32>()");
    sandbox.stress("3").exits(1).says("--case stress-1 --debug");
    assert_eq!(sandbox.verdicts(), "stress-1=RE");
    (sandbox.baek(&["submit", "1", "--no-browser"]).exits(1))
        .says("attempt to add with overflow")
        .says("Nothing was copied");
    sandbox.edit(
        "problems/1/src/main.rs",
        "i32).sum::<i32>",
        "i64).sum::<i64>",
    );
    assert_eq!(sandbox.verdicts(), "stress-1=RAN");
}

#[test]
fn a_shrunk_mle_is_well_past_the_limit() {
    let body = "std::hint::black_box(vec![1_u8; x[0] << 10]).len()";
    let sandbox = problem(
        "memory-limit-mb = 16",
        "g.line(g.count(1..=100_000));",
        body,
    );
    sandbox.stress("3").exits(1).says("MLE on stress-1");
    for _ in 0..6 {
        let rows = sandbox.baek(&["test", "1", "--json"]).rows();
        assert!(
            rows[0]["verdict"] == "MLE" && rows[0]["memory_kb"].as_u64() > Some(33 << 10),
            "{rows:?}"
        );
    }
}

#[test]
fn a_wrong_answer_stays_one_and_short_outputs_are_shown_whole() {
    let body = "assert!(x[0] != 2); format!(\"first\\n{}\\nlast\", x[0].min(599))";
    let sandbox = problem(
        "",
        "g.line(g.count(1..=1000).max(3 * usize::from(std::env::var_os(\"BAEK_REPLAY\").is_none())));",
        body,
    );
    sandbox.helper(
        "reference.rs",
        program("format!(\"first\\n{}\\nlast\", x[0])"),
    );
    let both = "  expected  first\n            600\n            ^\n            last\n  \
                printed   first\n            599\n            ^\n            last\n";
    sandbox
        .stress("3")
        .exits(1)
        .says("WA on stress-1")
        .says(both);
}

#[test]
fn what_is_checked_does_not_depend_on_which_worker_is_first() {
    // It fails slowly on one SIZE, so that the other worker has gone past that by then.
    let reference = "if x[0] == 18 { std::thread::sleep(std::time::Duration::from_millis(300)); panic!() } x[0]";
    let sandbox = problem("", "g.line(g.size()); g.count(1..=9);", "x[0]");
    sandbox.helper("reference.rs", program(reference));
    (sandbox.stress("36").exits(0))
        .says("AC on 15 generated inputs, up to SIZE 15 and 3 B, and RAN on 21 more")
        .says("On `generator 16 18`, testcases/1/reference.rs gave no answer");
}

#[test]
fn a_call_in_any_spelling_is_used_or_named() {
    let sandbox = problem("", "g.line(g.size());", "[0; 50][x[0]]");
    for (file, text) in [
        ("a.gen.txt", "generator 1 50"),
        ("B.GEN", "./generator 1 2"),
        ("c.gen", "# the largest\r\ngenerator.rs 1 100 // of all\r\n"),
        ("empty.gen", ""),
        ("deep/er.gen", "generator 1 1"),
    ] {
        sandbox.helper(file, text);
    }
    assert_eq!(sandbox.verdicts(), "a=RE B=RAN c=RE");
    (sandbox.baek(&["test", "1"]))
        .says("empty.gen is not used")
        .says("er.gen is not used");
    (sandbox.baek(&["case", "1", "b", "--expect", "1"]).exits(2))
        .says("already has a case called b");
    sandbox.case("c", "1", "0");
    (sandbox.baek(&["test", "1"]).exits(2)).says("two cases called \"c\"");
}

#[test]
fn the_command_for_the_next_case_keeps_the_debug_flag() {
    let sandbox = with_solution("", "fn main() { debug_assert!(false) }");
    for name in ["a", "b", "c", "d"] {
        sandbox.case(name, "", "");
    }
    (sandbox.baek(&["test", "1", "--debug"]).exits(1)).says("--case \"d\" --debug");
}
