//! `generator SEED SIZE`: one small query up to SIZE 10, and at SIZE 100 the
//! full 2,000 queries up to 10^9.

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
    let queries = (size.saturating_sub(10).pow(2) * 2000 / 8100).max(1);
    let limit = if size <= 10 {
        16 * size
    } else {
        10 * size.pow(4)
    };

    println!("{queries}");
    for _ in 0..queries {
        // Mistakes gather at the ends of blocks, which uniform points would miss.
        let anywhere = random.between(1, limit);
        let block_end = anywhere.next_power_of_two();
        let near_block_end = (block_end + 4).saturating_sub(random.between(0, 40).min(block_end));
        let high = [anywhere, near_block_end.min(limit)][random.between(0, 1) as usize];
        // Short ranges are as likely as long ones.
        let width =
            random.between(0, high - 1) >> random.between(0, 63 - u64::from(high.leading_zeros()));
        println!("{} {high}", high - width);
    }
}
