//! Advice, in words.

use std::env;
use std::fmt::Display;
use std::path::Path;

use super::pane::{Rank, ranked};
use super::text::{cut_end, visible, visible_path};
use super::{YELLOW, debug_flag, note, progress, warning};
use crate::advice::{Callers, Hint};
use crate::helpers::Role;
use crate::judge::{Panic, PanicCause};
use crate::workspace::{Case, CheckerStyle, Problem, Profile, Stray, Workspace};

/// How many unused files are named.
const NAMED_FILES: usize = 10;
const WIDEN_OR_WRAP: &str =
    "Use a wider type. To wrap on purpose, use `wrapping_add` or `wrapping_mul`.";

/// Prints one piece of advice about `problem`.
pub fn advise(workspace: &Workspace, problem: &Problem, advice: Hint) {
    let shown = |path: &Path| visible_path(workspace.relative(path));
    match advice {
        Hint::Unused(files) => strays(&workspace.root, &files),
        Hint::LooseTolerance(tolerance) => warning(format_args!(
            "`tolerance` in {} is {tolerance}, so a number may be off by {}%; one millionth is \
             written 1e-6",
            shown(&problem.package.manifest.path),
            (tolerance * 100.0).round()
        )),
        Hint::NotText(file) => warning(format_args!(
            "{} is not UTF-8 text, and was used byte for byte; if it is in another encoding, such \
             as CP949, save it again as UTF-8",
            shown(&file)
        )),
        Hint::CheckerNeeded => checker_needed(problem),
        Hint::CheckerAcceptsNonsense => checker_accepts_nonsense(problem),
        Hint::CutOffByExit(case) => hint(format_args!(
            "the output on {} ends early, and the solution calls `process::exit`, which loses what a \
             writer still holds; call `out.flush()` before it, or return from `main` instead",
            visible(&case.name)
        )),
        Hint::TimedOut(profile, stopped) => timed_out(problem, profile, stopped),
        Hint::ReachedFrom(case, Callers { solution, library }) => {
            let through = library.map(|place| format!(", through {place}"));
            let (name, through) = (&case.name, through.unwrap_or_default());
            hint(visible(format!(
                "the panic on {name} is reached from {solution}{through}"
            )));
        }
        Hint::PanicBehindWrongAnswer(case, panic) => panic_behind_wrong_answer(case, &panic),
        Hint::PanicBehindPass(case, panic) => panic_behind_pass(problem, case, &panic),
        Hint::PanicAsVerdict(panic) => match panic.cause {
            PanicCause::Other => hint("the judge lacks this check, and would go on with no error."),
            _ => hint(format_args!(
                "the judge would wrap with no error. {WIDEN_OR_WRAP}"
            )),
        },
        Hint::FastWouldHelp(bytes) => hint(format_args!(
            "with {} of input or output, the feature `fast` saves time, for a longer file. In {}, write\n      \
             common = {{ workspace = true, features = [\"fast\"] }}",
            super::survey::length(bytes),
            shown(&problem.package.manifest.path)
        )),
        Hint::LookingForOverflow => progress::show("Looking for an overflow"),
        Hint::LookingForCaller => progress::show("Looking for the call that led to the panic"),
    }
}

/// Says that a wrong answer may be right after all.
pub fn checker_needed(problem: &Problem) {
    caution(format_args!(
        "{} accepts several answers, so this WA may be right; it needs a checker: see {}",
        problem.id,
        Role::Checker.todo(problem).display()
    ));
}

/// Says that an AC from the checker means nothing.
fn checker_accepts_nonsense(problem: &Problem) {
    let (arguments, style) = match problem.checker_style() {
        Ok(CheckerStyle::Boj) => ("INPUT OUTPUT ANSWER, as testlib's do", "testlib"),
        _ => ("INPUT ANSWER OUTPUT, as BOJ's do", "boj"),
    };
    caution(format_args!(
        "the checker of {} accepts a nonsense output, so its AC proves nothing. If it takes \
         {arguments}, set `checker-style = \"{style}\"` under [package.metadata.baek] in {}",
        problem.id,
        problem.package.manifest.path.display()
    ));
}

pub fn panic_behind_wrong_answer(case: &Case, panic: &Panic) {
    let cause = match panic.cause {
        PanicCause::Other => "a failed check",
        _ => "an overflow",
    };
    hint(format_args!(
        "{cause} is the likely cause. {}",
        with_debug(case, panic)
    ));
}

fn panic_behind_pass(problem: &Problem, case: &Case, panic: &Panic) {
    let (what, way_out) = match panic.cause {
        PanicCause::Other => ("fails a check that the judge lacks", None),
        _ => (
            "overflows, and the judge would wrap with no error",
            Some(WIDEN_OR_WRAP),
        ),
    };
    ranked(Rank::Hint, || {
        note("");
        warning(format_args!(
            "problem {} {what}. {}",
            problem.id,
            with_debug(case, panic)
        ));
        way_out.into_iter().for_each(note);
    });
}

fn with_debug(case: &Case, panic: &Panic) -> String {
    format!(
        "With --debug, {} {}",
        visible(&case.name),
        cut_end(&visible(&panic.words), 400)
    )
}

/// Says how to learn where the time goes, and how much of it a case that was `stopped` takes.
fn timed_out(problem: &Problem, profile: Profile, stopped: Option<&Case>) {
    let id = problem.id;
    let profiler = format!("`baek build {id}` gives the program to a profiler");
    let Some(case) = stopped else {
        return hint(format_args!("to see where the time goes, {profiler}"));
    };
    let flag = debug_flag(profile);
    let nowhere = if cfg!(windows) { "NUL" } else { "/dev/null" };
    hint(format_args!(
        "for the full time: baek run {id}{flag} < {} > {nowhere}\n      \
         To see where it goes, {profiler}.",
        for_a_shell(&case.input)
    ));
}

/// `path` as one word of a command that is typed in the current folder.
pub fn for_a_shell(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    let path = visible_path(path.strip_prefix(here).unwrap_or(path));
    let is_plain = |it: char| it.is_alphanumeric() || "/._-".contains(it);
    if path.chars().all(is_plain) {
        path
    } else if cfg!(windows) {
        format!("\"{path}\"")
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

/// Names files below `root` that are not used.
fn strays(root: &Path, strays: &[Stray]) {
    // One more row takes no more room than the count would.
    let named = if strays.len() > NAMED_FILES + 1 {
        NAMED_FILES
    } else {
        strays.len()
    };
    strays[..named].iter().for_each(|stray| unused(root, stray));
    if named < strays.len() {
        warning(format_args!(
            "{} more files are not used either",
            strays.len() - named
        ));
    }
}

/// Names a file below `root` that is not used.
pub(super) fn unused(root: &Path, Stray { path, why }: &Stray) {
    let path = visible_path(path.strip_prefix(root).unwrap_or(path));
    warning(format_args!(
        "{path} is not used: {}",
        visible(why.to_string())
    ));
}

pub(super) fn hint(advice: impl Display) {
    ranked(Rank::Hint, || {
        note(format_args!("\n{YELLOW}hint:{YELLOW:#} {advice}"))
    });
}

fn caution(message: impl Display) {
    ranked(Rank::Hint, || warning(message));
}
