//! A helper can be wrong, so each is checked before the solution is blamed.

use std::fs;

use crate::judging::with_solution;
use crate::sandbox::{Outcome, Sandbox};
use crate::shrinking::set_generator;

/// A program that has the input's numbers in `x`, and prints what `body` gives.
pub fn program(body: &str) -> String {
    format!(
        "fn main() {{
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let x: Vec<usize> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    println!(\"{{}}\", {{ {body} }});
}}"
    )
}

/// A generator without testkit, which has `seed` and `size`.
pub fn plain_generator(body: &str) -> String {
    format!(
        "#![allow(unused)] fn main() {{
    let [seed, size] = [1, 2].map(|at| std::env::args().nth(at).unwrap().parse::<usize>().unwrap());
    {body}
}}"
    )
}

const DOUBLE: &str = "2 * x[0]";
const NUMBER: &str = "g.line(g.count(1..=1000));";

/// Doubling a number: a right solution, a sample and a generator.
fn doubling() -> Sandbox {
    let sandbox = with_solution("time-limit-ms = 1000", &program(DOUBLE));
    sandbox.case("sample-1", "21", "42");
    set_generator(&sandbox, NUMBER);
    sandbox
}

impl Sandbox {
    pub fn helper(&self, file: &str, source: impl AsRef<[u8]>) {
        self.write(&format!("testcases/1/{file}"), source);
    }

    pub fn stress(&self, runs: &str) -> Outcome {
        self.baek(&["stress", "1", "--seed", "1", "--runs", runs])
    }

