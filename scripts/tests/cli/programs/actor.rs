//! A solution that behaves as the first word of its input says, so one build serves many tests.

#![allow(warnings)]

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

fn depth(left: u64) -> u64 {
    let frame = black_box([left; 16]);
    if left == 0 { 0 } else { depth(left - 1) + black_box(&frame)[0].min(1) }
}

/// Starts a copy of itself that sleeps, and writes both processes' ids to `path`.
fn leave_child(path: &str, escape: bool) {
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("child");
    if escape {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
    }
    let child = command.spawn().unwrap();
    fs::write(path, format!("{} {}\n", process::id(), child.id())).unwrap();
}

#[cfg(unix)]
extern "C" {
    fn close(descriptor: i32) -> i32;
    fn raise(signal: i32) -> i32;
}

fn main() {
    if env::args().len() > 1 {
        return thread::sleep(Duration::from_secs(120));
    }
    let mut line = String::new();
    io::stdin().read_line(&mut line).unwrap();
    let (verb, rest) = line.trim_end().split_once(' ').unwrap_or((line.trim_end(), ""));
    let number = || rest.parse::<usize>().unwrap();
    match verb {
        "say" => println!("{}", rest.replace("\\n", "\n").replace("\\r", "\r")),
        "copy" => drop(io::copy(&mut io::stdin().lock(), &mut io::stdout().lock())),
        "show" => println!("{:?}", io::stdin().bytes().flatten().collect::<Vec<u8>>()),
        "loop" => loop {},
        "sleep" => thread::sleep(Duration::from_millis(number() as u64)),
        "touch" => drop(black_box(vec![1u8; number() << 20])),
        "hold" => {
            let _memory = black_box(vec![1u8; number() << 20]);
            thread::sleep(Duration::from_millis(500));
        }
        "reserve" => drop(black_box(vec![0u8; number() << 20])),
        "eat" => loop {
            black_box(vec![1u8; 1 << 20].leak());
        },
        "flood" => loop {
            io::stdout().write_all(&[b'y'; 1 << 16]).unwrap();
        },
        "grumble" => (0..number()).for_each(|_| eprintln!("{}", "z".repeat(1 << 16))),
        "recurse" => drop(black_box(depth(number() as u64))),
        "thread" => drop(thread::spawn(|| process::exit(0)).join()),
        "thread-stack" => {
            let builder = thread::Builder::new().stack_size(number() << 20);
            builder.spawn(|| black_box(depth(1000))).unwrap().join().unwrap();
        }
        "panic" => panic!("out of ideas"),
        "exit" => process::exit(number() as i32),
        "segfault" => unsafe { black_box(8 as *mut u8).write_volatile(1) },
        #[cfg(target_arch = "x86_64")]
        "trap" => unsafe { std::arch::asm!("int3") },
        #[cfg(unix)]
        "raise" => drop(unsafe { raise(number() as i32) }),
        "deep-thread" => drop(thread::spawn(|| depth(200_000)).join()),
        "scribble" => drop(fs::write("/dev/stdin", "scribbled")),
        "binary" => {
            io::stdout().write_all(b"\xff\x1b[2J\n").unwrap();
            io::stderr().write_all(b"\x1b]0;title\x07\n").unwrap();
        }
        #[cfg(target_os = "linux")]
        "peak" => {
            let path = format!("/proc/{}/status", std::os::unix::process::parent_id());
            let status = fs::read_to_string(path).unwrap().replace('\t', " ");
            println!("{}", status.lines().find(|line| line.starts_with("VmHWM")).unwrap());
        }
        "child" => leave_child(rest, false),
        "escape" => leave_child(rest, true),
        "linger" | "stay" => {
            leave_child(rest, verb == "linger");
            loop {}
        }
        #[cfg(unix)]
        "close" => {
            (0..3).for_each(|descriptor| drop(unsafe { close(descriptor) }));
            thread::sleep(Duration::from_secs(120));
        }
        _ => panic!("no verb {verb:?}"),
    }
}
