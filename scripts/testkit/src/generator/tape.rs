//! Records a generator's choices, and plays them back after `baek stress` has simplified them.
//!
//! The tape is text, with a line for each call: `SITE KIND LOW HIGH ROWS COLUMNS VALUE…`. SITE
//! tells the calls of one place in the source, which are played back in their own order. KIND is
//! `values`, `count` or `edges`. What is recorded is the result, so its shape plays no part in
//! shrinking.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use super::bounds::Bounds;

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Values,
    /// One value, which grows with SIZE.
    Count,
    /// Each row is an edge between two nodes.
    Edges,
}

/// What one call asks for: a table of values.
#[derive(Debug, Clone, Copy)]
pub(super) struct Request {
    pub bounds: Bounds,
    pub rows: usize,
    pub columns: usize,
    pub kind: Kind,
}

impl Request {
    pub fn values(bounds: Bounds, rows: usize, columns: usize) -> Self {
        Self {
            bounds,
            rows,
            columns,
            kind: Kind::Values,
        }
    }

    pub fn len(self) -> usize {
        self.rows * self.columns
    }
}

/// The rows of one recorded call.
type Table = Vec<Vec<i128>>;

#[derive(Debug, Default)]
pub(super) struct Tape {
    /// The calls that are still to be played, by site.
    pub to_play: Option<HashMap<u64, VecDeque<Table>>>,
    pub recorded: Option<String>,
    destination: Option<PathBuf>,
}

impl Tape {
    /// Plays the file that `BAEK_REPLAY` names, and records to `BAEK_RECORD`, where they are set.
    pub fn of_environment() -> Self {
        let read = |path| fs::read_to_string(path).expect("BAEK_REPLAY names a readable file");
        let destination = env::var_os("BAEK_RECORD").map(PathBuf::from);
        Self {
            to_play: env::var_os("BAEK_REPLAY").map(|path| parse(&read(path))),
            recorded: destination.as_ref().map(|_| String::new()),
            destination,
        }
    }

    /// The next call at `site`, cut or filled up to what is asked for now. The values may be out
    /// of bounds.
    pub fn play(&mut self, site: u64, request: Request) -> Option<Vec<i128>> {
        let mut table = self.to_play.as_mut()?.get_mut(&site)?.pop_front()?;
        table.resize(request.rows, Vec::new());
        for row in &mut table {
            row.resize(request.columns, request.bounds.simplest());
        }
        Some(table.concat())
    }

    pub fn record(&mut self, site: u64, request: Request, values: &[i128]) {
        if let Some(text) = &mut self.recorded {
            let kind = match request.kind {
                Kind::Values => "values",
                Kind::Count => "count",
                Kind::Edges => "edges",
            };
            let (Bounds { low, high }, rows) = (request.bounds, request.rows);
            let _ = write!(
                text,
                "{site} {kind} {low} {high} {rows} {}",
                request.columns
            );
            for value in values {
                let _ = write!(text, " {value}");
            }
            text.push('\n');
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        if let (Some(path), Some(text)) = (&self.destination, &self.recorded) {
            // With no tape, the input is still judged, and is only not shrunk.
            if fs::write(path, text).is_err() {
                let _ = fs::remove_file(path);
            }
        }
    }
}

pub(super) fn parse(text: &str) -> HashMap<u64, VecDeque<Table>> {
    let mut sites: HashMap<u64, VecDeque<Table>> = HashMap::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let number = |word: &&str| word.parse::<i128>().expect("a tape holds numbers");
        let values: Vec<i128> = words[6..].iter().map(number).collect();
        let rows = values.chunks(number(&words[5]).max(1) as usize);
        let calls = sites.entry(number(&words[0]) as u64).or_default();
        calls.push_back(rows.map(<[i128]>::to_vec).collect());
    }
    sites
}
