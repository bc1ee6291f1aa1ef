//! Moves numbers towards zero: together where the failure may need them alike, and one by one.

use std::collections::BTreeMap;

use super::shrinker::{OutOfTime, Shrinker};
use super::tape::{Choice, Tape};

/// This many of the simplest values are all tried, since a failure need not grow with a number.
const ALL_TRIED: i128 = 16;
/// A number above this, among a tape's first calls, may be the length of something long.
const LONG: i128 = 64;
/// How many calls are a tape's first.
const HEADER_CALLS: usize = 8;

/// The index of a call, and that of a value in it.
type Place = (usize, usize);

/// Lowers the large numbers at the start of the tape. That drops the end of a long input in a few
/// runs, where removing elements would take many.
pub(super) fn cut_long_rows(shrinker: &mut Shrinker) -> Result<(), OutOfTime> {
    for index in 0..HEADER_CALLS {
        if shrinker.best.0.get(index).and_then(Choice::single) > Some(LONG) {
            lower(shrinker, &[(index, 0)])?;
        }
    }
    Ok(())
}

pub(super) fn lower_numbers(shrinker: &mut Shrinker) -> Result<(), OutOfTime> {
    for group in groups(&shrinker.best, |call, _| call.site) {
        flatten(shrinker, &group)?;
    }
    let equal = groups(&shrinker.best, |call, value| (call.low, call.high, value));
    let alike = groups(&shrinker.best, |call, _| (call.low, call.high));
    let single = groups(&shrinker.best, |_, _| ()).concat();
    let groups = equal.iter().chain(&alike).filter(|group| group.len() > 1);
    for group in groups.map(Vec::as_slice).chain(single.chunks(1)) {
        lower(shrinker, group)?;
    }
    for place in single {
        if distance(&shrinker.best, place).is_some() && value(&shrinker.best, place) < 0 {
            shrinker.attempt(&changed(&shrinker.best, &[place], |_, value| -value))?;
        }
    }
    Ok(())
}

/// The places of the values that are not yet the simplest, by their `key`.
fn groups<Key: Ord>(tape: &Tape, key: impl Fn(&Choice, i128) -> Key) -> Vec<Vec<Place>> {
    let mut groups: BTreeMap<Key, Vec<Place>> = BTreeMap::new();
    for (index, call) in tape.0.iter().enumerate() {
        for (cell, &value) in call.values.iter().enumerate() {
            if value != call.simplest() {
                let group = groups.entry(key(call, value)).or_default();
                group.push((index, cell));
            }
        }
    }
    groups.into_values().collect()
}

/// Makes all of `places` the simplest at once, or else each half of them, and so on.
fn flatten(shrinker: &mut Shrinker, places: &[Place]) -> Result<(), OutOfTime> {
    if places.len() < 2
        || shrinker.attempt(&changed(&shrinker.best, places, |call, _| call.simplest()))?
    {
        return Ok(());
    }
    let (first, second) = places.split_at(places.len() / 2);
    flatten(shrinker, first)?;
    flatten(shrinker, second)
}

/// Lowers the values at `places`, all by the same amount.
fn lower(shrinker: &mut Shrinker, places: &[Place]) -> Result<(), OutOfTime> {
    let base = shrinker.best.clone();
    let distances = places.iter().map(|&place| distance(&base, place));
    let Some(Some(far)) = distances.min() else {
        return Ok(());
    };
    // Whether it still fails when the nearest of them is `left` away from the simplest.
    let mut fails_at = |left: i128| {
        let nearer =
            |call: &Choice, value: i128| value - (value - call.simplest()).signum() * (far - left);
        shrinker.attempt(&changed(&base, places, nearer))
    };
    for left in 0..far.min(ALL_TRIED) {
        if fails_at(left)? {
            return Ok(());
        }
    }
    let mut passing = ALL_TRIED - 1;
    for mut failing in [far / 2, far - 1, far - 2] {
        if failing <= passing || !fails_at(failing)? {
            continue;
        }
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            match fails_at(middle)? {
                true => failing = middle,
                false => passing = middle,
            }
        }
        break;
    }
    Ok(())
}

fn value(tape: &Tape, (index, cell): Place) -> i128 {
    tape.0[index].values[cell]
}

/// How far the value at `place` is from the simplest, if the tape still has that place.
fn distance(tape: &Tape, (index, cell): Place) -> Option<i128> {
    let call = tape.0.get(index)?;
    Some((call.values.get(cell)? - call.simplest()).abs())
}

/// `tape`, with `change` made to those of `places` that it still has.
fn changed(tape: &Tape, places: &[Place], change: impl Fn(&Choice, i128) -> i128) -> Tape {
    let mut changed = tape.clone();
    for &(index, cell) in places.iter().filter(|&&it| distance(tape, it).is_some()) {
        changed.0[index].values[cell] = change(&tape.0[index], value(tape, (index, cell)));
    }
    changed
}
