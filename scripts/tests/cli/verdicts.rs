//! Each verdict, from real processes, and what is shown with it.

use std::fs::File;

use crate::judging::{ACTOR, with_solution};
use crate::sandbox::{Outcome, Sandbox};

/// Time enough for anything on a busy machine.
const ROOMY: &str = "time-limit-ms = 20000\nmemory-limit-mb = 64";

#[test]
fn outputs_are_compared_as_the_judge_does() {
    let sandbox = with_solution(ROOMY, ACTOR);
    sandbox.case("case-10", "say 1 2  \\r\\n3\\n\\n", "1 2\n3");
    sandbox.case("case-2", "say 1  2", "1 2");
    sandbox.case("case-3", "say 1\\n2", "1 2");
    sandbox.case("Case-1", "say 가 1\\n나 23", "가 1\n나 24");
    sandbox.write("testcases/1/새 입력.in", "say 42\n");
    sandbox.write("testcases/1/._case-2.out", "left by macOS");
    assert_eq!(
        sandbox.verdicts(),
        "Case-1=WA case-2=PE case-3=AC case-10=AC 새 입력=RAN"
    );

    let table = sandbox.baek(&["test", "1"]);
    table
        .exits(1)
        .says("1 (20000 ms, 64+16 MB)")
        .never_says("hint");
    table.says("WA on Case-1: the first difference is at line 2, column 4");
    table.says("  printed   가 1\n            나 23\n                ^\n");
    table.says("PE on case-2: the words are right, but the blanks differ at line 1, column 2");
    sandbox
        .baek(&["test", "1", "--case", "새 입력"])
        .exits(0)
        .says("printed   42");
    sandbox
        .baek(&["test", "1", "--case", "case10"])
        .exits(2)
        .says("did you mean \"case-10\"?");

    let json = sandbox.baek(&["test", "1", "--json", "--case", "case-10.in"]);
    json.exits(0)
        .says(r#"{"problem":"1","case":"case-10","verdict":"AC","time_ms":"#);
    assert!((100..20_000).contains(&json.rows()[0]["memory_kb"].as_u64().unwrap()));
    sandbox.assert_tidy();
}

#[test]
fn a_long_line_is_cut_around_the_difference_and_control_characters_are_shown() {
    let sandbox = with_solution(ROOMY, ACTOR);
    let half = "한글 ".repeat(3000);
    sandbox.case(
        "long",
        &format!("say {half}wrong {half}"),
        &format!("{half}right {half}"),
    );
    sandbox.case("raw", "binary", "");
    let table = sandbox.baek(&["test", "1"]);
    table
        .exits(1)
        .says("column 9001")
        .says("한글 wrong 한글")
        .says("한글 right 한글");
    table
        .says(r"\xff\x1b[2J")
        .says(r"\x1b]0;title\x07")
        .never_says("\x1b");
    assert!(table.stdout.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn time_is_cpu_time_with_a_guard_against_waiting() {
    let sandbox = with_solution("time-limit-ms = 300", ACTOR);
    sandbox.case("loop", "loop", "");
    sandbox.case("nap", "sleep 400", "");
    sandbox.case("sleep", "sleep 600000", "");
    let table = sandbox.baek(&["test", "1"]);
    table.exits(1).says("AC   nap");
    table.says("TLE on loop: it computed for more than 300 ms, and was stopped");
    table.says("TLE on sleep: it slept or waited");
}

#[cfg(unix)]
#[test]
fn a_solution_that_closes_its_pipes_still_gets_a_verdict() {
    let sandbox = with_solution("time-limit-ms = 300", ACTOR);
    sandbox.case("closed", "close", "");
    assert_eq!(sandbox.verdicts(), "closed=TLE");
}

#[test]
fn a_runtime_error_names_its_cause() {
    let sandbox = with_solution("time-limit-ms = 20000\nmemory-limit-mb = 1100", ACTOR);
    let line = 1 + ACTOR
        .lines()
        .position(|line| line.contains("out of ideas"))
        .unwrap();
    for (input, cause) in [
        (
            "panic",
            format!("panicked at problems/1/src/main.rs:{line}:20: out of ideas"),
        ),
        ("exit 7", "it ended with exit code 7".into()),
        ("segfault", "(a bad memory access)".into()),
    ] {
        sandbox.case("only", input, "");
        sandbox
            .baek(&["test", "1"])
            .exits(1)
            .says("RE on only")
            .says(&cause);
    }
    // Elsewhere the stack's size is fixed, and larger than a small limit.
    if cfg!(target_os = "linux") {
        sandbox.edit("problems/1/Cargo.toml", "1100", "32");
    }
    sandbox.case("only", "recurse 1000000000000", "");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("RE on only: stack overflow");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_trap_is_a_runtime_error() {
    let sandbox = with_solution(ROOMY, ACTOR);
    sandbox.case("trap", "trap", "");
    let trapped = sandbox.baek(&["test", "1"]);
    trapped.says("RE on trap").says("(an illegal instruction)");
    #[cfg(unix)]
    {
        sandbox.case("raised", &format!("raise {}", libc::SIGTRAP), "");
        assert_eq!(sandbox.verdicts(), "raised=RE trap=RE");
    }
}

#[test]
fn a_flood_is_ole_on_standard_output_and_harmless_on_standard_error() {
    let sandbox = with_solution(ROOMY, ACTOR);
    sandbox.case("err", "grumble 300", "");
    sandbox.case("out", "flood", "y");
    assert_eq!(sandbox.verdicts(), "err=AC out=OLE");
    let shown = sandbox.baek(&["test", "1", "--case", "err"]);
    assert!(shown.exits(0).says("stderr    zzz").stdout.len() < 10_000);
}

#[test]
fn cases_give_the_same_verdicts_however_they_were_saved() {
    let sandbox = with_solution(ROOMY, ACTOR);
    let forms: [fn(&str) -> String; 4] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
    ];
    for (index, form) in forms.iter().enumerate() {
        sandbox.write(&format!("testcases/1/{index}.in"), form("show\n a\n\nb\n"));
        sandbox.write(
            &format!("testcases/1/{index}.out"),
            form("[32, 97, 10, 10, 98, 10]\n"),
        );
    }
    sandbox.case("blanks", "say 1\\n2  \t\n\n", "1 \t\n2 \n\n");
    sandbox.case("wrong", "say 1\r", "2\r");
    assert_eq!(sandbox.verdicts(), "0=AC 1=AC 2=AC 3=AC blanks=AC wrong=WA");
}

#[test]
fn a_tolerance_lets_numbers_differ() {
    let sandbox = with_solution("tolerance = 1e-6", ACTOR);
    sandbox.case("far", "say 0.3334", "0.333333");
    sandbox.case("near", "say 0.3333333333", "0.333333");
    assert_eq!(sandbox.verdicts(), "far=WA near=AC");
}

#[test]
fn a_compile_error_points_at_the_users_line() {
    let sandbox = with_solution("", "fn main() {\n    let _: u8 = \"\";\n}\n");
    sandbox
        .baek(&["test", "1", "--json"])
        .exits(1)
        .says(r#""case":null,"verdict":"CE""#);
    sandbox.case("a", "", "");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("CE")
        .says("problems/1/src/main.rs:2:17");
    sandbox
        .baek(&["run", "1"])
        .exits(1)
        .says("mismatched types");
    assert_eq!(sandbox.verdicts(), "a=CE");
}

const DOUBLER: &str = r#"fn main() {
    let number: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
    #[cfg(local)]
    eprintln!("read {number}");
    println!("{}", number * 2);
}
"#;

#[test]
fn after_a_wrong_answer_an_overflow_is_found_unasked() {
    let sandbox = with_solution("", DOUBLER);
    sandbox.case("large", "2000000000", "4000000000");
    sandbox.case("small", "2", "4");
    let plain = sandbox.baek(&["test", "1"]);
    plain.exits(1).says("WA   large").never_says("read 2");
    plain
        .says("an overflow is the likely cause")
        .says("problems/1/src/main.rs:5:20");
    let debug = sandbox.baek(&["test", "1", "--debug"]);
    debug.exits(1).says("RE   large").says("read 2000000000");
}

#[test]
fn run_passes_input_and_output_through() {
    let sandbox = with_solution(ROOMY, ACTOR);
    let run = |input: &str| -> Outcome {
        sandbox.write("typed", input);
        let typed = File::open(sandbox.path("typed")).unwrap();
        sandbox
            .command(&["run", "1"])
            .stdin(typed)
            .output()
            .unwrap()
            .into()
    };
    assert_eq!(run("say 안녕").exits(0).says("RAN").stdout, "안녕\n");
    run("recurse 200000").exits(0);
    run("panic")
        .exits(1)
        .says("out of ideas")
        .says("problems/1/src/main.rs");
    run("eat").exits(1).says("MLE");
}

#[test]
fn cases_that_are_missing_or_half_there_are_named_with_the_fix() {
    let sandbox = with_solution("", "fn main() {}");
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("testcases/1")
        .says("baek case 1");
    sandbox.baek(&["test"]).exits(0).says("no cases");
    sandbox.baek(&["test", "2"]).exits(2).says("baek new 2");
    sandbox.write("testcases/1/a.out", "");
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("testcases/1/a.out")
        .says("add a.in");
    sandbox.write("testcases/1/a.in.txt", "");
    sandbox.baek(&["test", "1"]).exits(0).says("AC");
    Sandbox::new().baek(&["test"]).exits(2).says("baek new");
}

#[test]
fn testing_everything_goes_on_past_a_broken_manifest_and_sums_up() {
    let sandbox = Sandbox::new();
    for id in 1..=12 {
        sandbox.problem(
            id,
            if id == 3 { "[broken" } else { "" },
            "fn main() { println!(\"1\") }",
        );
        sandbox.write(&format!("testcases/{id}/a.in"), "");
        sandbox.write(
            &format!("testcases/{id}/a.out"),
            if id == 10 { "2" } else { "1" },
        );
    }
    let all = sandbox.baek(&["test"]);
    all.exits(2).says("problems/3/Cargo.toml").says("WA on a");
    all.says("12 problems: 10 AC, 1 WA, 1 not tested\n  WA: 10\n  not tested: 3");

    let inside = |args: &[&str]| -> Vec<String> {
        let output = sandbox
            .command(args)
            .current_dir(sandbox.path("testcases/2"))
            .output();
        let rows = Outcome::from(output.unwrap()).rows();
        rows.iter()
            .map(|row| row["problem"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(inside(&["test", "--json"]), ["2"]);
    assert_eq!(
        inside(&["test", "--json", "--all"]).join(" "),
        "1 2 4 5 6 7 8 9 10 11 12"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_case_is_judged_in_little_memory() {
    // A memory limit this large makes the cases run one by one. So when the second prints the
    // peak of its parent, the tool, that includes judging the first.
    let sandbox = with_solution("time-limit-ms = 60000\nmemory-limit-mb = 4096", ACTOR);
    let line = "1234567 ".repeat(125_000) + "\n";
    sandbox.write("testcases/1/1-huge.in", "copy\n");
    sandbox.write("testcases/1/1-huge.out", "\u{feff}");
    for name in ["1-huge.in", "1-huge.out"] {
        let path = sandbox.path(&format!("testcases/1/{name}"));
        let mut file = File::options().append(true).open(path).unwrap();
        (0..200).for_each(|_| std::io::Write::write_all(&mut file, line.as_bytes()).unwrap());
    }
    sandbox.write("testcases/1/2-peak.in", "peak\n");
    let table = sandbox.baek(&["test", "1"]);
    table.exits(0).says("AC   1-huge");
    let (_, peak) = table.stdout.split_once("VmHWM: ").unwrap();
    let kilobytes: u64 = peak.split_whitespace().next().unwrap().parse().unwrap();
    assert!(kilobytes < 64 << 10, "{kilobytes} KB");
}

#[test]
fn a_panic_in_a_library_names_the_library() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "fussy/Cargo.toml",
        "[package]\nname = \"fussy\"\nversion = \"0.3.0\"\nedition = \"2021\"\n",
    );
    sandbox.write("fussy/src/lib.rs", "pub fn refuse() { panic!(\"no\") }\n");
    sandbox.problem(
        1,
        "[dependencies]\nfussy = { path = \"../../fussy\" }",
        "fn main() { fussy::refuse() }\n",
    );
    sandbox.case("a", "", "");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("RE on a: panicked at fussy/src/lib.rs:1:19: no");
}
