//! How long `baek test` takes, as ratios to what is timed in turn with it.
//!
//! `cargo bench -p baek` prints every table; `cargo bench -p baek -- edit scale` only those two.

mod timing;
mod workspace;

use std::env;
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use timing::{medians, ms, succeed};
use workspace::{PROBLEMS, Workspace};

const PARTS: [(&str, fn()); 4] = [
    ("cases", cases),
    ("unchanged", unchanged),
    ("edit", edit),
    ("scale", scale),
];

fn main() -> ExitCode {
    let (flags, chosen): (Vec<String>, Vec<String>) =
        env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs this program too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!(
            "there is no part {unknown:?}; the parts are {}",
            names.join(", ")
        );
        return ExitCode::from(2);
    }
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part();
        }
    }
    ExitCode::SUCCESS
}

fn table(title: &str, columns: &[&str]) {
    println!(
        "\n### {title}\n\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

/// 200 small cases, against `oj test` on the same executable.
fn cases() {
    let workspace = Workspace::new();
    let mut random = fastrand::Rng::with_seed(1);
    workspace.add_sum_problem(1000);
    for case in 2..=200 {
        let (a, b): (u32, u32) = (random.u32(..1000), random.u32(..1000));
        workspace.write(&format!("testcases/1000/{case}.in"), format!("{a} {b}\n"));
        workspace.write(
            &format!("testcases/1000/{case}.out"),
            format!("{}\n", a + b),
        );
    }
    workspace.baek(&["bundle", "1000"]);
    workspace.rustc(1000);

    // oj asks PyPI for updates unless its cache says that it has just done so.
    let now: u64 = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let asked = serde_json::json!({"time": now, "version": "0.0.0"});
    let cache = serde_json::json!({"online-judge-tools": asked, "online-judge-api-client": asked});
    workspace.write("cache/online-judge-tools/pypi.json", cache.to_string());
    let oj = |options: &[&str]| -> Command {
        let mut command = Command::new("oj");
        command
            .current_dir(workspace.root())
            .env("XDG_CACHE_HOME", workspace.root().join("cache"));
        command
            .args(["test", "-c", "./Main", "-d", "testcases/1000"])
            .args(options);
        command
    };
    if oj(&["--help"]).output().is_err() {
        return println!(
            "\nThe part `cases` needs `oj`: pip install online-judge-tools setuptools"
        );
    }

    let jobs: String = baek::for_tests::workers().to_string();
    let [ours, plain, parallel] = medians(
        5,
        [
            &mut || workspace.baek(&["test", "1000"]),
            &mut || succeed(&mut oj(&[])),
            &mut || succeed(&mut oj(&["-j", &jobs])),
        ],
    );
    table(
        "200 small cases",
        &["Command", "Time", "Ratio to `baek test`"],
    );
    let with_jobs: String = format!("oj test -j {jobs}");
    for (name, time) in [
        ("baek test", ours),
        ("oj test", plain),
        (&with_jobs, parallel),
    ] {
        println!("| `{name}` | {} | {:.2} |", ms(time), time / ours);
    }
}

/// A test with nothing to compile, against compiling the bundle.
fn unchanged() {
    against_rustc("Nothing changed", 7, |_, _| {});
}

/// A test after the solution was saved, against compiling the bundle.
fn edit() {
    against_rustc("After an edit", 21, Workspace::edit);
}

fn against_rustc(title: &str, rounds: usize, before_test: fn(&Workspace, u32)) {
    let workspace = Workspace::new();
    table(
        title,
        &["Problem", "Cases", "`baek test`", "`rustc -O`", "Ratio"],
    );
    for id in PROBLEMS {
        workspace.baek(&["bundle", &id.to_string()]);
        let mut test = || {
            before_test(&workspace, id);
            workspace.baek(&["test", &id.to_string()]);
        };
        let [ours, rustc] = medians(rounds, [&mut test, &mut || workspace.rustc(id)]);
        let (name, cases) = (workspace.describe(id), workspace.case_count(id));
        println!(
            "| {name} | {cases} | {} | {} | {:.3} |",
            ms(ours),
            ms(rustc),
            ours / rustc
        );
    }
}

/// One problem among 3, and among 6,000.
fn scale() {
    let (few, many) = (Workspace::new(), Workspace::new());
    (1..=6000 - PROBLEMS.len() as u32).for_each(|id| many.add_sum_problem(id));
    few.lock();
    many.lock();
    let test = |workspace: &Workspace| workspace.baek(&["test", "20187"]);
    let edit_and_test = |workspace: &Workspace| {
        workspace.edit(20187);
        test(workspace);
    };
    table(
        "Among many problems",
        &["`baek test 20187`", "Among 3", "Among 6,000", "Ratio"],
    );
    for (name, [few, many]) in [
        (
            "After an edit",
            medians(
                11,
                [&mut || edit_and_test(&few), &mut || edit_and_test(&many)],
            ),
        ),
        (
            "Nothing changed",
            medians(101, [&mut || test(&few), &mut || test(&many)]),
        ),
    ] {
        println!(
            "| {name} | {} | {} | {:.2} |",
            ms(few),
            ms(many),
            many / few
        );
    }
}
