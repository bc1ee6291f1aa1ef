//! Reads the rule for `make` in which a compiler tells what it has read.

use std::mem;
use std::path::PathBuf;

/// The files that the first rule in `text` depends on.
pub fn files(text: &str) -> Vec<PathBuf> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let rule = text.lines().find_map(|line| line.split_once(": "));
    let mut files = Vec::new();
    let mut name = String::new();
    for word in rule.unwrap_or_default().1.split(' ') {
        match word.strip_suffix('\\') {
            Some(start) => name += &format!("{start} "),
            None => files.push(mem::take(&mut name) + word),
        }
    }
    files.retain(|name| !name.is_empty());
    let unescaped = |name: String| name.replace("\\#", "#").replace("$$", "$").into();
    files.into_iter().map(unescaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_their_blanks_and_marks() {
        let text = "C:\\a.o: /백준\\ 풀이/a.cpp \\\r\n  C:\\x\\\\#1$$.h b.h\n\nb.h: c\n# env-dep:A=1\n# env-dep:B\n";
        assert_eq!(
            files(text),
            ["/백준 풀이/a.cpp", "C:\\x\\#1$.h", "b.h"].map(PathBuf::from)
        );
    }
}
