//! The build with the feature `fast`. Each writer makes digits in place, in a queue of its own.

mod digits;
mod float;
mod queue;

use super::*;
use digits::*;
pub(crate) use queue::*;

/// Writes values through a buffer. It flushes when dropped.
///
/// # Panics
///
/// If the output is closed or cannot be written.
#[snippet(name = "writer_fast", include = "_writer")]
pub struct Writer<'a> {
    /// `None` stands for standard output.
    sink: Option<Box<dyn std::io::Write + 'a>>,
    queue: std::sync::Arc<Queue>,
    /// How much of the queue is written. Inside a piece, that is more than is published.
    len: usize,
    is_in_piece: bool,
    quads: &'static Quads,
}

#[snippet("writer_fast")]
impl Writer<'_> {
    /// Writes to standard output, in order with all other such writers and with
    /// [`buffered`](crate::buffered).
    #[inline]
    pub fn stdout() -> Self {
        Self {
            sink: None,
            queue: Queue::new(),
            len: 0,
            is_in_piece: false,
            quads: quads(),
        }
    }

    /// Writes to any sink, such as a file or a `&mut Vec<u8>`.
    pub fn with_sink<'a>(sink: impl std::io::Write + 'a) -> Writer<'a> {
        let mut writer = Writer::stdout();
        writer.sink = Some(Box::new(sink));
        writer
    }

    /// Writes a value and a newline. A tuple, a vector, a slice or an array has
    /// spaces between its items.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.__print_before(b'\n', self)
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        // SAFETY: this is the queue's writer, and it has published no more than `len`.
        match unsafe { self.queue.room(self.len, bytes.len()) } {
            Some(room) => {
                copy_text(room, bytes);
                self.advance(bytes.len())
            }
            None => self.start_again(bytes),
        }
    }

    /// Sends everything written so far.
    #[inline]
    pub fn flush(&mut self) {
        self.queue.publish(self.len);
        self.start_again(b"");
        check_output(match &mut self.sink {
            Some(sink) => sink.flush(),
            None => Output::lock().flush(),
        })
    }

    /// Lets no other thread's output come between the parts of `write`.
    #[inline]
    pub(crate) fn in_one_piece(&mut self, write: impl FnOnce(&mut Self)) {
        let was_in_piece = std::mem::replace(&mut self.is_in_piece, true);
        write(self);
        self.is_in_piece = was_in_piece;
        self.advance(0)
    }

    /// Takes in `count` bytes that have been stored in the queue.
    #[inline(always)]
    fn advance(&mut self, count: usize) {
        self.len += count;
        if !self.is_in_piece {
            self.queue.publish(self.len)
        }
    }

    /// Empties the queue, which is full or closed, and then writes `bytes`.
    #[cold]
    #[inline]
    fn start_again(&mut self, bytes: &[u8]) {
        let mut output = self.sink.is_none().then(Output::lock);
        let is_buffered = output
            .as_mut()
            .map_or(true, |output| output.parts().0.capacity() > 0);
        let mut send = |bytes: &[u8]| match (&mut output, &mut self.sink) {
            (Some(output), _) => output.push(bytes),
            (_, sink) => check_output(sink.as_mut().unwrap().write_all(bytes)),
        };
        send(self.queue.take());
        // SAFETY: this is the queue's writer. It holds `Output`, unless the queue is never shared.
        let unfinished = unsafe { self.queue.reset(std::mem::take(&mut self.len)) };
        if !is_buffered || unfinished.len() + bytes.len() > CAPACITY / 2 {
            send(&unfinished);
            return send(bytes);
        }
        if let Some(output) = &mut output {
            self.queue.share(output);
        }
        self.queue.open();
        self.raw(&[&unfinished, bytes].concat())
    }
}

/// As `copy_from_slice`, without a call for the short texts that are usual.
#[snippet("writer_fast")]
#[inline]
fn copy_text(to: &mut [u8], from: &[u8]) {
    let len = from.len();
    match len {
        0 => {}
        // The parts may overlap.
        1..=3 => (to[0], to[len / 2], to[len - 1]) = (from[0], from[len / 2], from[len - 1]),
        4..=8 => {
            to[..4].copy_from_slice(&from[..4]);
            to[len - 4..len].copy_from_slice(&from[len - 4..len]);
        }
        _ => to.copy_from_slice(from),
    }
}

/// Writes values with spaces between them.
#[snippet("writer_fast")]
#[inline]
pub(crate) fn spaced(values: impl IntoIterator<Item = impl Writable>, out: &mut Writer) {
    let mut values = values.into_iter();
    // A value is written fastest together with the space after it.
    if let Some(mut waiting) = values.next() {
        for value in values {
            waiting.__print_before(b' ', out);
            waiting = value;
        }
        waiting.print(out)
    }
}

#[snippet("writer_fast")]
macro_rules! writable_integers {
    ($($Integer:ty),+) => {$(
        impl Writable for $Integer {
            #[inline]
            fn print(&self, out: &mut Writer) {
                out.integer(*self as i128, None)
            }

            #[inline(always)]
            fn __print_before(&self, separator: u8, out: &mut Writer) {
                out.integer(*self as i128, Some(separator))
            }
        }
    )+};
}

#[snippet("writer_fast")]
writable_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
