//! Made-up problems in the shapes that the judge and the browser extension give them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

/// A page with the judge's markup. Each field is HTML.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub title: &'a str,
    pub label: &'a str,
    pub time: &'a str,
    pub memory: &'a str,
    pub output_section: &'a str,
    pub samples: &'a [(&'a str, &'a str)],
    pub foot: &'a str,
}

pub const PAGE: Page = Page {
    title: "두 배",
    label: "ac",
    time: "0.5 초 ",
    memory: "128 MB",
    output_section: "<p>두 배를 출력한다.</p>",
    samples: &[("1\n", "2\n"), ("21\n", "42\n")],
    foot: "",
};

impl Page<'_> {
    /// The page, as problem 99001.
    pub fn html(&self) -> String {
        let Self {
            title,
            label,
            time,
            memory,
            output_section,
            foot,
            ..
        } = self;
        let mut samples = String::new();
        for (number, (input, output)) in (1..).zip(self.samples) {
            for (side, text) in [("input", input), ("output", output)] {
                samples += &format!(
                    "<button data-clipboard-target=\"#sample-{side}-{number}\">복사</button>\n\
                     <pre class=\"sampledata\" id=\"sample-{side}-{number}\">{text}</pre>\n"
                );
            }
        }
        format!(
            r#"<!DOCTYPE html><html lang="ko"><head><title>99001번: {title}</title>
<meta name="problem-id" content="99001">
<style>.problem-label-spj, .problem-label-interactive {{ color: red }}</style>
<script>const decoy = '<pre id="sample-input-1">no</pre></html>';</script></head><body>
<h1><span id="problem_title">{title}</span><span class="problem-label problem-label-{label}"></span></h1>
<table id="problem-info"><thead><tr><th>시간 제한</th><th>메모리 제한</th></tr></thead>
<tbody><tr><td>{time}</td><td>{memory}</td><td>7</td></tr></tbody></table>
<div id="problem-body"><div id="problem_output">{output_section}</div>
{samples}</div>{foot}
</body></html>"#
        )
    }
}

/// What the extension sends for [`PAGE`].
pub fn message() -> Value {
    json!({
        "name": "두 배",
        "group": "Baekjoon Online Judge",
        "url": "https://www.acmicpc.net/problem/99001",
        "interactive": false,
        "memoryLimit": 128,
        "timeLimit": 500,
        "tests": [{"input": "1\n", "output": "2\n"}, {"input": "21\n", "output": "42\n"}],
        "batch": {"id": "0", "size": 1},
    })
}

/// Everything below `root`, by relative path: a file's contents, or `None` for a folder.
pub fn snapshot(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut found = BTreeMap::new();
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            found.insert(
                path.strip_prefix(root).unwrap().to_owned(),
                fs::read(&path).ok(),
            );
            if path.is_dir() {
                pending.push(path);
            }
        }
    }
    found
}
