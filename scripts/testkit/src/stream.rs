//! A reader that knows whose fault a bad token is.

use std::any::type_name;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeBounds;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::str::FromStr;
use std::sync::Once;

use common::__bad_token::{BadToken, LAST as BAD_TOKEN, WANTS_FINITE};
use common::{Readable, Reader};

use crate::verdict::reject;

/// `baek` knows this exit code, and counts such a case as not checked.
const NEEDS_ANSWER: i32 = 75;

thread_local! {
    /// Whether a stream is waiting to catch its reader's panic.
    static IS_READING: Cell<bool> = const { Cell::new(false) };
    /// The message of that panic, if it was not printed.
    static HUSHED: Cell<Option<String>> = const { Cell::new(None) };
}

/// What a stream holds.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Input,
    /// What is being judged: an output, or in a validator the input.
    Output,
    Answer,
    /// The answer of a case that has none.
    NoAnswer,
    /// An answer that the reference could not give. It is not even known whether it is empty.
    UnknownAnswer,
}

impl Side {
    #[track_caller]
    fn blame(self, fault: String) -> ! {
        match self {
            Self::Output => reject(fault),
            Self::Input => panic!("in the input: {fault}"),
            Self::Answer => panic!("in the answer: {fault}"),
            Self::NoAnswer | Self::UnknownAnswer => {
                eprintln!("{}: there is no answer to read", panic::Location::caller());
                std::process::exit(NEEDS_ANSWER)
            }
        }
    }
}

/// The input, the output or the answer. It reads as a [`Reader`] does.
///
/// A token that is malformed, out of range or missing is WA in the output, and FAIL in the other
/// two. In the output, NaN and infinity are malformed. Memory is taken as values arrive, so a
/// length may come from the output unchecked.
pub struct Stream {
    reader: Reader<'static>,
    side: Side,
}

impl Stream {
    pub(crate) fn new(side: Side, source: impl Read + 'static) -> Self {
        static HUSH: Once = Once::new();
        HUSH.call_once(silence_reader_panics);
        let reader = Reader::with_source(source);
        Self { reader, side }
    }

    #[track_caller]
    pub(crate) fn open(side: Side, path: &Path) -> Self {
        match File::open(path) {
            Ok(file) => Self::new(side, file),
            Err(error) => panic!("cannot open {}: {error}", path.display()),
        }
    }

    /// The answer in `path`. A case without one gives no file, or an empty one.
    #[track_caller]
    pub(crate) fn open_answer(path: Option<&Path>) -> Self {
        let is_empty =
            |path: &&Path| matches!(path.metadata(), Ok(file) if file.is_file() && file.len() == 0);
        match path.filter(|path| !is_empty(path)) {
            Some(path) => Self::open(Side::Answer, path),
            None if std::env::var_os("BAEK_ANSWER_IS_UNKNOWN").is_some() => {
                Self::new(Side::UnknownAnswer, io::empty())
            }
            None => Self::new(Side::NoAnswer, io::empty()),
        }
    }

