//! `generator SEED SIZE`: N up to 10 × SIZE², and the full 100,000 at SIZE 100.

/// SplitMix64, so that a seed gives the same input everywhere.
struct Random(u64);

impl Random {
    fn between(&mut self, low: u64, high: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (z ^ (z >> 31)) % (high - low + 1)
    }
}

fn argument(position: usize) -> u64 {
    let text = std::env::args().nth(position);
    text.and_then(|text| text.parse().ok())
        .expect("usage: generator SEED SIZE")
}

fn main() {
    let mut random = Random(argument(1));
    let size = argument(2).clamp(1, 100);
    let limit = 10 * size * size;
    let anywhere = random.between(2, limit);
    // The number of cards changes just after a power of two.
    let near_power = anywhere.next_power_of_two() + random.between(0, 2) - 1;
    let n = [anywhere, near_power.clamp(2, limit)][random.between(0, 1) as usize];
    println!("{}", if size == 100 { limit } else { n });
}
