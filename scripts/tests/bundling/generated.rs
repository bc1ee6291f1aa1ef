//! What the generators of random libraries share.

use std::collections::BTreeSet;
use std::ops::Range;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;

use crate::sandbox::Sandbox;

/// Empties the lines of the crate `name` that rustc rejects, until it compiles.
pub fn strike_out_errors(scratch: &Sandbox, name: &str, lines: &mut [String], flags: &[&str]) {
    let file = format!("{name}.rs");
    loop {
        scratch.write(&file, lines.join("\n"));
        let mut rustc = Command::new("rustc");
        rustc
            .args([
                &file,
                "--crate-type=lib",
                "--edition=2021",
                "--emit=metadata",
                "--error-format=short",
                "-Awarnings",
            ])
            .args(flags);
        let output = rustc.current_dir(scratch.path("")).output().unwrap();
        if output.status.success() {
            return;
        }
        let errors = String::from_utf8(output.stderr).unwrap();
        let number = |error: &str| {
            error
                .strip_prefix(&file)?
                .split(':')
                .nth(1)?
                .parse::<usize>()
                .ok()
        };
        let rejected: BTreeSet<usize> = errors.lines().filter_map(number).collect();
        assert!(
            rejected.iter().any(|number| !lines[number - 1].is_empty()),
            "{errors}"
        );
        rejected.iter().for_each(|number| lines[number - 1].clear());
    }
}

/// Gives `check` runs of `size` seeds, until it says that it has used `wanted` libraries in all.
pub fn in_batches(wanted: usize, size: u64, check: impl Fn(Range<u64>) -> usize + Sync) {
    let (next_seed, checked) = (AtomicU64::new(100), AtomicUsize::new(0));
    let work = || {
        while checked.load(Relaxed) < wanted {
            let first = next_seed.fetch_add(size, Relaxed);
            let used = check(first..first + size);
            println!(
                "seeds from {first}: {} libraries so far",
                checked.fetch_add(used, Relaxed) + used
            );
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get().min(4) {
            scope.spawn(work);
        }
    });
}
