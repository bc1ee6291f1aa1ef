//! What a search learnt of a solution's time and memory: a plot, its growth, and the worst runs.

use super::text::visible;
use super::usage::{megabytes, memory_limit, milliseconds, style_of, time_limit};
use super::{DIM, result};
use crate::stress::{Band, Survey, Trial};
use crate::workspace::Problem;

/// The length of the longest bar.
const BAR_COLUMNS: f64 = 40.0;

pub(super) fn survey(problem: &Problem, survey: &Survey) {
    let (Some(slowest), Some(most_memory)) = (&survey.slowest, &survey.most_memory) else {
        return;
    };
    result(format_args!("\n{DIM}    SIZE     input   slowest{DIM:#}"));
    for band in survey.timings.bands() {
        row(band, survey);
    }
    result(format_args!("  {}\n", growth(survey.timings.exponent())));

    let (time, limit) = (
        milliseconds(survey.peak.cpu),
        problem.time_limit.as_millis(),
    );
    let share = time as f64 / limit as f64;
    worst(
        "time",
        format!("{time} ms of {}", time_limit(problem)),
        share,
        slowest,
    );
    let (memory, limit) = (megabytes(survey.peak), problem.memory_limit_mb);
    let share = memory / limit as f64;
    worst(
        "memory",
        format!("{memory:.1} MB of {}", memory_limit(problem)),
        share,
        most_memory,
    );
}

fn row(band: Band, survey: &Survey) {
    let sizes = match band.sizes {
        None => "none".to_owned(),
        Some((first, last)) if first == last => first.to_string(),
        Some((first, last)) => format!("{first}-{last}"),
    };
    let share = band.time.div_duration_f64(survey.peak.cpu);
    let bar = "#".repeat((share * BAR_COLUMNS).round() as usize);
    let (length, time) = (length(band.bytes), milliseconds(band.time));
    let end = if band.was_stopped { " stopped" } else { "" };
    result(format!("{sizes:>8}{length:>10}{time:>7} ms  {bar}{end}").trim_end());
}

fn growth(exponent: Option<f64>) -> String {
    let Some(exponent) = exponent else {
        return "The runs are too quick, or too alike in length, to show any growth.".into();
    };
    let like = match exponent {
        ..0.6 => "less than linear",
        ..1.35 => "linear, or n log n",
        ..1.7 => "between linear and quadratic",
        ..2.5 => "quadratic",
        _ => "cubic or worse",
    };
    format!("The runs that ended grow as length^{exponent:.1}: {like}.")
}

fn worst(what: &str, figures: String, share: f64, trial: &Trial) {
    let (label, style) = (format!("Most {what}:"), style_of(share));
    result(format_args!(
        "{label:<13}{style}{figures}{style:#}, on {}",
        visible(trial.to_string())
    ));
}

/// `12 B`, `3.4 KB`, `5.6 MB`.
pub(super) fn length(bytes: u64) -> String {
    match bytes {
        ..1_000 => format!("{bytes} B"),
        1_000..1_000_000 => format!("{:.1} KB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
