//! What a search that found nothing has shown, and what it has not.

use super::corpus::in_one_line;
use super::survey::length;
use super::text::{count, visible};
use super::{BOLD, result, warning};
use crate::draw::{Counted, Reached};
use crate::helpers::{Helper, Origin, Role};
use crate::judge::{Jury, OverflowCheck};
use crate::stress::{Skipped, Survey, Tally};

pub(super) fn coverage(jury: &Jury, survey: &Survey) {
    if !survey.has_new_inputs {
        return;
    }
    let largest = length(survey.most_bytes.0);
    result(match survey.follows_size() {
        true => format!("The largest input tried was {largest}."),
        false => format!(
            "The largest input was {largest}, and no generator's inputs grow with SIZE, so {BOLD}the limits are untested{BOLD:#}."
        ),
    });
    reached(&survey.reached);
    answers(jury, survey);
    for (trial, why) in &survey.refusals {
        let at = trial.size().map(|size| format!(" at SIZE {size},"));
        let at = at.unwrap_or_default();
        result(visible(format!(
            "A reference gave no answer{at} on {trial}: {why}"
        )));
    }
    overflows(survey);
}

/// Says how near to the validator's limits its drawn inputs came.
pub(super) fn reached(counts: &[Reached]) {
    let words = counts.iter().enumerate().map(|(index, count)| {
        let what = match &count.what {
            Counted::Number(name) if name.is_empty() => format!("count {}", index + 1),
            Counted::Number(name) => name.clone(),
            Counted::LengthOf(name) if name.is_empty() => "a text's length".to_owned(),
            Counted::LengthOf(name) => format!("the length of {name}"),
            Counted::Turns => "the number of tests".to_owned(),
        };
        let verb = if index == 0 { " reached" } else { "" };
        let limit = count
            .limit
            .map_or(" (no bound given)".to_owned(), |it| format!(" of {it}"));
        format!("{what}{verb} {}{limit}", count.value)
    });
    if !counts.is_empty() {
        result(visible(Vec::from_iter(words).join(", ") + "."));
    }
}

/// Says which inputs had their answers checked, and by what.
fn answers(jury: &Jury, survey: &Survey) {
    let up_to = |tally: Tally| match tally.size.filter(|_| survey.follows_size()) {
        Some(size) => format!("up to SIZE {size}"),
        None => format!("up to {}", length(tally.bytes)),
    };
    let (accepted, unchecked) = (survey.accepted, survey.unchecked);
    result(match (accepted.runs, unchecked.runs) {
        (0, _) if survey.valid_so_far > 0 => format!(
            "The checker found {} valid. {BOLD}Whether any is optimal was not checked{BOLD:#}: that needs a reference.",
            count(survey.valid_so_far, "output")
        ),
        (0, _) => format!("{BOLD}No answer was checked.{BOLD:#}"),
        (_, 0) => format!("Every answer was checked, by {}.", judges(jury, survey)),
        (_, runs) => format!(
            "{BOLD}Answers were checked {}, and not on {} {}.{BOLD:#}\nThey were checked by {}.",
            up_to(accepted),
            count(runs, "input"),
            up_to(unchecked),
            judges(jury, survey)
        ),
    });
    if accepted.runs > 0 && survey.valid_so_far > 0 {
        let outputs = count(survey.valid_so_far, "more output");
        result(format_args!(
            "The checker found {outputs} valid, but could not finish without an answer."
        ));
    }
}

/// Such as `testcases/1/reference.rs and testcases/1/checker.rs`.
fn judges(jury: &Jury, survey: &Survey) -> String {
    let rulers = [Role::Interactor, Role::Checker].map(|role| jury.helpers.first(role));
    // The corpus's checker is asked only about outputs that differ.
    let rulers = rulers
        .into_iter()
        .flatten()
        .filter(|it| it.origin == Origin::User)
        .map(Helper::to_string);
    match Vec::from_iter(survey.references.iter().cloned().chain(rulers)) {
        all if all.is_empty() => "the expected outputs".to_owned(),
        all => visible(all.join(" and ")),
    }
}

/// Says how far an overflow was looked for, where no answer was checked.
fn overflows(survey: &Survey) {
    let checks = &survey.overflow_checks;
    let complete = checks.get(&OverflowCheck::Complete).copied().unwrap_or(0);
    let there = match survey.unchecked.size.filter(|_| survey.follows_size()) {
        Some(size) if survey.accepted.runs == 0 => format!("Up to SIZE {size}"),
        _ => "On the unchecked inputs".to_owned(),
    };
    match survey.unchecked.runs {
        0 => return,
        runs if runs == complete => result(format_args!(
            "{there}, only RE, TLE, MLE and overflow were looked for."
        )),
        _ if complete == 0 => result(format_args!(
            "{there}, only RE, TLE and MLE were looked for."
        )),
        _ => result(format_args!(
            "{there}, only RE, TLE and MLE were looked for, and overflow on {complete} inputs."
        )),
    }
    for (check, &runs) in checks {
        let inputs = count(runs, "input");
        match check {
            OverflowCheck::Complete => {}
            OverflowCheck::EndedAt(location) => warning(format_args!(
                "on {inputs}, the overflow check ended at {}. That line also overflows on inputs \
                 where the answer is right. Write it with `wrapping_mul` or `wrapping_add`, so that the check can go on",
                visible(location)
            )),
            OverflowCheck::DoesNotCompile => warning(
                "the overflow check was not made, because the solution does not compile with --debug",
            ),
            OverflowCheck::Unfinished(verdict) => warning(format_args!(
                "on {inputs}, the overflow check was not made, because the solution gets {verdict} with --debug"
            )),
        }
    }
}

/// Warns of inputs that were skipped, and of generators that are of little use.
pub(super) fn doubts(survey: &Survey, is_complete: bool) {
    for Skipped {
        first,
        broken,
        runs,
    } in &survey.skipped
    {
        let (inputs, first) = (count(*runs, "input"), visible(first.to_string()));
        warning(format_args!(
            "skipped {inputs}, first {first}: {}",
            in_one_line(broken)
        ));
    }
    for variety in &survey.generators {
        let generator = visible(variety.generator.to_string());
        if variety.is_unrepeatable {
            warning(format_args!(
                "{generator} prints another input each time for one SEED, so a run cannot be repeated; seed it with its first argument"
            ));
        } else if is_complete && variety.runs > 1 && variety.different_inputs() == 1 {
            warning(format_args!(
                "{generator} printed the same input all {} times; let it depend on SEED and SIZE",
                variety.runs
            ));
        }
    }
}
