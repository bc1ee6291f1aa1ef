//! Nothing in `testcases/ID` is passed over in silence, and what is said of an output is true.

use crate::sandbox::Sandbox;

/// A problem whose solution prints its input, with `files` in its `testcases`.
fn echoing(settings: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.problem(
        1,
        &format!("[package.metadata.baek]\n{settings}"),
        "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }",
    );
    for (name, contents) in files {
        sandbox.write(&format!("testcases/1/{name}"), contents);
    }
    sandbox
}

#[test]
fn other_spellings_are_judged_and_the_rest_is_named() {
    let decomposed = "\u{1107}\u{1161}\u{11ab}\u{1105}\u{1168}";
    let input = format!("{decomposed}.in");
    let pairs = [
        ("x", "x.in", "x.ans"),
        ("y", "y.in", "y.OUT.txt"),
        ("input1", "input1.txt", "output1.txt"),
        ("secret/1", "secret/1.in", "secret/1.out"),
        (decomposed, &input, "반례.out"),
    ];
    let files = pairs.map(|(_, input, output)| [(input, "1"), (output, "2")]);
    let sandbox = echoing("", files.as_flattened());
    for name in ["z.in", "z.out", "notes.md", "testlib.h", "generator.todo"] {
        sandbox.write(&format!("testcases/1/{name}"), "1");
    }
    sandbox.write("testcases/1/z.ans", "2");
    sandbox.write("testcases/1/checker.java", "");

    let outcome = sandbox.baek(&["test", "1", "--json"]);
    for (name, ..) in pairs {
        outcome.says(&format!(r#""case":"{name}","verdict":"WA""#));
    }
    outcome
        .exits(1)
        .says(r#""case":"z","verdict":"AC""#)
        .says("testcases/1/z.ans is not used: z.out is used instead")
        .says("testcases/1/checker.java is not used: it looks like a checker");
    assert_eq!(outcome.stderr.matches("warning").count(), 2);
    for name in ["반례", "반례.in", "secret/1"] {
        sandbox
            .baek(&["test", "1", "--case", name])
            .exits(1)
            .says("WA on");
    }
    sandbox
        .baek(&["stress", "1"])
        .says("checker.java is not used");
}

#[test]
fn a_folder_with_only_strays_names_them() {
    let sandbox = echoing("", &[("data.zip", "")]);
    sandbox
        .baek(&["test", "1"])
        .exits(2)
        .says("data.zip is not used");
}

fn rejects_with(checker: &str, source: &str) {
    let sandbox = echoing("", &[("a.in", "1"), ("a.out", "1"), (checker, source)]);
    sandbox.baek(&["test", "1"]).exits(1).says("WA on a");
}

#[test]
fn a_checker_that_notepad_saved_is_used() {
    rejects_with("Checker.rs.txt", "fn main() { std::process::exit(1) }");
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn so_is_one_in_another_language() {
    rejects_with("checker.py.txt", "raise SystemExit(1)");
    rejects_with("checker.cc", "int main() { return 1; }");
    rejects_with("checker.cpp.txt", "int main() { return 1; }");
}

#[test]
fn a_tolerance_allows_only_what_it_states_and_an_unlikely_one_is_named() {
    let files = [
        ("a.in", "1000000000000000500"),
        ("a.out", "1000000000000000000"),
    ];
    let sandbox = echoing("tolerance = 0", &files);
    assert_eq!(sandbox.baek(&["test", "1"]).exits(1).stderr, "");
    let manifest = "problems/1/Cargo.toml";
    sandbox.write(manifest, sandbox.read(manifest).replace("= 0", "= 1e6"));
    sandbox
        .baek(&["test", "1"])
        .exits(0)
        .says("`tolerance` in problems/1/Cargo.toml is 1000000");
}

#[test]
fn a_short_output_is_not_called_empty_and_another_encoding_is_named() {
    let files = [("a.in", "1\n2\n"), ("a.out", "1\n2\n3\n"), ("b.in", "한\n")];
    let sandbox = echoing("", &files);
    sandbox.write("testcases/1/b.out", b"\xc7\xd1\n");
    sandbox
        .baek(&["test", "1"])
        .exits(1)
        .says("ends too soon, at line 2, column 2; the expected word is on line 3")
        .says("testcases/1/b.out is not UTF-8");
}
