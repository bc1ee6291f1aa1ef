//! Each way of reading leaves the position right for any other, over many batches and chunks.

use crate::sources::*;
use common::Reader;
use fastrand::Rng;

/// Some text, and a read that must give it back.
type Field = (String, Box<dyn Fn(&mut Reader) -> String>);

fn one<T: common::Readable + ToString>(value: T) -> Field {
    let read = |input: &mut Reader| input.read::<T>().to_string();
    (value.to_string(), Box::new(read))
}

fn many<T: common::Readable + ToString>(values: Vec<T>) -> Field {
    let joined = |values: Vec<T>| Vec::from_iter(values.iter().map(T::to_string)).join(" ");
    let len = values.len();
    (
        joined(values),
        Box::new(move |input| joined(input.vec(len))),
    )
}

fn field(rng: &mut Rng) -> Field {
    let len = 1 + (rng.usize(..400) >> rng.u32(..9));
    match rng.u8(..11) {
        0 => one(any_width(rng) as i64),
        1 => one(any_width(rng) as u64),
        2 => one(any_width(rng)),
        3 => one(rng.alphanumeric()),
        4 => one(rng.char('가'..='힣')),
        5 => one(f64::from(rng.i32(..)) / 100.0),
        6 => many(Vec::from_iter((0..len).map(|_| rng.u8(..=10)))),
        7 => many(Vec::from_iter((0..len).map(|_| rng.alphabetic()))),
        8 => many(Vec::from_iter((0..len).map(|_| any_width(rng) as u64))),
        9 => ("x-1".repeat(len), Box::new(|input| input.word().into())),
        _ => ("1".repeat(len), Box::new(|input| input.parsed())),
    }
}

#[test]
fn tokens_vectors_and_lines_in_any_order() {
    let mut rng = Rng::with_seed(11);
    let (mut text, mut fields) = (String::new(), Vec::new());
    for _ in 0..3000 {
        let (written, read) = field(&mut rng);
        if rng.u8(..9) == 0 {
            text += &format!("7 {written}\r\n");
            fields.push(one(7));
            fields.push((written, Box::new(|input| input.line())));
        } else {
            text += &written;
            text += [" ", " ", "\n", "\r\n", " \n"][rng.usize(..5)];
            fields.push((written, read));
        }
    }
    for size in [5, 700, usize::MAX] {
        let mut input = in_pieces(&text, size);
        for (written, read) in &fields {
            assert_eq!(&read(&mut input), written);
        }
        assert_eq!(input.try_read::<u8>(), None);
    }
}
