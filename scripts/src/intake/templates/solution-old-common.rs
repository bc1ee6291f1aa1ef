//! {{id}} {{title}}
//! <{{url}}>

use common::{Reader, Writer};

fn main() {
    let mut input = Reader::stdin();
    let mut out = Writer::stdout();
    let n: i64 = input.read();
    out.line(n);
}