    /// The names of the files that `stress` has saved.
    pub fn saved(&self) -> Vec<String> {
        let files = fs::read_dir(self.path("testcases/1")).into_iter().flatten();
        let mut names =
            Vec::from_iter(files.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.retain(|name| name.starts_with("stress-"));
        names.sort();
        names
    }

    /// Deletes what `stress` has saved, which would else fail first.
    pub fn forget_failures(&self) {
        self.saved().iter().for_each(|file| self.remove(file));
    }

    pub fn remove(&self, file: &str) {
        fs::remove_file(self.path(&format!("testcases/1/{file}"))).unwrap();
    }
}

#[test]
fn a_reference_that_fails_the_sample_is_fail_in_every_command() {
    let sandbox = doubling();
    sandbox.helper("reference.rs", program("3 * x[0]"));
    sandbox.helper("pasted.in", "5\n");
    let words = "reference.rs gets WA on sample-1";
    sandbox
        .stress("9")
        .exits(2)
        .says(words)
        .says("printed   63");
    sandbox.baek(&["test", "1"]).exits(2).says(words);
    sandbox
        .baek(&["case", "1", "--generate", "3"])
        .exits(2)
        .says(words);
    sandbox.helper("reference.rs", program("x[1]"));
    sandbox
        .stress("9")
        .exits(2)
        .says("reference.rs gets RE on sample-1");
    assert!(sandbox.saved().is_empty() && !sandbox.path("testcases/1/case-1.in").exists());
}

#[test]
fn a_checker_that_rejects_the_reference_or_a_sample_is_fail() {
    let sandbox = doubling();
    sandbox.helper("reference.rs", program(DOUBLE));
    let checker = |most: u32| {
        format!("fn main() {{ testkit::check(|_, output, _| drop(output.within(0..{most}))) }}")
    };
    sandbox.helper("checker.rs", checker(100));
    (sandbox.stress("30").exits(2))
        .says("checker.rs rejects the output of testcases/1/reference.rs");
    sandbox.helper("checker.rs", checker(1));
    (sandbox.baek(&["test", "1"]).exits(2)).says("rejects the expected output of sample-1");
    assert!(sandbox.saved().is_empty());
}

#[test]
fn references_that_disagree_are_named_and_a_slow_one_gives_way() {
    let sandbox = doubling();
    sandbox.helper(
        "reference.rs",
        program("2 * x[0] + usize::from(x[0] > 500)"),
    );
    sandbox.helper("correct-2.rs", program(DOUBLE));
    (sandbox.stress("30").exits(2)).says("reference.rs and testcases/1/correct-2.rs disagree");
    assert!(sandbox.saved().is_empty());

    sandbox.helper(
        "reference.rs",
        program("std::hint::black_box(vec![0_u8; 1 << x[0]]).len().ilog2() * 2"),
    );
    (sandbox.stress("30").exits(0).says("AC on 30"))
        .says("reference.rs and testcases/1/correct-2.rs");

    sandbox.write(
        "elsewhere/my old.rs",
        program("2 * x[0] + usize::from(x[0] == 1000)"),
    );
    (sandbox
        .baek(&[
            "stress",
            "1",
            "--runs",
            "9",
            "--reference",
            "elsewhere/my old.rs",
        ])
        .exits(1))
    .says("my old.rs");
    assert_eq!(sandbox.read("testcases/1/stress-1.out"), "2001\n");
    (sandbox
        .baek(&["stress", "1", "--reference", "no.rs"])
        .exits(2))
    .says("no.rs is not a file");
}

#[test]
fn an_answer_that_has_wrapped_is_neither_trusted_nor_saved() {
    let sandbox = with_solution("", &program("assert!(x[0] < 128); 1_u128 << x[0]"));
    let subsets = "let n = x[0]; (0..1 << n).count()";
    sandbox.helper("reference.rs", program(subsets));
    let doubt = "too large for its `1 << n`";
    for n in [31, 34] {
        set_generator(
            &sandbox,
            &format!("g.line([3, {n}][g.size() as usize / 100]);"),
        );
        sandbox
            .stress("2")
            .exits(0)
            .says("RAN on 1 more")
            .says(doubt);
        sandbox
            .baek(&["case", "1", "--generate", "100"])
            .exits(0)
            .says(doubt);
    }
    set_generator(&sandbox, "g.line([3, 128][g.size() as usize / 100]);");
    sandbox.stress("2").exits(1).says("RE on stress-1");
    assert_eq!(sandbox.saved(), ["stress-1.in"]);
    assert_eq!(sandbox.verdicts(), "case-1=RAN case-2=RAN stress-1=RE");

    // The same for a sum, unless the reference is seen to wrap where it is right.
    sandbox.problem(1, "", &program("x[0] * 100_000_000"));
    sandbox.helper("reference.rs", program("x[0] as i32 * 100_000_000"));
    (sandbox.stress("2").exits(0)).says("attempt to multiply with overflow");
}

#[test]
#[ignore = "needs g++ and Python"]
fn references_in_c_cpp_and_python_are_doubted_or_too_weak_in_the_same_way() {
    let sandbox = with_solution("", &program("1_u128 << x[0].min(100)"));
    set_generator(&sandbox, "g.line([3, 34][g.size() as usize / 100]);");
    let subsets = "#include <stdio.h>\nint main() { int n, all = 0; scanf(\"%d\", &n);\n\
        for (int m = 0; m < 1 << n; m++) all++; printf(\"%d\\n\", all); }";
    for file in ["reference.c", "reference.cpp"] {
        sandbox.helper(file, subsets);
        (sandbox.stress("2").exits(0).says("AC on 1")).says(&format!("{file} is not trusted"));
        sandbox.remove(file);
    }
    set_generator(&sandbox, "g.line([3, 5000][g.size() as usize / 100]);");
    sandbox.helper(
        "reference.py",
        "f = lambda n: 2 * f(n - 1) if n else 1\nprint(f(int(input())))",
    );
    sandbox.stress("2").exits(0).says("RecursionError");

    set_generator(&sandbox, "g.line(0);");
    sandbox.helper("validator.py", "assert int(input()) > 0, 'N is 0'");
    sandbox
        .stress("2")
        .exits(2)
        .says("generator.rs gave an illegal input")
        .says("N is 0");
}

#[test]
fn a_generator_that_does_not_repeat_vary_or_print_is_named() {
    let sandbox = with_solution("time-limit-ms = 200", &program("x[0]"));
    sandbox.helper("generator.rs", plain_generator("println!(\"7\")"));
    (sandbox.stress("9").exits(0)).says("generator.rs printed the same input all 9 times");
    sandbox.helper("generator.rs", plain_generator(""));
    sandbox
        .stress("9")
        .exits(2)
        .says("generator.rs prints nothing");
    sandbox.helper(
        "generator.rs",
        plain_generator("println!(\"{}\", 100 + seed)"),
    );
    (sandbox.stress("9").exits(0))
        .says("largest input was 4 B")
        .says("the limits are untested")
        .never_says("were reached");
    assert!(sandbox.saved().is_empty());

    let by_chance = "for _ in 0..50_000 { println!(\"{}\", std::process::id()) }";
    sandbox.helper("generator.rs", plain_generator(by_chance));
    sandbox.problem(
        1,
        "[package.metadata.baek]\ntime-limit-ms = 200",
        "fn main() { loop {} }",
    );
    sandbox
        .stress("1")
        .exits(1)
        .says("prints another input each time");
    assert_eq!(sandbox.saved(), ["stress-1.in"]);
}

const VALIDATOR: &str = "fn main() { testkit::validate(|input| drop(input.within(1..=1000))) }";

#[test]
fn an_illegal_input_is_the_generators_fault_or_gets_a_warning() {
    let sandbox = doubling();
    sandbox.problem(1, "", &program("2 * (x[0] / x[0]) * x[0]"));
    sandbox.helper("validator.rs", VALIDATOR);
    sandbox.helper("reference.rs", program(DOUBLE));
    sandbox.stress("9").exits(0).says("AC on 9");
    set_generator(&sandbox, "g.line(g.count(0..=0));");
    let reason = "validator.rs rejects the input: expected a value in 1..=1000, found 0";
    sandbox
        .stress("9")
        .exits(2)
        .says(reason)
        .says("generator.rs gave an illegal");
    sandbox
        .baek(&["case", "1", "--generate", "5"])
        .exits(2)
        .says(reason);
    set_generator(&sandbox, "g.line((1, 2));");
    sandbox
        .stress("9")
        .exits(2)
        .says("expected nothing more, found 2");
    assert!(sandbox.saved().is_empty());

    let paste = |name: &str, text: &str| -> Outcome {
        sandbox.write("pasted", text);
        let input = fs::File::open(sandbox.path("pasted")).unwrap();
        sandbox
            .command(&["case", "1", name])
            .stdin(input)
            .output()
            .unwrap()
            .into()
    };
    paste("zero", "0")
        .exits(0)
        .says("it is illegal")
        .says(reason);
    paste("fine", "\u{feff}8 \r\n\r\n")
        .exits(0)
        .never_says("illegal");
    assert_eq!(sandbox.read("testcases/1/fine.out"), "16\n");
    (sandbox.baek(&["test", "1"]).exits(1))
        .says("RE on zero")
        .says("the case is illegal");

    sandbox.edit("testcases/1/validator.rs", "1000", "20");
    sandbox
        .stress("9")
        .exits(2)
        .says("validator.rs rejects sample-1");
}

#[test]
fn a_case_with_no_answer_gets_the_references_and_waits_for_it_once() {
    let sandbox = with_solution("", &program("2 * x[0] + usize::from(x[0] == 7)"));
    let log = sandbox.path("log");
    let reference = format!(
        "std::io::Write::write_all(&mut std::fs::File::options().append(true).open({log:?}).unwrap(), b\".\").unwrap();
        if x[0] == 9 {{ loop {{ std::thread::park() }} }} 2 * x[0]"
    );
    sandbox.write("log", "");
    sandbox.helper("reference.rs", program(&reference));
    for number in ["5", "7", "9"] {
        sandbox.helper(&format!("{number}.in"), number);
    }
    assert_eq!(sandbox.verdicts(), "5=AC 7=WA 9=RAN");
    let runs = sandbox.read("log");
    (sandbox.baek(&["test", "1", "--case", "9"]).exits(0))
        .says("reference.rs gave no answer: it slept");
    (sandbox.baek(&["test", "1"]).exits(1))
        .says("the expected output is that of testcases/1/reference.rs");
    assert_eq!(sandbox.read("log"), runs);

    sandbox.remove("9.in");
    sandbox.helper("5.in", "7");
    assert_eq!(sandbox.verdicts(), "5=WA 7=WA");
    sandbox.edit("testcases/1/reference.rs", "2 * x[0]", "15");
    assert_eq!(sandbox.verdicts(), "5=AC 7=AC");
}

#[test]
fn nan_is_no_number_to_a_checker() {
    let sandbox = with_solution("", crate::judging::ACTOR);
    let checker = "fn main() { testkit::check(|_, output, _| {
        let ((a, _), b): ((f64, u8), f32) = (output.read(), output.parsed());
        if (a - 1.0).abs() > 1e-6 || (b - 1.0).abs() > 1e-6 { testkit::reject!(\"too far\") }
    }) }";
    sandbox.helper("checker.rs", checker);
    for (name, printed) in [
        ("a", "NaN 0 1"),
        ("b", "1 0 nan"),
        ("c", "inf 0 1"),
        ("d", "1.0 0 1e0"),
    ] {
        sandbox.case(name, &format!("say {printed}"), "1 0 1");
    }
    assert_eq!(sandbox.verdicts(), "a=WA b=WA c=WA d=AC");
}

