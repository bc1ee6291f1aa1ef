//! Compares `common` with other ways to read and write, as Markdown tables.
//!
//! Every output must equal the idiom's. Arguments choose loads by a part of their titles.

mod loads;
#[path = "../support/mod.rs"]
mod support;

use loads::{Load, LOADS};
use std::collections::hash_map::DefaultHasher;
use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use support::{build, finish, scratch, Cost};

const ROUNDS: usize = 9;
/// The programs in `examples/`, each with the features of `common` and how many of the rounds it
/// takes part in. proconio is far from the others, and takes most of the time.
const CONTENDERS: [(&str, &str, usize); 6] = [
    ("bench-idiom", "", ROUNDS),
    ("bench-common", "", ROUNDS),
    ("bench-input", "", ROUNDS),
    ("bench-common", "fast", ROUNDS),
    ("bench-input", "fast", ROUNDS),
    ("bench-proconio", "", 2),
];

/// Builds each contender, and keeps a copy that the next build does not replace.
fn build_contenders() -> io::Result<Vec<PathBuf>> {
    let copy = |(name, features, _): (&str, &str, usize)| {
        let release = build(&["-p", "common", "--example", name, "--features", features]);
        let program = scratch().join(format!("{name}-{features}"));
        fs::copy(release.join("examples").join(name), &program)?;
        Ok(program)
    };
    CONTENDERS.into_iter().map(copy).collect()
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

/// Each contender's least time and greatest memory. They take turns, to share any noise.
fn race(
    load: &Load,
    input: &Path,
    programs: &[PathBuf],
    channel: Channel,
) -> io::Result<[Cost; 6]> {
    let mut costs = [Cost {
        cpu_ms: f64::MAX,
        peak_mib: 0.0,
    }; 6];
    let mut expected = None;
    for round in 0..ROUNDS {
        for (i, (program, best)) in programs.iter().zip(&mut costs).enumerate() {
            if round < CONTENDERS[i].2 {
                let (cost, digest) = run(Command::new(program).arg(load.task), input, channel)?;
                assert_eq!(
                    digest,
                    *expected.get_or_insert(digest),
                    "{program:?} differs on {}",
                    load.title
                );
                best.cpu_ms = best.cpu_ms.min(cost.cpu_ms);
                best.peak_mib = best.peak_mib.max(cost.peak_mib);
            }
        }
    }
    Ok(costs)
}

/// The peak memory of a program on ten times the input, which is never stored.
fn peak_at_ten_times(load: &Load, program: &Path) -> io::Result<f64> {
    let mut command = Command::new(program);
    let mut child = start(
        command
            .arg(load.task)
            .stdin(Stdio::piped())
            .stdout(Stdio::null()),
    )?;
    load.generate(10, child.stdin.take().unwrap())?;
    Ok(finish(child).peak_mib)
}

fn main() -> io::Result<()> {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let is_wanted =
        |load: &&Load| wanted.is_empty() || wanted.iter().any(|part| load.title.contains(part));
    let programs = build_contenders()?;
    let input = scratch().join("input");

    println!("Times as fast as the idiom, from files / through pipes. CPU time, least of {ROUNDS} runs.\n");
    println!("| Load | Idiom, ms | Methods | `input!` | Methods, `fast` | `input!`, `fast` | proconio | Peak MiB |");
    println!("|---|{}", "--:|".repeat(7));
    for load in LOADS.iter().filter(is_wanted) {
        load.generate(1, File::create(&input)?)?;
        let files = race(load, &input, &programs, Channel::Files)?;
        let pipes = race(load, &input, &programs, Channel::Pipes)?;
        print!(
            "| {} | {:.0} / {:.0} |",
            load.title, files[0].cpu_ms, pipes[0].cpu_ms
        );
        for contender in 1..CONTENDERS.len() {
            let [file, pipe] =
                [files, pipes].map(|costs| costs[0].cpu_ms / costs[contender].cpu_ms);
            print!(" {file:.2} / {pipe:.2} |");
        }
        let ours = files[1..=4].iter().chain(&pipes[1..=4]);
        println!(
            " {:.1} |",
            ours.map(|cost| cost.peak_mib).fold(0.0, f64::max)
        );
    }
    fs::remove_file(input)?;

    println!("\n| Ten times the size, through a pipe | Peak MiB of `input!` | With `fast` |\n|---|--:|--:|");
    for load in LOADS
        .iter()
        .filter(is_wanted)
        .filter(|load| load.task == "add")
    {
        let default = peak_at_ten_times(load, &programs[2])?;
        let fast = peak_at_ten_times(load, &programs[4])?;
        println!("| {} | {default:.1} | {fast:.1} |", load.title);
    }
    Ok(())
}
