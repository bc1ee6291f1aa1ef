//! Lists the codes one pair at a time, then collects each card from the list.
//! Its cards differ from the solution's: only the checker can compare them.

use common::{Reader, Writer};

fn main() {
    let n: usize = Reader::stdin().read();
    let mut out = Writer::stdout();
    let cards = (1..).find(|&cards| 1 << cards >= n).unwrap();
    let every_card: usize = (1 << cards) - 1;

    let mut codes = vec![0; n % 2];
    for code in (n % 2..).take(n / 2) {
        codes.extend([code, every_card - code]);
    }

    out.line(cards);
    out.line(n / 2);
    for card in 0..cards {
        out.words((0..n).filter(|&number| codes[number] >> card & 1 == 1));
    }
}
