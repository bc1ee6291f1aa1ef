//! Finds and converts the next few hundred tokens of a chunk in one go.
//!
//! Looking for one token after another is a long chain of dependent steps, each with a branch
//! that is hard to predict. With a batch, a read only takes the next entry of a list.

use super::*;

/// A batch has fewer tokens than this.
#[snippet("reader_fast")]
pub(crate) const BATCH: usize = 256;

/// These stand for a token that has to be read alone.
#[snippet("reader_fast")]
pub(crate) const NO_SIGNED: i64 = i64::MIN;
#[snippet("reader_fast")]
const NO_UNSIGNED: u64 = u64::MAX;

/// Some tokens of one chunk, numbered from one. Without AVX2, it stays empty.
///
/// The chunk's position remains the truth. Any other way of reading may move it, and then the
/// batch catches up.
#[snippet("reader_fast")]
pub(crate) struct Batch {
    /// Where each token ends. The batch is in step if `ends[next - 1]` is the chunk's position.
    ends: [usize; BATCH],
    /// Each token's value, for the signed types and for the unsigned ones.
    signed: [i64; BATCH],
    unsigned: [u64; BATCH],
    /// The number of the first unread token, or a lower one while the batch is behind.
    next: usize,
    /// The number after that of the last token with an end, and of the last with values.
    listed: usize,
    converted: usize,
}

#[snippet("reader_fast")]
impl Default for Batch {
    #[inline]
    fn default() -> Self {
        Self {
            ends: [0; BATCH],
            signed: [0; BATCH],
            unsigned: [0; BATCH],
            next: 0,
            listed: 0,
            converted: 0,
        }
    }
}

#[snippet("reader_fast")]
impl Batch {
    /// Moves past the next token, unless the batch has to catch up first.
    #[inline]
    pub fn token(&mut self, chunk: &Chunk) -> Option<Span> {
        let number = self.next_before(self.listed, chunk)?;
        let mut start = self.end(number - 1);
        while chunk.data[start] <= b' ' {
            start += 1;
        }
        Some(start..self.take(number, chunk))
    }

    /// Moves past the next token, if its value is at hand and fits in a `T`.
    #[inline]
    pub fn integer<T: Integer>(&mut self, chunk: &Chunk) -> Option<T> {
        let number = self.next_before(self.converted, chunk)?;
        let value = self.value(number)?;
        self.take(number, chunk);
        Some(value)
    }

    /// Appends up to `most` values that are at hand, as far as they fit in a `T`.
    #[inline]
    pub fn integers<T: Integer>(&mut self, chunk: &Chunk, values: &mut Vec<T>, most: usize) {
        if let Some(first) = self.next_before(self.converted, chunk) {
            let most = most.min(self.converted - first);
            let count = extend_while(values, most, |i| self.value(first + i));
            self.take(first + count - 1, chunk);
        }
    }

    /// Stays in step with `count` tokens that were read in another way.
    #[inline]
    pub fn skip(&mut self, count: usize) {
        self.next += count;
    }

    /// Moves to the chunk's position, and lists more tokens if none are left.
    #[inline]
    pub fn catch_up(&mut self, chunk: &Chunk) {
        let position = chunk.position();
        while self.next < self.listed && self.ends[self.next] <= position {
            self.next += 1;
        }
        if self.next >= self.listed {
            (self.next, self.listed, self.converted) = (1, 0, 0);
            #[cfg(target_arch = "x86_64")]
            if avx2::is_available() {
                // SAFETY: the processor has what this needs.
                self.listed = unsafe { avx2::find_ends(&chunk.data, position, &mut self.ends) };
            }
        }
        self.ends[self.next - 1] = position;
    }

