//! The build with the feature `fast`. It reads the source a chunk at a time, and takes the tokens
//! inside a chunk with no lock. Lines, and tokens at the edge of a chunk, go to the scanner.

mod batch;
mod chunk;
mod decimal;
#[cfg(target_arch = "x86_64")]
mod lanes;
#[cfg(target_arch = "x86_64")]
mod simd;
mod singles;
mod values;

use super::*;
use {batch::*, chunk::*, decimal::*, singles::*};
#[cfg(target_arch = "x86_64")]
use {lanes::*, simd::*};

/// Reads tokens, which are separated by blanks: spaces and control characters.
///
/// # Panics
///
/// On a malformed or out-of-range token, or if the input ends early. The panic
/// names the token and the wanted type, and points at the caller.
#[snippet(name = "reader_fast", include = "_reader")]
pub struct Reader<'a> {
    /// `None` stands for standard input.
    source: Option<(Progress, Box<dyn std::io::Read + 'a>)>,
    chunk: std::sync::Arc<Chunk>,
    /// What this reader has worked out about the rest of the chunk.
    batch: Batch,
    /// Tells this reader's thread from any other that is running.
    thread: usize,
    /// The token that was lent out last, if it had to be copied.
    lent: Vec<u8>,
}

/// How far a source has been read: its scanner, and its newest chunk.
#[snippet("reader_fast")]
type Progress = (Scanner, Option<std::sync::Arc<Chunk>>);

