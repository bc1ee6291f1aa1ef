//! 30193 마술 도구 (Magic cards): <https://acmicpc.net/problem/30193>
//!
//! K cards tell at most 2^K numbers apart, so K = ⌈log2 N⌉. Give each number a
//! K-bit code and write it on the cards of its set bits. Two numbers with
//! complementary codes add exactly one number to every card, which keeps the
//! cards equally full. When N is odd, the spare number goes on no card.
//!
//! Time O(N log N), the size of the output. Memory O(1).

use common::{Reader, Writer};

/// The fewest cards that tell `n` numbers apart.
fn card_count(n: u32) -> u32 {
    n.next_power_of_two().trailing_zeros()
}

/// The numbers on card `index`: one of each pair (2p, 2p + 1).
fn card(n: u32, index: u32) -> impl Iterator<Item = u32> {
    // Code 0 belongs to the spare number, if there is one.
    let first_code = n % 2;
    (0..n / 2).map(move |pair| 2 * pair + ((first_code + pair) >> index & 1))
}

fn main() {
    let n: u32 = Reader::stdin().read();
    let mut out = Writer::stdout();
    let cards = card_count(n);
    out.line(cards);
    out.line(n / 2);
    for index in 0..cards {
        out.words(card(n, index));
    }
}
