//! Makes any source as well-behaved as the scanner takes standard input to be.

use cargo_snippet::snippet;

/// A source that is never interrupted, never splits a byte order mark, and is left alone once it
/// has ended.
#[snippet("_reader")]
pub(crate) struct Steady<R>(pub Option<R>);

#[snippet("_reader")]
impl<R: std::io::Read> std::io::Read for Steady<R> {
    fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
        let mut len = 0;
        while let (Some(source), [] | [0xef] | [0xef, 0xbb]) = (&mut self.0, &room[..len]) {
            match source.read(&mut room[len..]) {
                Ok(0) => self.0 = None,
                Ok(count) => len += count,
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(len)
    }
}
