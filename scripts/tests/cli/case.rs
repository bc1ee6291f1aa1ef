//! `baek case`.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use baek::for_tests::read_pasted;

use crate::fixtures::snapshot;
use crate::sandbox::{Outcome, Sandbox};

fn piping(sandbox: &Sandbox, input: impl AsRef<[u8]>, args: &[&str]) -> Outcome {
    sandbox.write("piped", input);
    let mut command = sandbox.command(&["case", "1000"]);
    command
        .args(args)
        .stdin(File::open(sandbox.path("piped")).unwrap());
    command.output().unwrap().into()
}

fn with_a_problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(1000, "", "");
    sandbox
}

#[test]
fn piped_cases_take_the_next_free_name() {
    let sandbox = with_a_problem();
    piping(&sandbox, "1 2\n", &[])
        .exits(0)
        .says("testcases/1000/case-1.in");
    piping(&sandbox, "3 -4\n", &["--expect", "-1"]).exits(0);
    assert!(!sandbox.path("testcases/1000/case-1.out").exists());
    assert_eq!(sandbox.read("testcases/1000/case-2.in"), "3 -4\n");
    assert_eq!(sandbox.read("testcases/1000/case-2.out"), "-1\n");
}

#[test]
fn what_a_web_page_adds_is_undone_and_real_blanks_stay() {
    let sandbox = with_a_problem();
    sandbox.write("answer.txt", "\u{feff}답\r\n");
    let pasted = "\u{feff} 1\u{a0}2\u{200b} \r\n\r\n한글";
    piping(&sandbox, pasted, &["반례 1", "--expect-file", "answer.txt"]).exits(0);
    assert_eq!(sandbox.read("testcases/1000/반례 1.in"), " 1 2 \n\n한글\n");
    assert_eq!(sandbox.read("testcases/1000/반례 1.out"), "답\n");
}

#[test]
fn a_refused_case_changes_nothing() {
    let sandbox = with_a_problem();
    piping(&sandbox, "1\n", &["mine"]).exits(0);
    let before = snapshot(&sandbox.path("testcases"));
    piping(&sandbox, "2\n", &["mine"])
        .exits(2)
        .says("already has a case called mine");
    piping(&sandbox, "2\n", &["../out"])
        .exits(2)
        .says("letters, digits");
    piping(&sandbox, "2\n", &["NUL"])
        .exits(2)
        .says("Windows reserves");
    piping(&sandbox, "2\n", &["--expect-file", "gone"])
        .exits(2)
        .says("cannot read gone");
    piping(&sandbox, b"a \xea\xb0", &[])
        .exits(2)
        .says("not UTF-8");
    piping(&sandbox, "", &[]).exits(2).says("empty");
    piping(&sandbox, vec![b'1'; 17 << 20], &[])
        .exits(2)
        .says("16 MiB");
    assert_eq!(snapshot(&sandbox.path("testcases")), before);
}

#[test]
fn a_line_that_a_terminal_has_cut_is_refused() {
    assert_eq!(read_pasted(&b"1 2"[..]).unwrap(), "1 2\n");
    let cut = "7".repeat(4095) + "\n";
    assert_eq!(read_pasted(cut.as_bytes()).is_err(), cfg!(unix));
}

#[test]
fn a_name_is_taken_in_any_spelling() {
    let sandbox = with_a_problem();
    for name in ["A.IN", "b.ans", "\u{1100}\u{1161}.in", "Case-1.in.txt"] {
        sandbox.write(&format!("testcases/1000/{name}"), "1\n");
    }
    for name in ["A", "a", "b", "가"] {
        piping(&sandbox, "2\n", &[name])
            .exits(2)
            .says("already has a case");
    }
    piping(&sandbox, "2\n", &[]).exits(0).says("case-2.in");
}

#[test]
fn an_input_that_lacks_its_answer_is_given_it_and_no_answer_is_replaced() {
    let sandbox = with_a_problem();
    sandbox.write("testcases/1000/case-1.in", "1\n");
    piping(&sandbox, "1\n", &["--expect", "2"])
        .exits(0)
        .says("case-1.out");
    piping(&sandbox, "1\n", &["case-1", "--expect", "2"]).exits(0);
    piping(&sandbox, "1\n", &["case-1", "--expect", "3"]).exits(2);
    piping(&sandbox, "1\n", &["--expect", "3"])
        .exits(0)
        .says("case-2.out");
    assert_eq!(sandbox.read("testcases/1000/case-1.out"), "2\n");
}

#[test]
fn commands_at_once_each_get_a_number() {
    let sandbox = with_a_problem();
    let start = |number: u32| {
        let mut command = sandbox.command(&["case", "1000", "--expect", &number.to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command.spawn().unwrap()
    };
    let mut children: Vec<_> = (0..12).map(start).collect();
    for (number, child) in children.iter_mut().enumerate() {
        writeln!(child.stdin.take().unwrap(), "{}", number / 2).unwrap();
    }
    assert!(
        children
            .iter_mut()
            .all(|child| child.wait().unwrap().success())
    );
    let read = |name: String| -> u32 { sandbox.read(&name).trim().parse().unwrap() };
    let mut saved: Vec<_> = (1..=12)
        .map(|number| {
            ["in", "out"].map(|side| read(format!("testcases/1000/case-{number}.{side}")))
        })
        .collect();
    saved.sort();
    assert_eq!(
        saved,
        Vec::from_iter((0..12).map(|number| [number / 2, number]))
    );
}
