//! Checkers and interactors, sound and broken.

use std::fs;

use crate::judging::{ACTOR, with_solution};
use crate::sandbox::{Outcome, Sandbox};

/// Exits with the code that the solution printed, if all three files are clean.
const CHECKER: &str = r#"fn main() {
    let files: Vec<String> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(files[0].starts_with("say") && !files.concat().contains('\r'));
    eprintln!("the answer is {:?}", files[2]);
    std::process::exit(files[1].trim().parse().expect("a code"));
}
"#;

/// One case for each thing that a checker can say, and one that makes it crash.
fn with_checker(file: &str, checker: &str) -> Sandbox {
    let sandbox = with_solution("", ACTOR);
    sandbox.write(&format!("testcases/1/{file}"), checker);
    for code in ["0", "1", "2", "3", "x"] {
        sandbox.case(code, &format!("say {code}\\r\r"), "7\r");
    }
    sandbox
}

const BY_EXIT_CODE: &str = "0=AC 1=WA 2=PE 3=FAIL x=FAIL";

#[test]
fn a_checker_rules_by_its_exit_code() {
    let sandbox = with_checker("checker.rs", CHECKER);
    assert_eq!(sandbox.verdicts(), BY_EXIT_CODE);
    let test = |case: &str| -> Outcome { sandbox.baek(&["test", "1", "--case", case]) };
    test("1").exits(1).says(r#"WA on 1: the answer is "7\n""#);
    test("x")
        .exits(2)
        .says("panicked at testcases/1/checker.rs:5");
    fs::remove_file(sandbox.path("testcases/1/1.out")).unwrap();
    test("1").exits(1).says("ANSWER was an empty file");

    sandbox.edit("testcases/1/checker.rs", "exit(", "leave(");
    test("0")
        .exits(2)
        .says("FAIL on 0: testcases/1/checker.rs does not compile");
    sandbox.write("testcases/1/checker.py", "");
    test("0")
        .exits(2)
        .says("checker.rs")
        .says("checker.py")
        .says("keep one");
}

#[test]
#[ignore = "needs Python"]
fn a_python_checker_that_raises_is_fail_and_not_wa() {
    let checker = "import sys\nfrom reading import read\nsys.exit(int(read(sys.argv[2])))\n";
    let sandbox = with_checker("checker.py", checker);
    sandbox.write(
        "testcases/1/reading.py",
        "def read(path): return open(path).read()\n",
    );
    assert_eq!(sandbox.verdicts(), BY_EXIT_CODE);
    assert!(!sandbox.path("testcases/1/__pycache__").exists());
    sandbox.write("testcases/1/checker.py", "def (:\n");
    sandbox
        .baek(&["test", "1", "--case", "0"])
        .exits(2)
        .says("SyntaxError");
}

#[test]
#[ignore = "needs g++"]
fn a_cpp_checker_is_built_again_when_its_header_changes() {
    let checker = "#include <cstdio>\n#include \"codes.h\"\n\
        int main(int, char** argv) { int code = 9; fscanf(fopen(argv[2], \"r\"), \"%d\", &code); return code + SHIFT; }\n";
    let sandbox = with_checker("checker.cpp", checker);
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("does not compile")
        .says("codes.h");
    sandbox.write("testcases/codes.h", "#define SHIFT 0\n");
    assert_eq!(sandbox.verdicts(), BY_EXIT_CODE);
    sandbox.write("testcases/codes.h", "#define SHIFT 1\n");
    assert_eq!(sandbox.verdicts(), "0=WA 1=PE 2=FAIL 3=FAIL x=FAIL");
}

#[test]
fn a_checker_that_hangs_is_fail() {
    let sandbox = with_solution("time-limit-ms = 300", ACTOR);
    sandbox.write(
        "testcases/1/checker.rs",
        "fn main() { loop { std::thread::park() } }",
    );
    sandbox.case("a", "say 1", "1");
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("FAIL on a: testcases/1/checker.rs broke: it slept");
}

#[test]
fn a_note_is_no_helper_but_brings_a_reminder() {
    let sandbox = with_solution("", ACTOR);
    sandbox.write("testcases/1/checker.todo", "fn main() {}");
    sandbox.case("a", "say 1", "1");
    sandbox.baek(&["test", "1"]).exits(0).never_says("checker");
    sandbox.case("a", "say 1", "2");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("accepts several answers")
        .says("needs a checker");
    sandbox.edit("problems/1/Cargo.toml", "baek]", "baek]\ntolerance = 1e-9");
    sandbox.baek(&["test", "1"]).exits(1).never_says("checker");
    sandbox.write("testcases/1/interactor.todo", "");
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("needs an interactor");
}

fn interactive() -> Sandbox {
    let sandbox = with_solution("time-limit-ms = 500", include_str!("programs/asker.rs"));
    sandbox.write(
        "testcases/1/interactor.rs",
        include_str!("programs/interactor.rs"),
    );
    sandbox
}

#[test]
fn an_interactive_verdict_is_the_same_whoever_is_quicker() {
    let sandbox = interactive();
    let mut wanted = Vec::new();
    for (behaviour, verdict) in [
        ("crash", "RE"),
        ("deaf-but-right", "AC"),
        ("endless", "WA"),
        ("quit", "WA"),
        ("right", "AC"),
        ("right-then-crash", "RE"),
        ("right-then-drain", "AC"),
        ("wrong-then-crash", "WA"),
        ("wrong-then-wait", "WA"),
    ] {
        for delay in [0, 150] {
            let name = format!("{}-{behaviour}", wanted.len());
            sandbox.write(
                &format!("testcases/1/{name}.in"),
                format!("{behaviour} {delay}"),
            );
            wanted.push(format!("{name}={verdict}"));
        }
    }
    assert_eq!(sandbox.verdicts(), wanted.join(" "));
    let shown = sandbox.baek(&["test", "1", "--case", "16-wrong-then-wait"]);
    shown
        .exits(1)
        .never_says("panicked")
        .says(": wrong guess")
        .says("judge < wrong-then-wait\n            you   > ! 0");
    sandbox.assert_tidy();
}

#[test]
fn a_dialogue_that_is_stuck_is_tle_and_a_broken_interactor_is_fail() {
    let sandbox = interactive();
    sandbox.write("testcases/1/broken.in", "right soon");
    sandbox.write("testcases/1/deaf.in", "deaf 0");
    sandbox.write("testcases/1/unflushed.in", "unflushed 0");
    let table = sandbox.baek(&["test", "1"]);
    table
        .exits(2)
        .says("FAIL broken")
        .says("TLE  deaf")
        .says("TLE  unflushed");
    table.says("is every line flushed");
}

/// Prints the bytes of the first three lines that it hears.
const LISTENER: &str = r#"fn main() {
    let mut heard = String::new();
    (0..3).for_each(|_| drop(std::io::stdin().read_line(&mut heard)));
    println!("{heard:?}");
}"#;

