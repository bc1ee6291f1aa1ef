//! The verdicts of a problem's cases, as a table or as JSON, and of many problems, as a summary.

use std::collections::BTreeMap;

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::evidence::explain_verdict;
use super::hints::on_limits;
use super::labels::column_width;
use super::pane::{self, Rank, ranked};
use super::reasons::reason_in_words;
use super::text::{count, cut_end, pad, screen_width, visible};
use super::usage::{figures, memory_limit, milliseconds, time_limit};
use super::{BOLD, DIM, RED, debug_flag, note, result, styled};
use crate::judge::{Judgement, Results, Source, Verdict};
use crate::run::platform::Usage;
use crate::workspace::{Problem, ProblemId, Profile};

/// How many cases of one problem are explained.
const EXPLAINED_CASES: usize = 3;
/// How many problems of one verdict the summary names.
const NAMED_PROBLEMS: usize = 30;

/// How verdicts are laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A row for each case.
    Table,
    /// One row for a problem that passes, and a table for one that does not.
    Brief,
    /// An object for each case, each on a line.
    Json,
}

/// Prints how the cases of one problem went.
pub fn results(problem: &Problem, tested: &Results, profile: Profile, layout: Layout) {
    let verdict = tested.verdict();
    let rank = if verdict.is_pass() {
        Rank::Pass
    } else {
        Rank::Verdict
    };
    if layout == Layout::Brief && verdict.is_pass() {
        ranked(Rank::More, || one_row(problem, tested));
    } else if layout == Layout::Json {
        super::build(&tested.solution.build);
        json(problem.id, tested);
    } else {
        super::build(&tested.solution.build);
        ranked(rank, || table(problem, tested));
        explanations(problem, tested, profile);
    }
    let is_borrowed = |(source, _): &(Source, Judgement)| source.case().is_none();
    if verdict != Verdict::CompileError && tested.cases.iter().any(is_borrowed) {
        note("No case has an answer, so a few small inputs from the corpus were judged.");
    }
    on_limits(problem, tested.cases.iter().map(|(_, judgement)| judgement));
}

fn table(problem: &Problem, tested: &Results) {
    let limits = format!("({}, {})", time_limit(problem), memory_limit(problem));
    let name = cut_end(
        &name_of(problem),
        screen_width().saturating_sub(limits.len() + 1).max(8),
    );
    result(format_args!("{BOLD}{name}{BOLD:#} {DIM}{limits}{DIM:#}"));
    if tested.verdict() == Verdict::CompileError {
        let verdict = styled(Verdict::CompileError, column_width([Verdict::CompileError]));
        return result(format_args!("  {verdict}the solution does not compile"));
    }
    let verdict_columns = column_width(tested.cases.iter().map(|(_, it)| it.verdict));
    if pane::height().is_some_and(|rows| tested.cases.len() > rows / 3) {
        return by_verdict(problem, tested, verdict_columns);
    }
    let names: Vec<String> = tested
        .cases
        .iter()
        .map(|(case, _)| visible(case.to_string()))
        .collect();
    let widest = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let columns = widest.min(screen_width().saturating_sub(21 + verdict_columns).max(8));
    for (name, (_, judgement)) in names.iter().zip(&tested.cases) {
        let verdict = styled(judgement.verdict, verdict_columns);
        let name = pad(&cut_end(name, columns), columns);
        result(format_args!(
            "  {verdict}{name}{}",
            figures(problem, judgement.usage)
        ));
    }
    if tested.cases.len() > 10 {
        let passed = tested
            .cases
            .iter()
            .filter(|(_, judgement)| judgement.verdict.is_pass());
        result(format_args!(
            "  {} of {} passed",
            passed.count(),
            count(names.len(), "case")
        ));
    }
}

/// A row for each verdict, failures first: its count, its peak figures, and the names that fit.
fn by_verdict(problem: &Problem, tested: &Results, verdict_columns: usize) {
    let mut groups: BTreeMap<_, (Vec<String>, Usage)> = BTreeMap::new();
    for (case, Judgement { verdict, usage, .. }) in &tested.cases {
        let (names, peak) = groups.entry((verdict.is_pass(), *verdict)).or_default();
        names.push(visible(case.to_string()));
        *peak = peak.max(*usage);
    }
    let total = tested.cases.len().to_string();
    let digits = total.len();
    let columns = screen_width().saturating_sub(27 + verdict_columns + 2 * total.len());
    for ((_, verdict), (names, peak)) in groups {
        result(format_args!(
            "  {}{:>digits$} of {total}{}  {}",
            styled(verdict, verdict_columns),
            names.len(),
            figures(problem, peak),
            cut_end(&names.join(", "), columns)
        ));
    }
}

/// The verdict on the whole, with the most time and memory that any case took.
fn one_row(problem: &Problem, tested: &Results) {
    let verdict_columns = column_width([Verdict::Accepted]);
    let (verdict, figures) = match tested.cases.is_empty() {
        true => (
            format!("{DIM}{:verdict_columns$}{DIM:#}", "-"),
            format!("{DIM}  no cases{DIM:#}"),
        ),
        false => (
            styled(tested.verdict(), verdict_columns),
            figures(problem, peak_usage(tested)),
        ),
    };
    let columns = screen_width()
        .saturating_sub(19 + verdict_columns)
        .clamp(8, 40);
    let name = pad(&cut_end(&name_of(problem), columns), columns);
    result(format_args!("{verdict}{name}{figures}"));
}

