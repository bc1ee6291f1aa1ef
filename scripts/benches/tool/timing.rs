//! Timing commands against each other.

use std::process::{Command, Output};
use std::time::Instant;

/// The median wall-clock seconds of each job. They take turns, so that a busy spell slows all
/// alike, and the first round only warms the caches.
pub fn medians<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut samples: [Vec<f64>; N] = [const { Vec::new() }; N];
    for _ in 0..=rounds {
        for (job, times) in jobs.iter_mut().zip(&mut samples) {
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    samples.map(|mut times| {
        times.remove(0);
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    })
}

/// Runs `command`. Its time would mean nothing if it failed.
pub fn succeed(command: &mut Command) {
    let output: Output = command.output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{command:?}\n{}",
        String::from_utf8_lossy(&said)
    );
}

pub fn ms(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1e3)
}
