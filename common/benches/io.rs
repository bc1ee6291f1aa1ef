//! Compares `common` with other ways to read and write, as Markdown tables.
//!
//! Every output is checked against one made with `format!`.

mod support;

use std::collections::hash_map::DefaultHasher;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use support::{build, finish, median, scratch, Cost};

const ROUNDS: usize = 7;

/// A workload. `size` counts its numbers, pairs or lines.
struct Task {
    title: &'static str,
    argument: &'static str,
    size: i64,
    values: std::ops::RangeInclusive<i64>,
}

#[rustfmt::skip]
const TASKS: [Task; 4] = [
    Task { title: "Sum 10^7 short", argument: "sum", size: 10_000_000, values: 1..=10_000 },
    Task { title: "Add 10^6 long pairs", argument: "add", size: 1_000_000, values: 0..=10i64.pow(18) },
    Task { title: "Print 1..10^7", argument: "print", size: 10_000_000, values: 0..=0 },
    Task { title: "Sum 5×10^6 signed", argument: "sum", size: 5_000_000, values: -1_000_000_000..=1_000_000_000 },
];

impl Task {
    /// Writes a seeded input, `scale` times the usual size, and its answer.
    fn generate(&self, scale: i64, input: impl Write, answer: impl Write) -> io::Result<()> {
        let (mut input, mut answer) = (BufWriter::new(input), BufWriter::new(answer));
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = || rng.i64(self.values.clone());
        let size = self.size * scale;
        writeln!(input, "{size}")?;
        match self.argument {
            "sum" => {
                let mut total = 0;
                for _ in 0..size {
                    let value = random();
                    total += value;
                    writeln!(input, "{value}")?;
                }
                writeln!(answer, "{total}")?;
            }
            "add" => {
                for _ in 0..size {
                    let (a, b) = (random(), random());
                    writeln!(input, "{a} {b}")?;
                    writeln!(answer, "{}", a + b)?;
                }
            }
            _ => {
                input.flush()?;
                (1..=size).try_for_each(|i| writeln!(answer, "{i}"))?;
            }
        }
        input.flush().and(answer.flush())
    }
}

/// Hashes what is written to it, so that no output is held in memory.
#[derive(Default)]
struct Digest(DefaultHasher);

impl Digest {
    fn of(mut stream: impl Read) -> io::Result<u64> {
        let mut digest = Digest::default();
        io::copy(&mut stream, &mut digest)?;
        Ok(digest.0.finish())
    }
}

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Channel {
    Files,
    Pipes,
}

/// Starts a program by `fork`. After the usual `vfork`, its peak memory would
/// begin at ours.
fn start(command: &mut Command) -> io::Result<Child> {
    #[cfg(unix)]
    // SAFETY: the hook does nothing.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || Ok(()));
    }
    command.spawn()
}

/// Runs a program on `input`, and returns its cost and its output's digest.
fn run(command: &mut Command, input: &Path, channel: Channel) -> io::Result<(Cost, u64)> {
    if channel == Channel::Files {
        let output = scratch().join("output");
        let child = start(
            command
                .stdin(File::open(input)?)
                .stdout(File::create(&output)?),
        )?;
        let result = (finish(child), Digest::of(File::open(&output)?)?);
        fs::remove_file(output)?;
        return Ok(result);
    }
    let mut feeder = Command::new("cat")
        .arg(input)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut child = start(
        command
            .stdin(feeder.stdout.take().unwrap())
            .stdout(Stdio::piped()),
    )?;
    let digest = Digest::of(child.stdout.take().unwrap())?;
    feeder.wait()?;
    Ok((finish(child), digest))
}

/// The cost of only moving the bytes: `cat` reads the input and writes the answer.
fn run_cat(input: &Path, answer: &Path, channel: Channel) -> io::Result<(Cost, u64)> {
    let mut discard = Command::new("sh");
    let (reading, _) = run(discard.args(["-c", "exec cat > /dev/null"]), input, channel)?;
    let (mut cost, digest) = run(&mut Command::new("cat"), answer, channel)?;
    cost.cpu_ms += reading.cpu_ms;
    Ok((cost, digest))
}

/// One row of a table. `program` is `None` for `cat`.
struct Contender {
    name: &'static str,
    program: Option<PathBuf>,
}

