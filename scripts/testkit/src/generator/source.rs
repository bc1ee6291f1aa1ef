//! Where every choice comes from: the seed, in a shape for each place in the source, or a tape.

use std::panic::Location;

use super::bounds::Bounds;
use super::pattern::{Pattern, Row};
use super::random::Random;
use super::tape::{Request, Tape};

/// The SIZE of the problem's largest inputs.
pub(super) const LARGEST_SIZE: u32 = 100;
/// This many seeds in a row, from a multiple of it, give a site every shape. `baek stress` knows.
pub(super) const ROUND: usize = 12;

const PATTERNS: [Pattern; ROUND] = [
    Pattern::Uniform,
    Pattern::Highest,
    Pattern::Sorted,
    Pattern::Reversed,
    Pattern::Equal,
    Pattern::Lowest,
    Pattern::Extremes,
    Pattern::Few,
    Pattern::Small,
    Pattern::Magnitudes,
    Pattern::Zigzag,
    Pattern::Sparse,
];

/// Half of the smaller inputs have only these, since many bugs need variety everywhere at once.
const MIXED_PATTERNS: [Pattern; 6] = [
    Pattern::Uniform,
    Pattern::Uniform,
    Pattern::Small,
    Pattern::Small,
    Pattern::Few,
    Pattern::Magnitudes,
];

/// A count above this is not taken for the length of anything.
const LONGEST_ROW: i128 = 1 << 21;

/// One place in the generator's source. Its calls share a shape, so that values which are drawn
/// one by one in a loop are sorted or equal too.
#[derive(Debug)]
struct Site {
    id: u64,
    /// Which of a [`ROUND`] of shapes it has. The first is the uniform one.
    shape: usize,
    pattern: Pattern,
    salt: u64,
    calls: usize,
    /// How many values it has given since a line was printed, and that line's number.
    unprinted: (usize, u64),
    /// Whether it seems to be called until some value comes, which a shape may never give.
    is_stuck: bool,
}

/// All that one call needs in order to make its values up.
#[derive(Debug)]
pub(super) struct Draw<'a> {
    pub random: &'a mut Random,
    pub shape: usize,
    pub pattern: Pattern,
    /// Whether its site seems to be called until some value comes.
    pub is_stuck: bool,
    row: Row,
    /// How many calls its site has had before.
    pub earlier_calls: usize,
}

impl Draw<'_> {
    /// `len` values in the site's pattern.
    pub fn values(&mut self, len: usize) -> Vec<i128> {
        let row = Row { len, ..self.row };
        (0..len)
            .map(|index| self.pattern.value(self.random, row, index))
            .collect()
    }

    /// One value, which continues the pattern of the site's earlier calls.
    pub fn value(&mut self) -> i128 {
        self.pattern
            .value(self.random, self.row, self.earlier_calls)
    }

    pub fn bounds(&self) -> Bounds {
        self.row.bounds
    }
}

#[derive(Debug)]
pub(super) struct Source {
    seed: u64,
    pub size: u32,
    /// Which place that draws a count is the first to give a large one, from 1.
    pub turn: usize,
    /// Those places, in the order of their first calls.
    count_places: Vec<&'static Location<'static>>,
    random: Random,
    is_mixed: bool,
    sites: Vec<Site>,
    /// The largest count so far, which is our guess at how often a loop runs.
    longest: usize,
    pub printed_lines: u64,
    pub tape: Tape,
}

impl Source {
    pub fn new(seed: u64, size: u32, tape: Tape) -> Self {
        let mut random = Random(Random(seed).bits() ^ u64::from(size));
        Self {
            is_mixed: size < LARGEST_SIZE && random.one_in(2),
            seed,
            size,
            turn: 1,
            count_places: Vec::new(),
            random,
            sites: Vec::new(),
            longest: 1,
            printed_lines: 0,
            tape,
        }
    }

    /// Whether the count at `place` stays small, so that a later one can be large.
    pub fn is_held_back(&mut self, place: &'static Location<'static>) -> bool {
        if !self.count_places.contains(&place) {
            self.count_places.push(place);
        }
        let mut earlier = self.count_places.iter().take(self.turn.saturating_sub(1));
        earlier.any(|known| *known == place)
    }

    pub fn note_count(&mut self, count: i128) {
        if (0..=LONGEST_ROW).contains(&count) {
            self.longest = self.longest.max(count as usize);
        }
    }

    /// The values of one call. `make` makes them up, and `repair` turns any others, from a tape, into
    /// valid ones. It must leave valid ones as they are.
    #[track_caller]
    pub fn draw(
        &mut self,
        request: Request,
        make: impl FnOnce(&mut Draw) -> Vec<i128>,
        repair: impl FnOnce(Vec<i128>) -> Vec<i128>,
    ) -> Vec<i128> {
        let index = self.site_at(Location::caller());
        let site = &mut self.sites[index];
        site.note_call(request.len(), self.printed_lines, self.longest);
        let values = match self.tape.play(site.id, request) {
            Some(values) => repair(values),
            None if self.tape.to_play.is_some() && !site.is_stuck => {
                repair(vec![request.bounds.simplest(); request.len()])
            }
            None => make(&mut Draw {
                random: &mut self.random,
                shape: site.shape,
                pattern: site.pattern,
                is_stuck: site.is_stuck,
                earlier_calls: site.calls - 1,
                row: Row {
                    bounds: request.bounds,
                    len: self.longest,
                    salt: site.salt,
                    size: self.size,
                },
            }),
        };
        self.tape.record(site.id, request, &values);
        values
    }

    fn site_at(&mut self, place: &Location) -> usize {
        let id = u64::from(place.line()) << 32 | u64::from(place.column());
        if let Some(known) = self.sites.iter().position(|site| site.id == id) {
            return known;
        }
        // In every other round all sites are in step: the longest path has the heaviest edges.
        let (round, step) = (self.seed / ROUND as u64, self.seed % ROUND as u64);
        let lead = match round % 2 {
            0 => 0,
            _ => Random(round ^ (self.sites.len() as u64) << 48).below(ROUND),
        };
        let shape = (step as usize + lead) % ROUND;
        let (shape, pattern) = match self.is_mixed {
            true => (0, MIXED_PATTERNS[self.random.below(MIXED_PATTERNS.len())]),
            false => (shape, PATTERNS[shape]),
        };
        self.sites.push(Site {
            id,
            shape,
            pattern,
            salt: self.random.bits(),
            calls: 0,
            unprinted: (0, 0),
            is_stuck: false,
        });
        self.sites.len() - 1
    }
}

impl Site {
    fn note_call(&mut self, values: usize, printed_lines: u64, longest: usize) {
        let (earlier, line) = self.unprinted;
        let earlier = if line == printed_lines { earlier } else { 0 };
        // More than a line of pairs would take.
        if earlier > 2 * longest + 8 {
            (self.is_stuck, self.shape, self.pattern) = (true, 0, Pattern::Uniform);
        }
        self.unprinted = (earlier + values.max(1), printed_lines);
        self.calls += 1;
    }
}
