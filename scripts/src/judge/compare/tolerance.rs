//! Whether two numbers are within a tolerance, decided on their decimal digits.

use bigdecimal::BigDecimal;

/// The largest exponent that a number may be written with. It bounds the work for one number.
const LARGEST_EXPONENT: u32 = 9999;

/// Whether both texts are numbers that differ by at most `tolerance`, absolutely or relative to
/// the `expected` one.
pub fn is_within(expected: &[u8], printed: &[u8], tolerance: f64) -> bool {
    let (Ok(expected), Ok(printed)) = (str::from_utf8(expected), str::from_utf8(printed)) else {
        return false;
    };
    let (Ok(wanted), Ok(found)) = (expected.parse::<f64>(), printed.parse::<f64>()) else {
        return false;
    };
    // Floats settle all but the close calls. With an infinity or a NaN, they settle nothing.
    let distance = (wanted - found).abs();
    let bound = tolerance * wanted.abs().max(1.0);
    let rounding = 4.0 * f64::EPSILON * (wanted.abs() + found.abs() + bound) + f64::MIN_POSITIVE;
    if (distance - bound).abs() > rounding {
        return distance < bound;
    }
    exactly(expected, printed, tolerance).unwrap_or(false)
}

fn exactly(expected: &str, printed: &str, tolerance: f64) -> Option<bool> {
    let wanted = decimal(expected)?;
    let distance = (&wanted - decimal(printed)?).abs();
    // The shortest decimal that gives this float is the one that the user wrote.
    let tolerance = decimal(&format!("{tolerance:e}"))?;
    Some(distance <= tolerance || distance <= tolerance * wanted.abs())
}

fn decimal(text: &str) -> Option<BigDecimal> {
    let (_, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let is_modest = exponent.parse::<i32>().ok()?.unsigned_abs() <= LARGEST_EXPONENT;
    text.parse().ok().filter(|_| is_modest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_digit_is_lost() {
        let (huge, next) = ("9".repeat(400), format!("1{}", "0".repeat(400)));
        for (expected, printed, tolerance, wanted) in [
            ("1000000000000000000", "1000000000000000500", 0.0, false),
            ("1000000000000000000", "1000000000000000001", 1e-18, true),
            ("1000000000000000000", "1000000000000000002", 1e-18, false),
            ("0.1", "0.10000000000000000001", 0.0, false),
            ("0.5", "0.501", 1e-3, true),
            ("0.5", "0.50100000000000000001", 1e-3, false),
            ("0", "1e-400", 0.0, false),
            ("0", "1e-99999", 1e-9, true),
            ("-0", "+.0E5", 0.0, true),
            ("1500", "1.5e3", 0.0, true),
            (&huge, &next, 1e-9, true),
            (&huge, &next, 0.0, false),
            ("1e2147483647", "1e-2147483648", 1.0, false),
            ("inf", "infinity", 1e9, false),
            ("1", "nan", 1e9, false),
        ] {
            let found = is_within(expected.as_bytes(), printed.as_bytes(), tolerance);
            assert_eq!(found, wanted, "{expected} {printed} {tolerance}");
        }
    }

    #[test]
    fn agrees_with_whole_numbers_at_the_very_bound() {
        const ONE: i128 = 10i128.pow(12);
        let mut random = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..20_000 {
            let (times, places) = (random.i128(0..100), random.u32(0..12));
            let size = 10i128.pow(random.u32(0..24));
            let wanted = random.i128(-size..=size);
            let bound = times * wanted.abs().max(ONE) / 10i128.pow(places);
            let found = wanted + (bound + random.i128(-1..=1)) * [-1, 1][random.usize(..2)];
            let expected = format!("{wanted}e-12");
            let (sign, size) = (if found < 0 { "-" } else { "" }, found.abs());
            let printed = format!("{sign}{}.{:012}", size / ONE, size % ONE);
            let tolerance = format!("{times}e-{places}").parse().unwrap();
            let verdict = is_within(expected.as_bytes(), printed.as_bytes(), tolerance);
            let is_right = (wanted - found).abs() <= bound;
            assert_eq!(verdict, is_right, "{expected} {printed} {tolerance}");
            accepted += usize::from(verdict);
        }
        assert!((10_000..15_000).contains(&accepted), "{accepted}");
    }
}
