//! `common` in the file that is submitted, however a solution mixes the ways to read and to print.

use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;

use crate::sandbox::{Outcome, Sandbox};

/// `programs/mixer.rs`, which says what the letters of a plan mean.
struct Mixer {
    sandbox: Sandbox,
    program: String,
    uses_std: bool,
}

impl Mixer {
    fn new(features: &str, uses_std: bool) -> Self {
        let lines = include_str!("programs/mixer.rs").lines();
        let source = Vec::from_iter(lines.filter(|line| uses_std || !line.ends_with("// std")));
        let sandbox = Sandbox::new();
        let tables =
            format!("[dependencies]\ncommon = {{ workspace = true, features = [{features}] }}");
        sandbox.problem(1, &tables, &source.join("\n"));
        let built = sandbox.baek(&["build", "1"]);
        let program = built.exits(0).stdout.trim().to_owned();
        Self {
            sandbox,
            program,
            uses_std,
        }
    }

    fn run(&self, plan: &str, input: &str, piece: usize) -> Outcome {
        let mut command = Command::new(self.sandbox.path(&self.program));
        command.arg(plan).stdin(Stdio::piped());
        let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                input.as_bytes().chunks(piece).try_for_each(|piece| {
                    std::thread::yield_now();
                    pipe.write_all(piece)
                })
            });
            child.wait_with_output().unwrap().into()
        })
    }

    #[track_caller]
    fn prints(&self, plan: &str, input: &str, expected: &str) {
        let outcome = self.run(plan, input, usize::MAX);
        assert!(outcome.exits(0).stdout == expected, "{plan}: {outcome:?}");
    }

    fn check_known_mixtures(&self) {
        self.prints("nA!", "-1", "-1\n");
        self.prints("nF?", "-1", "-1\n");
        self.prints("iAiPiA", "1 NO 2", "1\nNO\n2\n");
        self.prints("iAiBiA", "1 2 3", "1\n2\n3\n");
        self.prints(
            "eAlAeAlAlAeA",
            "\n  a \n\n\n",
            "false\n\nfalse\n  a \n\ntrue\n",
        );
        let indented = "      a line\n".repeat(10_000);
        self.prints(&"yA".repeat(10_000), &indented, &indented);
        if self.uses_std {
            let far = format!("{}a\nb\n", " ".repeat(100_000));
            self.run("eAsAeA", &far, usize::MAX).says("missed blanks");
            self.prints("iAsAsAlA", "2\n a\n b\n", "2\n\n a\n b\n");
        }
    }

    /// A seeded plan on a seeded input gives what a plain model of the rules gives.
    fn check_random_mixtures(&self) {
        let [reads, prints] = match self.uses_std {
            true => ["irwnvtlyes", "ABNTFGPQS"],
            false => ["irwnvtlye", "ABNTFGPQ"],
        };
        let mut random = Rng::with_seed(28);
        for piece in (1..=20).chain([61, 700, 4096, 8191, 8192, 65_537, usize::MAX]) {
            let mut input = String::new();
            for _ in 0..piece.clamp(300, 12_000) {
                input += &(random.i64(..) >> random.u32(..64)).to_string();
                input += [" ", " ", "\n", "\r\n", " \n", "\n\n  "][random.usize(..6)];
            }
            let mut model = Model {
                rest: &input,
                is_in_line: false,
            };
            let mut plan = String::new();
            let mut expected = String::new();
            let mut last = 'i';
            while !model.rest.trim().is_empty() {
                let way = random.choice(Vec::from_iter(reads.chars())).unwrap();
                // Where a piece ends, `std` and `common` cannot tell each other about blanks.
                if matches!((last, way), ('e' | 'l' | 'y', 's') | ('s', 'e' | 'l' | 'y')) {
                    continue;
                }
                last = way;
                plan.extend([way, random.choice(prints.bytes()).unwrap().into()]);
                expected += model.read(way);
                expected += "\n";
            }
            plan += ["", "!", "?"][random.usize(..3)];
            let outcome = self.run(&plan, &input, piece);
            assert!(outcome.exits(0).stdout == expected, "pieces of {piece}");
        }
    }

    /// Two threads read at once. The sum is right, unless the program says why it cannot be.
    fn reads_in_two_threads(&self) -> bool {
        let input = String::from_iter((1..=200_000).map(|n| format!("{n}\n")));
        let outcome = self.run("2A", &input, usize::MAX);
        if outcome.code != Some(0) {
            outcome.says("two threads read at the same moment");
            return false;
        }
        assert_eq!(outcome.stdout, "20000100000\n");
        true
    }
}

