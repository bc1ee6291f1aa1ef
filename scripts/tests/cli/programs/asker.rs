//! An interactive solution that behaves as the interactor's first line says.

use std::io::{self, Write};
use std::{thread, time::Duration};

fn hear() -> String {
    io::stdin().lines().next().expect("the judge hung up").unwrap()
}

fn main() {
    match hear().as_str() {
        "right" => {
            println!("? 1");
            println!("! {}", hear());
        }
        "wrong-then-wait" => {
            println!("! 0");
            hear();
        }
        "wrong-then-crash" => {
            println!("! 0");
            panic!("after the wrong answer");
        }
        "right-then-crash" => {
            println!("! 42");
            panic!("after the right answer");
        }
        "crash" => panic!("before any answer"),
        "right-then-drain" => {
            println!("! 42");
            io::stdin().lines().count();
        }
        "quit" => {}
        "unflushed" => {
            print!("? 1");
            hear();
        }
        "deaf" => {
            println!("? 300000");
            thread::sleep(Duration::from_secs(600));
        }
        "deaf-but-right" => println!("? 300000\n! 42"),
        _ => loop {
            io::stdout().write_all(b"? 1\n").unwrap();
        },
    }
}
