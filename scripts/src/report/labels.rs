//! How a verdict is shown: in its colour, and under a Korean locale with BOJ's own name.

use unicode_width::UnicodeWidthStr;

use super::text::pad;
use super::{BOLD, GREEN, RED, YELLOW};
use crate::judge::Verdict;
use crate::run::platform;

/// A verdict in its colour, padded to `columns`.
pub fn styled(verdict: Verdict, columns: usize) -> String {
    let style = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::Ran => BOLD,
        Verdict::Unsettled => YELLOW,
        _ => RED,
    };
    format!("{style}{}{style:#}", pad(&label(verdict), columns))
}

/// The width of a table's column that holds `verdicts`, with a space after the widest.
pub fn column_width(verdicts: impl IntoIterator<Item = Verdict>) -> usize {
    let all = verdicts.into_iter().chain([Verdict::Unsettled]);
    1 + all.map(|it| label(it).width()).max().unwrap_or(0)
}

fn label(verdict: Verdict) -> String {
    match name_on_boj(verdict).filter(|_| platform::is_locale_korean()) {
        Some(name) => format!("{verdict} ({name})"),
        None => verdict.to_string(),
    }
}

fn name_on_boj(verdict: Verdict) -> Option<&'static str> {
    Some(match verdict {
        Verdict::Accepted => "맞았습니다!!",
        Verdict::WrongAnswer => "틀렸습니다",
        Verdict::PresentationError => "출력 형식이 잘못되었습니다",
        Verdict::TimeLimit => "시간 초과",
        Verdict::MemoryLimit => "메모리 초과",
        Verdict::OutputLimit => "출력 초과",
        Verdict::RuntimeError => "런타임 에러",
        Verdict::CompileError => "컴파일 에러",
        Verdict::Ran | Verdict::Unsettled => return None,
    })
}
