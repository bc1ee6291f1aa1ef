//! Matches a call against one rule. As in rustc, every way through the rule is followed, and a
//! fragment that has begun must parse.

use std::collections::HashMap;
use std::iter::successors;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::fragments::Fragment;
use super::rules::{Piece, Repetition, split_token, text, variables};
use crate::workspace::Edition;

/// The most steps that matching one call may take. Past it, the call is left unexpanded.
const STEP_LIMIT: usize = 5_000_000;

/// What a variable has matched.
#[derive(Clone)]
pub enum Binding {
    One(Vec<TokenTree>),
    Many(Vec<Binding>),
}

type Bindings = HashMap<String, Binding>;

/// rustc would stop with an error here. It does build the library, so it must read the call in
/// some other way, and no later rule can be trusted either.
pub struct Unsure;

/// One way through a rule.
#[derive(Clone, Copy, Default)]
struct Thread {
    /// How many tokens it has taken, of those in the innermost bracket.
    taken: usize,
    last_capture: Option<usize>,
}

/// What some thread bound, and its capture before that.
struct Capture {
    name: String,
    /// How many repetitions are around it.
    depth: usize,
    binding: Binding,
    previous: Option<usize>,
}

/// Matches the rules of one call.
pub struct Matcher {
    edition: Edition,
    steps_left: usize,
    /// How many repetitions are around the piece that is being matched.
    depth: usize,
    captures: Vec<Capture>,
}

type Threads = Result<Vec<Thread>, Unsure>;

impl Matcher {
    pub fn new(edition: Edition) -> Self {
        Self {
            edition,
            steps_left: STEP_LIMIT,
            depth: 0,
            captures: Vec::new(),
        }
    }

    /// The variables of `rule`, if it matches `arguments`.
    pub fn bind(
        &mut self,
        rule: &[Piece],
        arguments: TokenStream,
    ) -> Result<Option<Bindings>, Unsure> {
        match self.all_of(rule, arguments, Thread::default())?[..] {
            [] => Ok(None),
            [thread] => self.bindings(thread).map(Some).ok_or(Unsure),
            _ => Err(Unsure),
        }
    }

    /// The ways on from `thread` in which `pieces` match all the `contents` of a bracket.
    fn all_of(&mut self, pieces: &[Piece], contents: TokenStream, thread: Thread) -> Threads {
        let tokens = Vec::from_iter(contents);
        let mut threads = self.row(pieces, &tokens, vec![Thread { taken: 0, ..thread }])?;
        threads.retain(|thread| thread.taken == tokens.len());
        Ok(threads)
    }

    /// The ways on from `threads` through `pieces`, one after another.
    fn row(&mut self, pieces: &[Piece], tokens: &[TokenTree], mut threads: Vec<Thread>) -> Threads {
        for piece in pieces {
            for thread in std::mem::take(&mut threads) {
                self.steps_left = self.steps_left.checked_sub(1).ok_or(Unsure)?;
                threads.extend(self.piece(piece, tokens, thread)?);
            }
        }
        Ok(threads)
    }

    fn piece(&mut self, piece: &Piece, tokens: &[TokenTree], mut thread: Thread) -> Threads {
        let rest = &tokens[thread.taken..];
        let (token, _) = split_token(rest);
        match (piece, token) {
            (Piece::Token(expected), _) if text(expected) == text(token) => {
                thread.taken += token.len();
                Ok(vec![thread])
            }
            // A fragment that another macro put in the rule is opaque.
            (Piece::Group(Delimiter::None, _), _) => Err(Unsure),
            (Piece::Group(shape, body), [TokenTree::Group(it)]) if it.delimiter() == *shape => {
                let mut threads = self.all_of(body, it.stream(), thread)?;
                (threads.iter_mut()).for_each(|after| after.taken = thread.taken + 1);
                Ok(threads)
            }
            (Piece::Variable(name, written), [_, ..]) => {
                let written = written.as_ref().ok_or(Unsure)?;
                let kind = Fragment::named(&written.to_string(), self.edition).ok_or(Unsure)?;
                if !kind.may_start_with(token, &text(token)) {
                    return Ok(Vec::new());
                }
                let length = kind.length(rest, &mut self.steps_left).ok_or(Unsure)?;
                let binding = Binding::One(kind.sealed(&rest[..length], written));
                self.capture(&mut thread, name, binding);
                thread.taken += length;
                Ok(vec![thread])
            }
            (Piece::Repetition(repetition), _) => self.repeat(repetition, tokens, thread),
            _ => Ok(Vec::new()),
        }
    }

    fn repeat(&mut self, what: &Repetition, tokens: &[TokenTree], mut thread: Thread) -> Threads {
        for name in variables(&what.body) {
            self.capture(&mut thread, name, Binding::Many(Vec::new()));
        }
        let mut ends = Vec::from_iter((what.operator != '+').then_some(thread));
        let mut threads = vec![thread];
        self.depth += 1;
        while !threads.is_empty() {
            self.steps_left = self.steps_left.checked_sub(1).ok_or(Unsure)?;
            threads = self.row(&what.body, tokens, threads)?;
            ends.extend(&threads);
            if what.operator == '?' {
                break;
            }
            threads = self.row(&what.separator, tokens, threads)?;
        }
        self.depth -= 1;
        Ok(ends)
    }

    fn capture(&mut self, thread: &mut Thread, name: &str, binding: Binding) {
        let previous = thread.last_capture.replace(self.captures.len());
        self.captures.push(Capture {
            name: name.to_owned(),
            depth: self.depth,
            binding,
            previous,
        });
    }

    /// Replays the captures of `thread`. Each joins the latest list at its depth.
    fn bindings(&self, thread: Thread) -> Option<Bindings> {
        let trail = successors(thread.last_capture, |&at| self.captures[at].previous);
        let mut bindings = Bindings::new();
        for &at in Vec::from_iter(trail).iter().rev() {
            let capture = &self.captures[at];
            if capture.depth == 0 {
                bindings.insert(capture.name.clone(), capture.binding.clone());
                continue;
            }
            let mut list = bindings.get_mut(&capture.name)?.list()?;
            for _ in 1..capture.depth {
                list = list.last_mut()?.list()?;
            }
            list.push(capture.binding.clone());
        }
        Some(bindings)
    }
}

impl Binding {
    fn list(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::One(_) => None,
            Self::Many(list) => Some(list),
        }
    }
}