#[test]
fn an_interactors_lines_arrive_with_lf_even_if_a_crlf_is_split() {
    let sandbox = with_solution("time-limit-ms = 20000", LISTENER);
    sandbox.write("testcases/1/a.in", "");
    sandbox.write(
        "testcases/1/interactor.rs",
        r#"fn main() {
            for piece in ["YES\r\nNO\r", "\n", "END\r\n"] {
                print!("{piece}");
                std::io::Write::flush(&mut std::io::stdout()).unwrap();
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
            let heard = std::io::stdin().lines().next().unwrap().unwrap();
            assert_eq!(heard, format!("{:?}", "YES\nNO\nEND\n"));
        }"#,
    );
    sandbox.baek(&["test", "1"]).exits(0).says("AC");
}

#[test]
#[ignore = "needs Python"]
fn a_python_interactor_speaks_as_it_would_on_the_judge() {
    let sandbox = with_solution("time-limit-ms = 20000", LISTENER);
    sandbox.write("testcases/1/a.in", "예\r\n");
    sandbox.write(
        "testcases/1/interactor.py",
        "import sys\nprint('YES', open(sys.argv[1]).read(), sep='\\n', flush=True)\nsys.exit(input())\n",
    );
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says(r#"WA on a: "YES\n예\n\n""#)
        .never_says(r"\r");
}

#[test]
fn a_checker_reads_what_the_interactor_wrote() {
    let sandbox = interactive();
    sandbox.write("testcases/1/a.in", "right 0");
    sandbox.write(
        "testcases/1/checker.rs",
        "fn main() { eprint!(\"{}\", std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap()); std::process::exit(1) }",
    );
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("WA on a: solved");
}

#[test]
#[ignore = "needs g++"]
fn an_old_testlib_gets_cstdint_and_a_standard_without_std_format() {
    let checker = "#include \"testlib.h\"\nint main() { return standard < 202000 ? 2 : 1; }\n";
    let sandbox = with_solution("", ACTOR);
    sandbox.case("a", "say 1", "2");
    sandbox.write("testcases/1/checker.cpp", checker);
    sandbox.write("testcases/testlib.h", "uint64_t standard = __cplusplus;\n");
    assert_eq!(sandbox.verdicts(), "a=PE");
    // A checker that needs C++20 still gets it.
    sandbox.edit(
        "testcases/1/checker.cpp",
        "int main",
        "consteval void f() {}\nint main",
    );
    assert_eq!(sandbox.verdicts(), "a=WA");
}
