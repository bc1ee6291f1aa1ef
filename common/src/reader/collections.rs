//! Reads indices, vectors and grids.
//!
//! These use plain loops: a panic inside a closure would point at the closure,
//! and not at the solution.

use super::*;

#[snippet("_reader")]
impl Reader<'_> {
    /// Reads `rows` rows of `columns` values.
    #[track_caller]
    pub fn grid<T: Readable>(&mut self, rows: usize, columns: usize) -> Vec<Vec<T>> {
        let mut grid = Vec::with_capacity(rows);
        for _ in 0..rows {
            grid.push(self.vec(columns));
        }
        grid
    }

    /// Reads `rows` rows that have no blanks between their cells, such as `#..#`.
    #[track_caller]
    pub fn byte_grid(&mut self, rows: usize) -> Vec<Vec<u8>> {
        let mut grid = Vec::with_capacity(rows);
        for _ in 0..rows {
            grid.push(self.bytes());
        }
        grid
    }

    /// Like [`byte_grid`](Self::byte_grid), with a `char` for each cell.
    #[track_caller]
    pub fn char_grid(&mut self, rows: usize) -> Vec<Vec<char>> {
        let mut grid = Vec::with_capacity(rows);
        for _ in 0..rows {
            grid.push(self.chars());
        }
        grid
    }

    /// Reads an index that counts from one, and returns it counting from zero.
    #[inline]
    #[track_caller]
    pub fn index(&mut self) -> usize {
        match self.read::<usize>() {
            0 => reject("a one-based index", b"0"),
            position => position - 1,
        }
    }

    /// Reads `len` values with [`index`](Self::index).
    #[track_caller]
    pub fn indices(&mut self, len: usize) -> Vec<usize> {
        let mut indices = Vec::with_capacity(len);
        for _ in 0..len {
            indices.push(self.index());
        }
        indices
    }
}
