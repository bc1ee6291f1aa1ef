//! Formats floats with a fixed number of decimals, by integer arithmetic.

use super::*;

#[snippet("writer_fast")]
impl Fixed {
    /// The magnitude in units of the last decimal, rounded half to even, if
    /// that can be found exactly in 128 bits and fits in 64.
    fn units(self) -> Option<u64> {
        let Fixed(value, decimals) = self;
        // The magnitude is `mantissa / 2^shift`.
        let mantissa = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
        let shift = 1075 - (value.to_bits() >> 52 & 0x7ff) as i32;
        // Before Rust 1.67, `format!` rounds 0.5 up.
        if shift < 1 || decimals > 19 || (decimals == 0 && value.abs() == 0.5) {
            return None;
        }
        // The product is below 2^117, so any longer shift rounds to zero too.
        let shift = shift.min(120);
        let product = u128::from(mantissa) * 10u128.pow(decimals as u32);
        let odd = product >> shift & 1;
        u64::try_from((product + (1 << (shift - 1)) - 1 + odd) >> shift).ok()
    }
}

#[snippet("writer_fast")]
impl Writable for Fixed {
    fn print(&self, out: &mut Writer) {
        let Fixed(value, decimals) = *self;
        let units = match self.units() {
            Some(units) => units,
            None => return write!(out, "{value:.decimals$}"),
        };
        let one = 10u64.pow(decimals as u32);
        if value.is_sign_negative() {
            out.put('-');
        }
        out.put(units / one);
        if decimals > 0 {
            out.put('.');
            let fraction = units % one;
            let mut place = one / 10;
            while place > fraction.max(1) {
                out.put('0');
                place /= 10;
            }
            out.put(fraction);
        }
    }
}
