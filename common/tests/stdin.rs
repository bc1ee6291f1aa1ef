//! Real processes on real standard streams. Each test starts this program again,
//! to run one of the solutions here in its place.

use common::{input, is_stdin_empty, marker::*, read_value, Readable, Reader, Writer};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const IS_SOLUTION: &str = "COMMON_TEST_IS_SOLUTION";
/// Names the program that runs these tests, if the machine cannot do so itself.
const EMULATOR: &str = "COMMON_TEST_EMULATOR";
/// Parts the test harness's output from the solution's.
const START: &str = "START";

/// Reads with `input!` while another call of it is under way.
struct Nested(u32);

impl Readable for Nested {
    fn read(_: &mut Reader) -> Self {
        Nested(read_value!(u32))
    }
}

const MIXED_COUNT: u32 = 60_000;

/// Echoes numbers, each read in a seeded one of all the ways that share standard input.
fn mixed() {
    let (mut first, mut second) = (Reader::stdin(), Reader::stdin());
    let mut rng = fastrand::Rng::with_seed(1);
    let mut out = Writer::stdout();
    for _ in 0..MIXED_COUNT {
        assert!(rng.bool() || !is_stdin_empty());
        let number: u32 = match rng.u16(..700) {
            0 => std::thread::spawn(|| read_value!(u32)).join().unwrap(),
            1..=99 => first.read(),
            100..=199 => second.line().parse().unwrap(),
            200..=249 => Reader::stdin().read(),
            250..=299 => Reader::stdin().line().parse().unwrap(),
            300..=399 => read_value!(Nested).0,
            400..=499 => read_value!([Usize1; 1])[0] as u32 + 1,
            _ => read_value!(u32),
        };
        out.line(number);
    }
    assert!(is_stdin_empty());
}

/// Keeps a word while `input!` reads far past it.
fn lent() {
    let mut reader = Reader::stdin();
    let word = reader.word();
    input!(numbers: [u64]);
    Writer::stdout().line((word, numbers.iter().sum::<u64>()));
}

/// Uses proconio's other names, in turn with its usual ones.
fn other_names() {
    common::input_interactive!(a: u8);
    common::input_once!(mut b: [Usize1; a]);
    b.push(common::read_value_interactive!(usize));
    let line = common::read_value_once!(Line);
    Writer::stdout().line((b, line, read_value!(u8)));
}

/// Answers each pair with its sum, and never flushes.
fn adder() {
    let mut out = Writer::stdout();
    while !is_stdin_empty() {
        input!(a: i32, b: i32);
        match a % 2 {
            0 => out.line(("=", a + b)),
            _ => common::buffered::println!("= {}", a + b),
        }
    }
}

/// In the process that a test starts, this runs the test's solution and exits.
fn be(solution: fn()) {
    if std::env::var_os(IS_SOLUTION).is_some() {
        println!("{START}");
        solution();
        std::process::exit(0);
    }
}

/// Starts the current test again, as its solution.
fn start(input: Stdio, output: Stdio) -> Child {
    let program = std::env::current_exe().unwrap().into_os_string();
    let mut words = std::env::var_os(EMULATOR).into_iter().chain([program]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words).args([
        std::thread::current().name().unwrap(),
        "--exact",
        "--nocapture",
    ]);
    command.env(IS_SOLUTION, "1").stdin(input).stdout(output);
    command.spawn().unwrap()
}

fn output_of(input: String, piece: usize) -> String {
    let mut child = start(Stdio::piped(), Stdio::piped());
    let mut pipe = child.stdin.take().unwrap();
    std::thread::spawn(move || {
        input
            .as_bytes()
            .chunks(piece)
            .try_for_each(|piece| pipe.write_all(piece))
    });
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    text.split_once(START).unwrap().1[1..].to_owned()
}

/// Asks one question at a time. An answer that is held back fails it.
fn converse(mut child: Child, mut to: impl Write, from: impl Read + Send + 'static) {
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        let lines = BufReader::new(from).lines().map_while(Result::ok);
        lines
            .filter(|line| line.starts_with('='))
            .try_for_each(|line| sender.send(line))
    });
    let heard: Result<Vec<String>, _> = (1..=3)
        .map(|n| {
            writeln!(to, "{n} 10").unwrap();
            answers.recv_timeout(Duration::from_secs(60))
        })
        .collect();
    child.kill().and(child.wait()).unwrap();
    assert_eq!(heard.unwrap(), ["= 11", "= 12", "= 13"]);
}

#[test]
fn readers_macros_and_threads_share_one_position() {
    be(mixed);
    let numbers: String = (1..=MIXED_COUNT).map(|n| format!("{n}\n")).collect();
    for piece in [61, usize::MAX] {
        assert!(output_of(numbers.replace('\n', "\r\n"), piece) == numbers);
    }
}

#[test]
fn a_lent_word_outlives_other_reads() {
    be(lent);
    let input = "kept 200000 ".to_owned() + &"1 ".repeat(200_000);
    assert_eq!(output_of(input, usize::MAX), "kept 200000\n");
}

#[test]
fn proconio_has_other_names_for_the_same_reads() {
    be(other_names);
    let input = "2 5 6 7\na  b\n8".to_owned();
    assert_eq!(output_of(input, usize::MAX), "4 5 7 a  b 8\n");
}

#[test]
fn an_interactive_problem_needs_no_flush() {
    be(adder);
    let mut child = start(Stdio::piped(), Stdio::piped());
    let (to, from) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    converse(child, to, from);
}

#[cfg(unix)]
#[test]
fn at_a_terminal_answers_appear_at_once() {
    use std::{fs::File, os::unix::io::FromRawFd, ptr::null_mut};
    be(adder);
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: the other arguments may be null, and the two new descriptors have no other owner.
    let [ours, theirs] = unsafe {
        assert_eq!(
            libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()),
            0
        );
        [ours, theirs].map(|descriptor| File::from_raw_fd(descriptor))
    };
    let child = start(theirs.try_clone().unwrap().into(), theirs.into());
    converse(child, ours.try_clone().unwrap(), ours);
}
