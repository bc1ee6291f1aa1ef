//! The default build, which reads one token at a time.

use super::*;

#[snippet(name = "reader", include = "_reader")]
pub type Lookahead = ();

/// Reads the chunk of standard input after `newest`, through the buffer of `std`.
#[snippet("reader")]
pub fn read_stdin(newest: &Chunk) -> SharedChunk {
    newest.next(&mut std::io::stdin().lock())
}

#[snippet("reader")]
pub fn last_blank(bytes: &[u8]) -> Option<usize> {
    bytes.iter().rposition(|&byte| byte <= b' ')
}

#[snippet("reader")]
pub fn is_utf8(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok()
}

/// Moves past the next token, which is empty at the end of input.
#[snippet("reader")]
#[inline]
pub fn next_token(input: &mut Reader) -> Span {
    input.scan()
}

#[snippet("reader")]
impl Reader<'_> {
    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(len);
        for _ in 0..len {
            values.push(T::read(self));
        }
        values
    }
}

/// Implements `Readable` for each of the types, with the same body.
#[snippet("reader")]
macro_rules! readable {
    ($($Type:ty),+ => |$input:ident| $body:expr) => {$(
        impl Readable for $Type {
            #[inline]
            fn read($input: &mut Reader) -> Self {
                $body
            }
        }
    )+};
}

#[snippet("reader")]
readable!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => |input| input.integer());
#[snippet("reader")]
readable!(f32, f64 => |input| {
    let token = input.scan();
    input.chunk.float(token)
});
#[snippet("reader")]
readable!(char => |input| match input.chunk.letter() {
    Some(letter) => letter,
    None => input.parse_next(),
});
#[snippet("reader")]
readable!(String => |input| input.parse_next());