struct Model<'a> {
    rest: &'a str,
    is_in_line: bool,
}

impl<'a> Model<'a> {
    fn read(&mut self, way: char) -> &'a str {
        let value = match way {
            'e' => return "false",
            's' => self.line(),
            'l' | 'y' if !self.is_in_line => self.line(),
            'l' | 'y' => match self.line().trim_start() {
                "" => self.line(),
                rest => rest,
            },
            _ => {
                let rest = self.rest.trim_start();
                let token;
                (token, self.rest) = rest.split_at(rest.find(char::is_whitespace).unwrap());
                token
            }
        };
        self.is_in_line = !"sly".contains(way);
        value
    }

    fn line(&mut self) -> &'a str {
        let line;
        (line, self.rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        line.trim_end_matches('\r')
    }
}

fn check(features: &str) {
    for uses_std in [false, true] {
        let mixer = Mixer::new(features, uses_std);
        mixer.check_known_mixtures();
        mixer.check_random_mixtures();
        for _ in 0..5 {
            assert!(mixer.reads_in_two_threads() || !features.is_empty());
        }
    }
}

#[test]
fn the_default_build_mixes_with_everything() {
    check("");
}

#[test]
fn the_fast_build_mixes_with_everything_or_panics() {
    check("'fast'");
}

#[test]
fn a_timeout_from_printing_gets_the_import_and_any_other_does_not() {
    let sandbox = Sandbox::new();
    let tables =
        "[dependencies]\ncommon.workspace = true\n\n[package.metadata.baek]\ntime-limit-ms = 300";
    let import = "use common::buffered::{print, println};";
    sandbox.write("testcases/1/a.in", "");
    sandbox.problem(1, tables, "fn main() { loop { println!(\"1\") } }");
    sandbox.baek(&["test", "1"]).exits(1).says(import);

    let flushing =
        format!("{import} fn main() {{ let _ = std::io::stdout(); loop {{ println!(\"1\") }} }}");
    sandbox.problem(1, tables, &flushing);
    sandbox.baek(&["test", "1"]).exits(1).says("turns it off");

    let thinking =
        "fn main() { println!(\"{0:60000}{0:60000}\", 1); loop { std::hint::black_box(0); } }";
    sandbox.problem(1, tables, thinking);
    let outcome = sandbox.baek(&["test", "1"]);
    outcome.exits(1).says("TLE").never_says("buffered");
}

#[test]
#[cfg(unix)]
fn a_dialogue_needs_no_flush_where_std_reads_the_replies() {
    let sandbox = Sandbox::new();
    let solution = "use common::{buffered::println, input};
        fn main() {
            input! { n: u8 }
            println!(\"{n}\");
            assert_eq!(std::io::stdin().lines().nth(1).unwrap().unwrap(), \"8\");
            println!(\"8\");
            input! { _: u8 }
        }";
    sandbox.problem(1, "[dependencies]\ncommon.workspace = true", solution);
    let interactor = "fn main() { testkit::interact(|_, solution, _| {
        for n in 7..9 { solution.send(n); solution.within(n..=n); }
        solution.send(9)
    }) }";
    sandbox.write("testcases/1/interactor.rs", interactor);
    sandbox.write("testcases/1/a.in", "");
    assert_eq!(sandbox.verdicts(), "a=AC");
}