/// Builds the contenders: `common` first, and the idiom second.
fn contenders() -> io::Result<Vec<Contender>> {
    let examples = build(&["--package", "common", "--examples"]).join("examples");
    let fread = scratch().join("fread");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fread.c");
    let status = Command::new("cc")
        .args(["-O2", source, "-o"])
        .arg(&fread)
        .status()?;
    assert!(status.success(), "cc could not compile {source}");
    let all = [
        ("`common`", Some(examples.join("bench-common"))),
        ("Rust idiom", Some(examples.join("bench-idiom"))),
        (
            "proconio with `fastout`",
            Some(examples.join("bench-proconio")),
        ),
        ("C `fread` loop, unchecked", Some(fread)),
        ("`cat`", None),
    ];
    Ok(all
        .map(|(name, program)| Contender { name, program })
        .into())
}

/// Every contender's runs of one task. They take turns, to share any noise.
fn race(task: &Task, contenders: &[Contender], channel: Channel) -> io::Result<Vec<Vec<Cost>>> {
    let (input, answer) = (scratch().join("input"), scratch().join("answer"));
    task.generate(1, File::create(&input)?, File::create(&answer)?)?;
    let expected = Digest::of(File::open(&answer)?)?;
    let mut runs = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for (contender, costs) in contenders.iter().zip(&mut runs) {
            let (cost, digest) = match &contender.program {
                Some(program) => run(Command::new(program).arg(task.argument), &input, channel)?,
                None => run_cat(&input, &answer, channel)?,
            };
            assert_eq!(
                digest, expected,
                "{} got {} wrong",
                contender.name, task.title
            );
            costs.push(cost);
        }
    }
    fs::remove_file(input).and(fs::remove_file(answer))?;
    Ok(runs)
}

/// The peak memory of a program on ten times the input, which is never stored.
fn peak_at_ten_times(task: &Task, program: &Path) -> io::Result<f64> {
    let mut command = Command::new(program);
    let mut child = start(
        command
            .arg(task.argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped()),
    )?;
    let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let digest = thread::spawn(|| Digest::of(output));
    let mut expected = Digest::default();
    task.generate(10, input, &mut expected)?;
    assert_eq!(
        digest.join().unwrap()?,
        expected.0.finish(),
        "{} is wrong",
        task.title
    );
    Ok(finish(child).peak_mib)
}

fn print_row(name: &str, cells: impl IntoIterator<Item = String>, last: &str) {
    let cells: Vec<String> = cells.into_iter().collect();
    println!("| {name} | {} |{last}", cells.join(" | "));
}

fn print_times(title: &str, contenders: &[Contender], races: &[Vec<Vec<Cost>>]) {
    let least = |costs: &[Cost]| {
        costs
            .iter()
            .map(|cost| cost.cpu_ms)
            .fold(f64::MAX, f64::min)
    };
    print_row(title, TASKS.map(|task| task.title.into()), " Peak MiB |");
    println!("|---|{}", "--:|".repeat(TASKS.len() + 1));
    for (i, contender) in contenders.iter().enumerate() {
        let costs = races.iter().flat_map(|runs| &runs[i]);
        let peak = costs.map(|cost| cost.peak_mib).fold(0.0, f64::max);
        let times = races.iter().map(|runs| format!("{:.0}", least(&runs[i])));
        print_row(contender.name, times, &format!(" {peak:.1} |"));
    }
    let of_least = races.iter().map(|runs| least(&runs[1]) / least(&runs[0]));
    let by_round = races.iter().map(|runs| {
        let rounds = runs[0].iter().zip(&runs[1]);
        median(rounds.map(|(ours, idiom)| idiom.cpu_ms / ours.cpu_ms))
    });
    let times = |ratio: f64| format!("{ratio:.2}×");
    print_row("**Idiom ÷ `common`**", of_least.map(times), " |");
    print_row("The same, median of the rounds", by_round.map(times), " |");
    println!();
}

fn main() -> io::Result<()> {
    let contenders = contenders()?;
    println!("CPU time in ms, least of {ROUNDS} runs.\n");
    for (title, channel) in [("Files", Channel::Files), ("Pipes", Channel::Pipes)] {
        let races = TASKS.iter().map(|task| race(task, &contenders, channel));
        print_times(title, &contenders, &races.collect::<io::Result<Vec<_>>>()?);
    }

    println!("| Ten times the size, through pipes | Peak MiB of `common` |\n|---|--:|");
    let ours = contenders[0].program.as_ref().unwrap();
    for task in &TASKS[..3] {
        println!("| {} | {:.1} |", task.title, peak_at_ten_times(task, ours)?);
    }
    Ok(())
}