    /// Works out the values of the unread tokens, unless that is done.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub fn convert(&mut self, chunk: &Chunk) {
        let (first, len) = (self.next, self.listed);
        // The first few tokens of a chunk have too little before them, and are read alone.
        if self.converted == len || first >= len || self.ends[first] < avx2::REACH {
            return;
        }
        let last = self.ends[len - 1];
        assert!(last <= chunk.data.len());
        // Copies of the last end complete its group of four.
        let stop = first + (len - first + 3) / 4 * 4;
        self.ends[len..stop].fill(last);
        let (signed, unsigned) = (&mut self.signed[first..], &mut self.unsigned[first..]);
        // SAFETY: only a processor with AVX2 lists tokens. The ends are in order, and the first and
        // the last have just been checked.
        unsafe { avx2::convert(&chunk.data, &self.ends[first..stop], signed, unsigned) };
        self.converted = len;
    }

    /// The number of the next token, if that is below `limit` and the batch is in step.
    #[inline]
    fn next_before(&self, limit: usize, chunk: &Chunk) -> Option<usize> {
        let next = self.next;
        (next < limit && self.end(next - 1) == chunk.position()).then_some(next)
    }

    /// Marks the tokens up to `number` as read, and returns where they end.
    #[inline]
    fn take(&mut self, number: usize, chunk: &Chunk) -> usize {
        let end = self.end(number);
        chunk.seek(end);
        self.next = number + 1;
        end
    }

    #[inline]
    fn end(&self, number: usize) -> usize {
        self.ends[number % BATCH]
    }

    #[inline]
    fn value<T: Integer>(&self, number: usize) -> Option<T> {
        let is_signed = T::try_from(-1i64).is_ok();
        match (self.signed[number % BATCH], self.unsigned[number % BATCH]) {
            (value, _) if is_signed && value != NO_SIGNED => T::try_from(value).ok(),
            (_, value) if !is_signed && value != NO_UNSIGNED => T::try_from(value).ok(),
            _ => None,
        }
    }
}

/// One of the primitive integer types.
#[snippet("reader_fast")]
pub(crate) trait Integer: TryFrom<i64> + TryFrom<u64> + FromStr {}

/// Appends `value(0)`, `value(1)` and so on, up to a `None` or `most` of them, and
/// returns how many. `values` must have room for `most`.
#[snippet("reader_fast")]
#[inline]
fn extend_while<T>(values: &mut Vec<T>, most: usize, value: impl Fn(usize) -> Option<T>) -> usize {
    let room = &mut values.spare_capacity_mut()[..most];
    let mut count = 0;
    while count < most {
        match value(count) {
            Some(value) => room[count].write(value),
            None => break,
        };
        count += 1;
    }
    // SAFETY: that many values have just been written after the last.
    unsafe { values.set_len(values.len() + count) };
    count
}

/// A token that a batch passes over would only be slow, so no other test would tell.
#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;

    /// The values that one batch has for `tokens`, which stand between words.
    fn converted<T: Integer>(tokens: &[String]) -> Vec<Option<T>> {
        let text = " ".repeat(avx2::REACH) + &tokens.join(" word ") + "\n";
        let chunk = Chunk::new(text.into_bytes(), 0);
        let mut batch = Batch::default();
        batch.catch_up(&chunk);
        batch.convert(&chunk);
        let numbers = (1..batch.converted).step_by(2);
        numbers.map(|number| batch.value(number)).collect()
    }

    fn check<T: Integer + ToString + PartialEq + std::fmt::Debug>(values: Vec<T>) {
        let tokens: Vec<String> = values.iter().map(T::to_string).collect();
        let expected = values.into_iter().map(Some);
        assert_eq!(converted(&tokens), Vec::from_iter(expected));
    }

    #[test]
    #[ignore = "needs AVX2"]
    fn every_plain_integer_is_converted_in_bulk() {
        assert!(avx2::is_available());
        let signed = (0..19).flat_map(|digits| [9 * 10i64.pow(digits), 1 - 10i64.pow(digits)]);
        check(signed.chain([i64::MAX, -i64::MAX]).collect());
        let unsigned = (0..20).map(|digits| 10u64.pow(digits));
        check(
            unsigned
                .chain([1 << 63, 1844 * 10u64.pow(16) - 1])
                .collect(),
        );
    }
}
