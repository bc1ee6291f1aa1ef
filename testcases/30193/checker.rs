//! `checker INPUT OUTPUT ANSWER`: accepts any valid set of cards, and otherwise
//! says which rule was broken. It has no use for ANSWER.

use std::process::ExitCode;

const WRONG_ANSWER: u8 = 1;
const CHECKER_FAILED: u8 = 3;

/// The numbers on each line of a file that is not blank.
fn rows(text: &str) -> Result<Vec<Vec<usize>>, String> {
    let mut rows = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        let mut row = Vec::new();
        for token in line.split_ascii_whitespace() {
            match token.parse() {
                Ok(number) => row.push(number),
                Err(_) => return Err(format!("`{token:.20}` is not a number from 0 up")),
            }
        }
        if !row.is_empty() {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Holds `output` to the rules for `n` numbers.
pub fn check(n: usize, output: &str) -> Result<(), String> {
    let rows = rows(output)?;
    let (k, t, cards) = match &rows[..] {
        [k, t, cards @ ..] if k.len() == 1 && t.len() == 1 => (k[0], t[0], cards),
        _ => return Err("the output must start with a line for K and a line for T".into()),
    };
    let fewest = (0..).find(|&cards| 1 << cards >= n).unwrap();
    if k != fewest {
        return Err(format!(
            "K is {k}, but the fewest cards that work is {fewest}"
        ));
    }
    if cards.len() != k {
        return Err(format!(
            "K is {k}, but the count of cards is {}",
            cards.len()
        ));
    }

    // Bit c of a number's code is set if the number is on card c.
    let mut codes: Vec<usize> = vec![0; n];
    for (card, numbers) in (1..).zip(cards) {
        if numbers.len() != t {
            return Err(format!(
                "T is {t}, but card {card} has a length of {}",
                numbers.len()
            ));
        }
        for &number in numbers {
            match codes.get_mut(number) {
                None => return Err(format!("card {card} holds {number}, but N is {n}")),
                Some(code) if *code >> card & 1 == 1 => {
                    return Err(format!("card {card} holds {number} twice"));
                }
                Some(code) => *code |= 1 << card,
            }
        }
    }

    let mut owners: Vec<Option<usize>> = vec![None; 2 << k];
    for (number, code) in codes.into_iter().enumerate() {
        if let Some(other) = owners[code].replace(number) {
            return Err(format!("{other} and {number} are on the same cards"));
        }
    }
    Ok(())
}

/// N and the output, from the files that the arguments name.
fn load() -> Option<(usize, String)> {
    let read = |position| {
        let bytes = std::fs::read(std::env::args_os().nth(position)?).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let n = rows(&read(1)?).ok()?.first()?[0];
    (2..=100_000).contains(&n).then_some((n, read(2)?))
}

fn main() -> ExitCode {
    let (code, message) = match load().map(|(n, output)| check(n, &output)) {
        Some(Ok(())) => return ExitCode::SUCCESS,
        Some(Err(rule)) => (WRONG_ANSWER, rule),
        None => (
            CHECKER_FAILED,
            "usage: checker INPUT OUTPUT ANSWER, where INPUT holds N from 2 to 100000".into(),
        ),
    };
    eprintln!("{message}");
    ExitCode::from(code)
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn accepts_the_official_outputs_however_they_were_saved() {
        for (n, output) in [
            (2, include_str!("sample-1.out")),
            (3, include_str!("sample-2.out")),
            (4, include_str!("sample-3.out")),
        ] {
            assert_eq!(check(n, output), Ok(()));
            assert_eq!(check(n, output.trim_end()), Ok(()));
            let untidy = format!("\u{feff}{}\r\n", output.replace('\n', " \r\n"));
            assert_eq!(check(n, &untidy), Ok(()));
        }
    }

    #[test]
    fn names_the_broken_rule() {
        for (output, rule) in [
            (
                "",
                "the output must start with a line for K and a line for T",
            ),
            (
                "3\n1\n0\n1\n2",
                "K is 3, but the fewest cards that work is 2",
            ),
            ("1\n2\n0 1", "K is 1, but the fewest cards that work is 2"),
            ("2\ntwo", "`two` is not a number from 0 up"),
            ("2\n2\n0 -1\n3 1", "`-1` is not a number from 0 up"),
            ("2\n2\n0 3", "K is 2, but the count of cards is 1"),
            ("2\n2\n0 3\n3 1\n0", "K is 2, but the count of cards is 3"),
            ("2\n2\n0 3\n3", "T is 2, but card 2 has a length of 1"),
            ("2\n2\n0 3 3\n1", "T is 2, but card 1 has a length of 3"),
            ("2\n2\n0 4\n4 1", "card 1 holds 4, but N is 4"),
            ("2\n2\n0 3\n3 3", "card 2 holds 3 twice"),
            ("2\n2\n0 1\n2 3", "0 and 1 are on the same cards"),
            ("2\n1\n0\n1", "2 and 3 are on the same cards"),
        ] {
            assert_eq!(check(4, output), Err(rule.to_owned()));
        }
    }
}