#[snippet("reader_fast")]
impl Reader<'_> {
    /// Reads standard input. All such readers, and [`input!`](crate::input), share one position in
    /// it. Threads may take turns. If two read at the same moment, one may panic.
    #[inline]
    pub fn stdin() -> Self {
        Self {
            source: None,
            chunk: Default::default(),
            batch: Default::default(),
            thread: SPARE_READER.with(|spare| spare as *const _ as usize),
            lent: Vec::new(),
        }
    }

    /// Reads any source, such as a file or bytes in memory.
    pub fn with_source<'a>(source: impl std::io::Read + 'a) -> Reader<'a> {
        Reader {
            source: Some(((Scanner::NEW, None), Box::new(Steady(Some(source))))),
            ..Reader::stdin()
        }
    }

    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(len);
        while values.len() < len {
            let left = len - values.len();
            T::__read_in_bulk(self, &mut values, left);
            if values.len() < len {
                values.push(self.read());
            }
        }
        values
    }

    /// Reads a token as text, which lasts until this reader's next read.
    #[inline]
    #[track_caller]
    pub fn word(&mut self) -> &str {
        match self.span() {
            Some(token) if self.chunk.text(token.clone()).is_some() => {
                return self.chunk.text(token).unwrap_or_default()
            }
            Some(token) => self.lent = self.chunk.data[token].to_vec(),
            None => _ = self.copy_token("a word"),
        }
        as_text(&mut self.lent)
    }

    /// Reads a token as bytes, which last until this reader's next read.
    #[inline]
    #[track_caller]
    pub fn token(&mut self) -> &[u8] {
        match self.span() {
            Some(token) => &self.chunk.data[token],
            None => self.copy_token("a token"),
        }
    }

    /// Whether only blanks are left.
    #[inline]
    pub(crate) fn is_exhausted(&mut self) -> bool {
        let rest = &self.chunk.data[self.chunk.position()..];
        rest.iter().all(|&byte| byte <= b' ') && self.scan(Scanner::sees_only_blanks)
    }

    /// Reads a token with `parse`. Panics if that refuses the token, or if the input has ended.
    #[inline]
    #[track_caller]
    pub(crate) fn next<T>(&mut self, wanted: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> T {
        self.next_or(wanted, |_, _| None, parse)
    }

    /// Like `next`, but tries `quick` first on a token inside the chunk.
    #[inline(always)]
    #[track_caller]
    fn next_or<T>(
        &mut self,
        wanted: &str,
        quick: impl FnOnce(&Chunk, Span) -> Option<T>,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> T {
        let token = match self.span() {
            Some(token) => match quick(&self.chunk, token.clone()) {
                Some(value) => return value,
                None => &self.chunk.data[token],
            },
            None => self.copy_token(wanted),
        };
        match parse(token) {
            Some(value) => value,
            None => reject(wanted, token),
        }
    }

    /// Reads a token through the scanner.
    #[cold]
    #[inline]
    #[track_caller]
    fn copy_token(&mut self, wanted: &str) -> &[u8] {
        // A token that is refused comes back as a copy.
        let refused = self.scan(|scanner, source| scanner.parse_token(source, |_| None::<()>));
        self.lent = refused.unwrap_err();
        if self.lent.is_empty() {
            reject(wanted, b"")
        }
        &self.lent
    }

    /// Moves past the next token, if it is inside the chunk.
    #[inline(always)]
    #[track_caller]
    fn span(&mut self) -> Option<Span> {
        #[cold]
        #[inline]
        fn after_catching_up(chunk: &Chunk, batch: &mut Batch) -> Option<Span> {
            batch.catch_up(chunk);
            batch.token(chunk).or_else(|| chunk.token())
        }
        self.in_turn(|chunk, batch| {
            batch
                .token(chunk)
                .or_else(|| after_catching_up(chunk, batch))
        })
    }

    /// Runs `read` with no lock, if it is this thread's turn.
    #[inline(always)]
    #[track_caller]
    fn in_turn<T>(&mut self, read: impl FnOnce(&Chunk, &mut Batch) -> Option<T>) -> Option<T> {
        let (chunk, thread) = (&*self.chunk, self.thread);
        if !chunk.is_turn_of(thread) {
            return None;
        }
        let value = read(chunk, &mut self.batch)?;
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        assert!(
            chunk.is_turn_of(thread),
            "two threads read at the same moment; let them take turns, or turn off `fast`"
        );
        Some(value)
    }

    /// Runs `read` while nothing else can use the source.
    #[inline]
    pub(crate) fn scan<T>(&mut self, read: impl FnOnce(&mut Scanner, &mut dyn BufRead) -> T) -> T {
        static STDIN: std::sync::Mutex<Progress> = std::sync::Mutex::new((Scanner::NEW, None));
        let (mut lock, mut stdin);
        let ((scanner, newest), source): (_, &mut dyn std::io::Read) = match &mut self.source {
            Some((progress, source)) => (progress, source),
            None => {
                lock = STDIN.lock().expect("cannot read the input");
                stdin = std::io::stdin();
                // The reader then takes nothing ahead, and is as slow as the default one.
                if USES_STD_STDIN {
                    return read(&mut lock.0, &mut stdin.lock());
                }
                (&mut *lock, &mut stdin)
            }
        };
        let newest = newest.get_or_insert_with(Default::default);
        if !newest.is_turn_of(self.thread) {
            newest.take_turn(self.thread);
        }
        let left = newest.data.len() - newest.position();
        if left < scanner.left.unwrap_or(0) {
            // Tokens have been taken since the last scan.
            (scanner.left, scanner.in_line, scanner.blanks) = (Some(left), true, None);
        }
        let value = read(scanner, &mut Chunks { source, newest });
        if !std::sync::Arc::ptr_eq(newest, &self.chunk) {
            self.chunk = newest.clone();
            self.batch = Batch::default();
        }
        value
    }
}

// Saves `input!` from making a reader for each call. It outlives its thread, since a destructor
// would slow each use, and each compile by a fifth.
#[snippet("reader_fast")]
thread_local! {
    static SPARE_READER: std::mem::ManuallyDrop<std::cell::Cell<Option<Box<Reader<'static>>>>> =
        const { std::mem::ManuallyDrop::new(std::cell::Cell::new(None)) };
}

/// The reader for one call of `input!`. A call inside that one makes its own.
#[snippet("reader_fast")]
#[doc(hidden)]
#[inline]
pub fn __take_stdin() -> Box<Reader<'static>> {
    let spare = SPARE_READER.with(|spare| spare.take());
    spare.unwrap_or_else(|| Reader::stdin().into())
}

#[snippet("reader_fast")]
#[doc(hidden)]
#[inline]
pub fn __return_stdin(reader: Box<Reader<'static>>) {
    SPARE_READER.with(|spare| spare.set(Some(reader)))
}
