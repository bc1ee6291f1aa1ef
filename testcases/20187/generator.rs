//! `generator SEED SIZE`: random folds, with k rising from 1 to its maximum, 8.

use itertools::Itertools;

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
    let k = (1 + argument(2) / 3).min(8);
    let mut folds = Vec::new();
    for axis in [['U', 'D'], ['L', 'R']] {
        for _ in 0..k {
            let position = random.between(0, folds.len() as u64) as usize;
            folds.insert(position, axis[random.between(0, 1) as usize]);
        }
    }
    println!("{k}\n{}\n{}", folds.iter().join(" "), random.between(0, 3));
}