/// Explains the first failures or, if all passed, shows what the first cases had to say.
fn explanations(problem: &Problem, tested: &Results, profile: Profile) {
    let verdict = tested.verdict();
    let mut to_explain: Vec<_> = tested
        .cases
        .iter()
        .filter(|(_, judgement)| match judgement.verdict {
            Verdict::CompileError => false,
            Verdict::Ran => verdict.is_pass(),
            Verdict::Accepted => verdict.is_pass() && !judgement.stderr.trim().is_empty(),
            _ => true,
        })
        .collect();
    // A helper that is broken breaks in the same way on every case.
    to_explain.dedup_by(|(_, one), (_, other)| {
        one.verdict == Verdict::Unsettled && reason_in_words(one) == reason_in_words(other)
    });
    for (index, (case, judgement)) in to_explain.iter().take(EXPLAINED_CASES).enumerate() {
        match index {
            0 => explain_verdict(&case.to_string(), judgement),
            _ => ranked(Rank::More, || explain_verdict(&case.to_string(), judgement)),
        }
    }
    if let Some(case) = to_explain
        .get(EXPLAINED_CASES)
        .and_then(|(it, _)| it.case())
    {
        let more = to_explain.len() - EXPLAINED_CASES;
        let id = problem.id;
        let next = format!(
            "baek test {id} --case {:?}{}",
            case.name,
            debug_flag(profile)
        );
        let line = format!("\n{DIM}{more} more not shown; to see the next: {next}{DIM:#}");
        ranked(Rank::More, || result(line));
    }
}

fn json(id: ProblemId, tested: &Results) {
    #[derive(Serialize)]
    struct Row<'a> {
        problem: String,
        case: Option<&'a str>,
        verdict: String,
        time_ms: u128,
        memory_kb: u64,
    }
    let print = |case: Option<&str>, verdict: Verdict, usage: Usage| {
        let row = Row {
            problem: id.to_string(),
            case,
            verdict: verdict.to_string(),
            time_ms: milliseconds(usage.cpu),
            memory_kb: usage.memory_bytes() >> 10,
        };
        result(serde_json::to_string(&row).expect("a row is only text and numbers"));
    };
    for (case, judgement) in &tested.cases {
        print(Some(&case.to_string()), judgement.verdict, judgement.usage);
    }
    if tested.cases.is_empty() && tested.verdict() == Verdict::CompileError {
        print(None, Verdict::CompileError, Usage::default());
    }
    if let Some((_, broken)) = tested
        .cases
        .iter()
        .find(|(_, judgement)| judgement.verdict == Verdict::Unsettled)
    {
        reason_in_words(broken).lines().map(visible).for_each(note);
    }
}

/// Prints how a run on the terminal ended.
pub fn ended(problem: &Problem, judgement: &Judgement) {
    let verdict = styled(judgement.verdict, 0);
    let figures = figures(problem, judgement.usage);
    note(format!("{verdict}{figures}  {}", reason_in_words(judgement)).trim_end());
    on_limits(problem, [judgement].into_iter());
}

/// How many problems ended in which way.
#[derive(Debug, Default)]
pub struct Summary {
    judged: BTreeMap<Verdict, Vec<ProblemId>>,
    without_cases: usize,
    not_tested: Vec<ProblemId>,
}

impl Summary {
    /// Counts a problem, by its verdict and its number of cases. `None` could not be tested.
    pub(crate) fn count(&mut self, id: ProblemId, tested: Option<(Verdict, usize)>) {
        match tested {
            None => self.not_tested.push(id),
            Some((verdict, 0)) if verdict.is_pass() => self.without_cases += 1,
            Some((verdict, _)) => self.judged.entry(verdict).or_default().push(id),
        }
    }

    /// Prints the counts, and names the problems that need work.
    pub fn print(&self, layout: Layout) {
        let mut groups: Vec<(String, usize, &[ProblemId])> = Vec::new();
        for (&verdict, ids) in &self.judged {
            groups.push((
                styled(verdict, 0),
                ids.len(),
                if verdict.is_pass() { &[] } else { ids },
            ));
        }
        groups.push(("with no cases".into(), self.without_cases, &[]));
        groups.push((
            format!("{RED}not tested{RED:#}"),
            self.not_tested.len(),
            &self.not_tested,
        ));
        groups.retain(|&(_, size, _)| size > 0);

        let total: usize = groups.iter().map(|&(_, size, _)| size).sum();
        let counts: Vec<String> = groups
            .iter()
            .map(|(label, size, _)| format!("{size} {label}"))
            .collect();
        let mut text = format!("\n{}: {}", count(total, "problem"), counts.join(", "));
        for (label, size, ids) in groups.iter().filter(|(_, _, ids)| !ids.is_empty()) {
            text += &format!("\n  {label}:");
            text.extend(ids.iter().take(NAMED_PROBLEMS).map(|id| format!(" {id}")));
            text += if *size > NAMED_PROBLEMS { " …" } else { "" };
        }
        match layout {
            Layout::Json => note(text),
            _ => ranked(Rank::Summary, || result(text)),
        }
    }
}

/// The most time and memory that any case took.
fn peak_usage(tested: &Results) -> Usage {
    let usages = tested.cases.iter().map(|(_, judgement)| judgement.usage);
    usages.fold(Usage::default(), Usage::max)
}

fn name_of(problem: &Problem) -> String {
    match &problem.title {
        Some(title) => format!("{} {}", problem.id, visible(title)),
        None => problem.id.to_string(),
    }
}
