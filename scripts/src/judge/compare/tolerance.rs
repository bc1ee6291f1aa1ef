//! Whether two numbers are within a tolerance, decided on their decimal digits.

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
    let (distance, bound) = ((wanted - found).abs(), tolerance * wanted.abs().max(1.0));
    let rounding = 4.0 * f64::EPSILON * (wanted.abs() + found.abs() + bound) + f64::MIN_POSITIVE;
    if (distance - bound).abs() > rounding {
        return distance < bound;
    }
    exactly(expected, printed, tolerance).unwrap_or(false)
}

fn exactly(expected: &str, printed: &str, tolerance: f64) -> Option<bool> {
    let (wanted, found) = (Decimal::parse(expected)?, Decimal::parse(printed)?);
    // The shortest decimal that gives this float is the one that the user wrote.
    let tolerance = Decimal::parse(&format!("{tolerance:e}"))?;
    let digits = tolerance.digits.iter();
    let factor = digits.fold(0, |value, &digit| value * 10 + i128::from(digit));
    let relative = Decimal {
        factor,
        digits: wanted.digits.clone(),
        exponent: wanted.exponent + tolerance.exponent,
    };
    Some([&tolerance, &relative].into_iter().any(|bound| {
        let covers = |sign| is_not_negative([(1, bound), (sign, &wanted), (-sign, &found)]);
        covers(1) && covers(-1)
    }))
}

/// `factor` × `digits` × 10^`exponent`.
struct Decimal {
    factor: i128,
    digits: Vec<u8>,
    exponent: i32,
}

impl Decimal {
    /// Reads a `text` that is known to parse as a float.
    fn parse(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i32 = exponent.parse().ok()?;
        let unsigned = number.trim_start_matches(['+', '-']);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = whole.chars().chain(fraction.chars());
        (exponent.unsigned_abs() <= LARGEST_EXPONENT).then_some(Self {
            factor: if number.starts_with('-') { -1 } else { 1 },
            digits: digits
                .map(|digit| Some(digit.to_digit(10)? as u8))
                .collect::<Option<_>>()?,
            exponent: exponent.checked_sub(fraction.len() as i32)?,
        })
    }
}

/// Adds up the terms, each times its sign, in columns. The last carry has the sign of the sum.
fn is_not_negative(terms: [(i128, &Decimal); 3]) -> bool {
    let lowest = terms
        .iter()
        .map(|(_, term)| term.exponent)
        .min()
        .unwrap_or(0);
    let mut columns = Vec::new();
    for (sign, term) in terms {
        let start = (term.exponent - lowest) as usize;
        columns.resize(columns.len().max(start + term.digits.len()), 0);
        for (column, &digit) in columns[start..].iter_mut().zip(term.digits.iter().rev()) {
            *column += sign * term.factor * i128::from(digit);
        }
    }
    let carry = |carry: i128, column: i128| (carry + column).div_euclid(10);
    columns.into_iter().fold(0, carry) >= 0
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