#[test]
fn several_generators_take_turns_and_a_module_is_no_helper() {
    let sandbox = doubling();
    sandbox.problem(1, "", &program("2 * x[0] + usize::from(x[0] == 5555)"));
    sandbox.helper("reference.rs", program(DOUBLE));
    sandbox.helper("generator_parts.rs", "pub const ODD: u32 = 5555;");
    let odd = "mod generator_parts; fn main() { println!(\"{}\", generator_parts::ODD) }";
    sandbox.helper("generator-odd.rs", odd);
    let only = |name: &str| sandbox.baek(&["stress", "1", "--runs", "4", "--generator", name]);
    only("generator")
        .exits(0)
        .says("--generator generator")
        .never_says("warning");
    only("nope")
        .exits(2)
        .says("choose from: generator, generator-odd\n");
    only("generator-odd.rs").exits(1);
    sandbox.forget_failures();
    sandbox
        .stress("4")
        .exits(1)
        .says("from `generator-odd 1 1`");
}

/// Each way to break one helper of a problem whose solution is right.
const BREAKS: [(&str, &str); 20] = [
    ("reference.rs", "2 * x[0] + 1"),
    ("reference.rs", "2 * x[0] + usize::from(x[0] > LIMIT)"),
    ("reference.rs", "(2 * x[0]) as u8"),
    ("reference.rs", "2 * x[0] as i8"),
    ("reference.rs", "assert!(x[0] <= LIMIT); 2 * x[0]"),
    ("reference.rs", "if x[0] > LIMIT { return } 2 * x[0]"),
    (
        "reference.rs",
        "if x[0] > LIMIT { println!(\"debug\") } 2 * x[0]",
    ),
    ("reference.rs", "format!(\" {}\", 2 * x[0])"),
    ("reference.rs", "no_such_function()"),
    (
        "checker.rs",
        "testkit::check(|_, _, _| testkit::reject!(\"no\"))",
    ),
    (
        "checker.rs",
        "testkit::check(|_, output, _| drop(output.within(0..LIMIT)))",
    ),
    (
        "checker.rs",
        "testkit::check(|_, output, _| drop([0; LIMIT][output.read::<usize>()]))",
    ),
    ("checker.rs", "testkit::check(|_, _, _| {})"),
    ("generator.rs", ""),
    (
        "generator.rs",
        "println!(\"{}\", size.saturating_sub(LIMIT))",
    ),
    (
        "generator.rs",
        "println!(\"{}\", if size > LIMIT { \"x\" } else { \"1\" })",
    ),
    (
        "generator.rs",
        "assert!(size < LIMIT); println!(\"{size}\")",
    ),
    (
        "validator.rs",
        "testkit::validate(|input| drop(input.within(1..LIMIT)))",
    ),
    ("validator.rs", "std::process::exit(1)"),
    ("validator.rs", "testkit::validate(|_| {})"),
];

