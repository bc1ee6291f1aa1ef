//! What the runs took, by SIZE, and the growth that this suggests.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use crate::cache::digest;
use crate::judge::Judgement;
use crate::workspace::Call;

/// The last SIZE of each band. Bands are narrow where the time shows.
const BAND_ENDS: [u32; 6] = [20, 50, 70, 80, 90, Call::LARGEST_SIZE];
/// The least and the most work that may be taken for noise.
const NOISE: (Duration, Duration) = (Duration::from_millis(3), Duration::from_millis(20));
/// Growth shows only between inputs whose lengths differ by this factor.
const LEAST_SPREAD: f64 = 2.0;
/// This much of an input tells how many bytes its items take.
const SAMPLE_BYTES: u64 = 64 << 10;
/// A longer row of digits is a string.
const LONGEST_NUMBER: usize = 24;

/// The length of an input.
#[derive(Debug, Clone)]
pub(super) struct Extent {
    pub bytes: u64,
    /// About how many numbers and letters it has. Unlike the bytes, that is the same in every shape.
    pub items: f64,
    /// Differs between inputs that differ in their length or their start.
    pub fingerprint: String,
}

impl Extent {
    pub fn of(input: &Path) -> io::Result<Self> {
        let (file, mut sample) = (File::open(input)?, Vec::new());
        let bytes = file.metadata()?.len();
        file.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let items_in = |word: &[u8]| match word.last() {
            Some(b'0'..=b'9') if word.len() <= LONGEST_NUMBER => 1,
            _ => word.len(),
        };
        let sampled: usize = sample.split(u8::is_ascii_whitespace).map(items_in).sum();
        let items = sampled as f64 * bytes as f64 / sample.len().max(1) as f64;
        let fingerprint = digest::key(&(bytes, sample));
        Ok(Self {
            bytes,
            items,
            fingerprint,
        })
    }
}

#[derive(Debug, Default)]
pub struct Timings {
    /// The time of the quickest run, which goes to starting the program.
    start_up: Option<Duration>,
    /// By their last SIZE. The inputs that have no SIZE come first.
    bands: BTreeMap<Option<u32>, Band>,
}

/// The runs of some neighbouring SIZEs. Shapes differ in both figures, so each is the band's most.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub sizes: Option<(u32, u32)>,
    pub bytes: u64,
    pub time: Duration,
    /// Whether that time is of a run that had to be stopped.
    pub was_stopped: bool,
    /// The slowest run that came to its end, and the items of its input.
    slowest_whole: Option<(Duration, f64)>,
}

impl Timings {
    pub(super) fn add(&mut self, size: Option<u32>, input: &Extent, judgement: &Judgement) {
        let cpu = judgement.usage.cpu;
        self.start_up = Some(self.start_up.map_or(cpu, |it| it.min(cpu)));
        let end = size.and_then(|size| BAND_ENDS.into_iter().find(|&end| size <= end));
        let band = self.bands.entry(end).or_insert(Band {
            sizes: size.zip(size),
            bytes: 0,
            time: Duration::ZERO,
            was_stopped: false,
            slowest_whole: None,
        });
        band.sizes =
            (band.sizes.zip(size)).map(|((first, last), size)| (first.min(size), last.max(size)));
        band.bytes = band.bytes.max(input.bytes);
        if cpu >= band.time {
            (band.time, band.was_stopped) = (cpu, judgement.stopped.is_some());
            if !band.was_stopped && size.is_some() {
                band.slowest_whole = Some((cpu, input.items));
            }
        }
    }

    pub fn bands(&self) -> impl Iterator<Item = Band> {
        self.bands.values().copied()
    }

    /// The power of the input's length that the time seems to follow, if the runs can tell. It is
    /// the slope, on logarithmic scales, of the last bands that stand out from the noise.
    pub fn exponent(&self) -> Option<f64> {
        let runs = Vec::from_iter(self.bands().filter_map(|band| band.slowest_whole));
        let start_up = self.start_up?;
        // The tiny inputs show how much a run's time can swing.
        let noise = (2 * (runs.first()?.0 - start_up)).clamp(NOISE.0, NOISE.1);
        let mut points = runs.iter().rev().map_while(|&(time, items)| {
            let work = Some(time - start_up).filter(|&work| work >= noise)?;
            Some((items.max(1.0).ln(), work.as_secs_f64().ln()))
        });
        let last = points.next()?;
        let apart = points.filter(|point| last.0 - point.0 >= LEAST_SPREAD.ln());
        let first = apart.take(2).last()?;
        Some((last.1 - first.1) / (last.0 - first.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Stop;

    const STOP: Duration = Duration::from_secs(9);

    /// Of a solution that takes `seconds` for an input of so many `items`, after 1 ms to start.
    fn exponent(items: fn(u32) -> f64, seconds: fn(f64) -> f64) -> Option<f64> {
        let mut timings = Timings::default();
        for size in 1..=100 {
            let mut judgement = Judgement::of_run_error(None);
            judgement.usage.cpu = Duration::from_secs_f64(0.001 + seconds(items(size)));
            if judgement.usage.cpu > STOP {
                (judgement.usage.cpu, judgement.stopped) = (STOP, Some(Stop::Time));
            }
            let (bytes, items, fingerprint) = (0, items(size), String::new());
            timings.add(
                Some(size),
                &Extent {
                    bytes,
                    items,
                    fingerprint,
                },
                &judgement,
            );
            if judgement.stopped.is_some() {
                break;
            }
        }
        timings.exponent().map(|it| (it * 10.0).round() / 10.0)
    }

    #[test]
    fn a_number_is_one_item_and_so_is_a_letter() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = format!("3 -1000000000 2.5\n#..#\n{}\n", "7".repeat(30));
        std::fs::write(&file, text).unwrap();
        assert_eq!(Extent::of(file.path()).unwrap().items, 37.0);
    }

    #[test]
    fn the_exponent_is_that_of_the_work() {
        let by_factor = |size| 1e6_f64.powf(f64::from(size) / 100.0);
        let by_steps = |size| f64::from(size) * 1e4;
        for items in [by_factor as fn(u32) -> f64, by_steps] {
            assert_eq!(exponent(items, |n| n * 1e-7), Some(1.0));
            assert_eq!(exponent(items, |n| n * n * 2e-12), Some(2.0));
            assert_eq!(exponent(items, |n| n * n * 2e-11), Some(2.0));
            assert_eq!(exponent(items, |n| n * 1e-9), None);
        }
        assert_eq!(
            exponent(|size| 5.0 + f64::from(size) / 50.0, |n| n / 9.0),
            None
        );
    }
}