    /// Reads a number, a `char`, a `String`, or a tuple or an array of them.
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        self.__read(|reader| reader.read())
    }

    /// Reads a value, or returns `None` if only blanks are left.
    #[track_caller]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        self.__read(|reader| reader.try_read())
    }

    /// Reads a value that must be in `range`.
    #[track_caller]
    pub fn within<T>(&mut self, range: impl RangeBounds<T> + Debug) -> T
    where
        T: Readable + PartialOrd + Debug,
    {
        self.vec_within(1, range).remove(0)
    }

    /// Reads `len` values that must be in `range`.
    #[track_caller]
    pub fn vec_within<T>(&mut self, len: usize, range: impl RangeBounds<T> + Debug) -> Vec<T>
    where
        T: Readable + PartialOrd + Debug,
    {
        let values: Vec<T> = self.vec(len);
        if let Some(value) = values.iter().find(|value| !range.contains(value)) {
            self.__blame(format!("expected a value in {range:?}, found {value:?}"));
        }
        values
    }

    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        self.__read(|reader| repeat(len, || reader.read()))
    }

    /// Reads `rows` rows of `columns` values.
    #[track_caller]
    pub fn grid<T: Readable>(&mut self, rows: usize, columns: usize) -> Vec<Vec<T>> {
        self.__read(|reader| repeat(rows, || repeat(columns, || reader.read())))
    }

    /// Reads `rows` rows that have no blanks between their cells, such as `#..#`.
    #[track_caller]
    pub fn byte_grid(&mut self, rows: usize) -> Vec<Vec<u8>> {
        self.__read(|reader| repeat(rows, || reader.bytes()))
    }

    /// Like [`byte_grid`](Self::byte_grid), with a `char` for each cell.
    #[track_caller]
    pub fn char_grid(&mut self, rows: usize) -> Vec<Vec<char>> {
        self.__read(|reader| repeat(rows, || reader.chars()))
    }

    /// Reads an index that counts from one, and returns it counting from zero.
    #[track_caller]
    pub fn index(&mut self) -> usize {
        self.__read(Reader::index)
    }

    /// Reads `len` values with [`index`](Self::index).
    #[track_caller]
    pub fn indices(&mut self, len: usize) -> Vec<usize> {
        self.__read(|reader| repeat(len, || reader.index()))
    }

    /// Reads a token as text. What is not UTF-8 in it becomes `U+FFFD`.
    #[track_caller]
    pub fn word(&mut self) -> &str {
        self.__read(Reader::word)
    }

    /// Reads a token as bytes, without copying it.
    #[track_caller]
    pub fn token(&mut self) -> &[u8] {
        self.__read(Reader::token)
    }

    /// Reads a token as bytes.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.__read(Reader::bytes)
    }

    /// Reads a token as characters.
    #[track_caller]
    pub fn chars(&mut self) -> Vec<char> {
        self.__read(Reader::chars)
    }

    /// Reads a token as the values of its digits.
    #[track_caller]
    pub fn digits(&mut self) -> Vec<u8> {
        self.__read(Reader::digits)
    }

    /// Reads a token as any type that implements `FromStr`.
    #[track_caller]
    pub fn parsed<T: FromStr>(&mut self) -> T {
        if [type_name::<f32>(), type_name::<f64>()].contains(&type_name::<T>()) {
            // The way of `read` refuses NaN. `Debug` prints a float so that it parses to the same.
            let text = match type_name::<T>() == type_name::<f32>() {
                true => format!("{:?}", self.read::<f32>()),
                false => format!("{:?}", self.read::<f64>()),
            };
            return Reader::with_source(text.as_bytes()).parsed();
        }
        self.__read(Reader::parsed)
    }

    /// Reads a line, or the rest of one, as [`Reader::line`] does.
    #[track_caller]
    pub fn line(&mut self) -> String {
        self.__read(Reader::line)
    }

    /// Like [`line`](Self::line), but `None` at the end.
    #[track_caller]
    pub fn try_read_line(&mut self) -> Option<String> {
        self.__read(Reader::try_read_line)
    }

    /// Objects to any token that is left.
    pub(crate) fn finish(&mut self) {
        if let Some(token) = self.try_read::<String>() {
            self.__blame(format!("expected nothing more, found {token:.80}"));
        }
    }

    /// Runs `read`, and lays the reader's complaint on this stream. Any other panic goes on.
    #[doc(hidden)]
    #[track_caller]
    pub fn __read<'a, T>(&'a mut self, read: impl FnOnce(&'a mut Reader<'static>) -> T) -> T {
        let Self { reader, side } = self;
        if let Side::UnknownAnswer = side {
            side.blame(String::new());
        }
        // Every comparison with NaN is false, so a checker's test for a wrong number would pass it.
        let wanted_finite = WANTS_FINITE.with(|flag| flag.replace(matches!(side, Side::Output)));
        // A reader of the helper's own may have panicked, and been caught.
        BAD_TOKEN.with(RefCell::take);
        let was_reading = IS_READING.with(|flag| flag.replace(true));
        let outcome = panic::catch_unwind(AssertUnwindSafe(move || read(reader)));
        IS_READING.with(|flag| flag.set(was_reading));
        WANTS_FINITE.with(|flag| flag.set(wanted_finite));
        match outcome {
            Ok(value) => value,
            Err(cause) => match (BAD_TOKEN.with(RefCell::take), HUSHED.with(Cell::take)) {
                (Some(BadToken { wanted, found }), _) => {
                    let found = found.as_deref().unwrap_or("nothing more");
                    side.blame(format!("expected {wanted}, found {found:.80}"))
                }
                (None, Some(bug)) => panic!("{bug}"),
                (None, None) => panic::resume_unwind(cause),
            },
        }
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn __blame(&self, fault: String) -> ! {
        self.side.blame(fault)
    }
}

/// Collects `len` values, without making room for those that may never come.
pub fn repeat<T>(len: usize, mut read: impl FnMut() -> T) -> Vec<T> {
    let mut values = Vec::new();
    for _ in 0..len {
        values.push(read());
    }
    values
}

/// Keeps back the panics that a stream words again: bad tokens, and the bugs of a [`Readable`],
/// which are placed at its caller and so in this file.
fn silence_reader_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let payload = panic.payload();
        let message = match payload.downcast_ref::<String>() {
            Some(message) => message,
            None => *payload.downcast_ref::<&str>().unwrap_or(&"a panic"),
        };
        let is_here = matches!(panic.location(), Some(place) if place.file() == file!());
        let is_bad_token = BAD_TOKEN.with(|token| token.borrow().is_some());
        if IS_READING.with(Cell::get) && (is_here || is_bad_token) {
            HUSHED.with(|hushed| hushed.set(Some(message.to_owned())));
        } else {
            print(panic);
        }
    }));
}