#[test]
fn whichever_helper_is_broken_a_right_solution_is_not_blamed() {
    let sandbox = doubling();
    sandbox.problem(1, "", &program("2 * (x[0] / x[0]) * x[0]"));
    sandbox.helper("validator.rs", VALIDATOR);
    sandbox.helper("reference.rs", program(DOUBLE));
    sandbox.helper("reference-2.rs", program("x[0] + x[0]"));
    sandbox.helper("pasted.in", "777\n");
    let mut random = fastrand::Rng::with_seed(18);
    for (file, body) in BREAKS {
        let body = body.replace("LIMIT", &random.u32(43..90).to_string());
        let sound = fs::read(sandbox.path(&format!("testcases/1/{file}")));
        sandbox.helper(
            file,
            match file {
                "reference.rs" => program(&body),
                "generator.rs" => plain_generator(&body),
                _ => format!("fn main() {{ {body} }}"),
            },
        );
        let seed = random.u32(..).to_string();
        let size = random.u32(50..=100).to_string();
        for args in [
            &["stress", "1", "--runs", "12", "--seed", &seed][..],
            &["case", "1", "made", "--generate", &size, "--seed", &seed],
            &["test", "1"],
        ] {
            let outcome = sandbox.baek(args);
            assert!(
                matches!(outcome.code, Some(0 | 2)),
                "{file}: {body}\n{args:?}: {outcome:#?}"
            );
        }
        assert!(sandbox.saved().is_empty(), "{file}: {body}");
        let made = ["in", "out"]
            .map(|end| fs::read_to_string(sandbox.path(&format!("testcases/1/made.{end}"))));
        if let [Ok(input), Ok(answer)] =
            made.map(|text| text.map(|it| it.trim().parse::<u32>().unwrap()))
        {
            assert_eq!(answer, 2 * input, "{file}: {body}");
        }
        for end in ["in", "out"] {
            let _ = fs::remove_file(sandbox.path(&format!("testcases/1/made.{end}")));
        }
        match sound {
            Ok(sound) => sandbox.helper(file, sound),
            Err(_) => sandbox.remove(file),
        }
    }
}
