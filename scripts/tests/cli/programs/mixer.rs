//! Obeys its argument: pairs of a way to read and a way to print, and then a way to end.
//! The lines that end in `// std` are left out in one variant, since they change the bundle.

use common::{input, is_stdin_empty, marker::Line, read_value, Readable, Reader, Writer};

struct Whole(String);

impl Readable for Whole {
    fn read(input: &mut Reader) -> Self {
        Whole(input.line())
    }
}

fn read(way: u8, reader: &mut Reader) -> String {
    match way {
        b'i' => {
            input! { token: String }
            token
        }
        b'r' => reader.read(),
        b'w' => reader.word().to_owned(),
        b'n' => Reader::stdin().read::<i64>().to_string(),
        b'v' => reader.vec::<i64>(1)[0].to_string(),
        b't' => std::thread::spawn(|| read_value!(String)).join().unwrap(),
        b'l' => read_value!(Line),
        b'y' => reader.try_read::<Whole>().unwrap().0,
        b'e' => is_stdin_empty().to_string(),
        b's' => std::io::stdin().lines().next().unwrap().unwrap(), // std
        b'2' => {
            let sum = || (0..100_000).map(|_| read_value!(u64)).sum::<u64>();
            let other = std::thread::spawn(sum);
            (sum() + other.join().unwrap()).to_string()
        }
        _ => unreachable!(),
    }
}

fn print(way: u8, text: String, writers: &mut [Writer; 2]) {
    match way {
        b'A' => writers[0].line(text),
        b'B' => writeln!(writers[1], "{text}"),
        b'N' => Writer::stdout().words([text]),
        b'T' => std::thread::spawn(|| Writer::stdout().line(text)).join().unwrap(),
        b'F' => common::buffered::println!("{text}"),
        b'G' => common::buffered::print!("{text}\n"),
        b'P' => println!("{text}"),
        b'Q' => {
            print!("{text}");
            writers[0].line("")
        }
        b'S' => std::io::Write::write_all(&mut std::io::stdout(), (text + "\n").as_bytes()).unwrap(), // std
        _ => unreachable!(),
    }
}

fn main() {
    let plan = std::env::args().nth(1).unwrap();
    let mut reader = Reader::stdin();
    let mut writers = [Writer::stdout(), Writer::stdout()];
    for step in plan.as_bytes().chunks(2) {
        match *step {
            [from, to] => print(to, read(from, &mut reader), &mut writers),
            [b'!'] => std::process::exit(0),
            _ => std::thread::spawn(|| std::process::exit(0)).join().unwrap(),
        }
    }
}
