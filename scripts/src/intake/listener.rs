//! A small HTTP server on loopback that takes problems from Competitive Companion.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::{Task, companion};
use crate::files::text::one_line;
use crate::files::{self, TEXT_LIMIT_BYTES};
use crate::run::parallel::lock;

const HEADER_LIMIT_BYTES: u64 = 16 << 10;
/// How long a client has to send its whole request.
const PATIENCE: Duration = Duration::from_secs(10);

const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// Why a request was turned down: the HTTP status, and the cause.
struct Refusal(&'static str, anyhow::Error);

/// Binds `port` on loopback; 0 picks a free one.
pub fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => {
                "it is already in use, perhaps by another `baek listen` or an editor's plug-in"
            }
            _ => &error.to_string(),
        };
        anyhow!(
            "cannot listen on port {port}: {cause}; free it, or pass --port with another that \
             the extension sends to: 1327, 4244, 6174, 10042, 10043, 10045 or 27121"
        )
    })
}

/// Hands each problem to `take`, one at a time, and every failure to `complain`. Never ends.
pub fn serve(socket: &TcpListener, take: fn(Task) -> Result<()>, complain: fn(&anyhow::Error)) {
    static TAKING: Mutex<()> = Mutex::new(());
    let answer = move |stream: TcpStream| {
        let deadline = Instant::now() + PATIENCE;
        let mut client = Client { stream, deadline };
        let outcome = client.receive().and_then(|task| {
            let _alone = lock(&TAKING);
            let taken = task.map_or(Ok(()), take);
            taken.map_err(|cause| Refusal("500 Internal Server Error", cause))
        });
        match outcome {
            Ok(()) => client.reply("200 OK", ""),
            Err(Refusal(status, cause)) => {
                complain(&cause);
                client.reply(status, &format!("{cause:#}\n"));
            }
        }
    };
    for stream in socket.incoming() {
        // Each client has a thread, so that idle ones hold up no other.
        let heard = stream.and_then(|stream| thread::Builder::new().spawn(move || answer(stream)));
        if heard.is_err() {
            // Out of files or threads, until some client's time is up.
            thread::sleep(Duration::from_millis(100));
        }
    }
}

/// One connection, which stops giving bytes once its time is up.
struct Client {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Client {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        // A timeout of zero is an error, which is what is wanted.
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Client {
    /// Reads the request. `None` is a connection that a browser opened in advance and never used.
    fn receive(&mut self) -> Result<Option<Task>, Refusal> {
        let mut reader = BufReader::new(self);
        let head = read_head(&mut reader);
        if head.is_empty() {
            return Ok(None);
        }
        let length = admit(&head, &mut reader.get_mut().stream)?;
        let mut body = Vec::new();
        if reader.take(length).read_to_end(&mut body).is_err() || (body.len() as u64) < length {
            return Err(refuse("400 Bad Request", "that was cut off; send it again"));
        }
        let task = files::decode(&body).and_then(|json| companion::parse(&json));
        task.map(Some)
            .map_err(|cause| Refusal("400 Bad Request", cause.context("refused a problem")))
    }

    fn reply(mut self, status: &str, text: &str) {
        let length = text.len();
        let response = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {length}\r\nConnection: close\r\n\r\n{text}"
        );
        let _ = self.stream.write_all(response.as_bytes());
        // Closing with bytes unread would reset the connection before the client has the answer.
        let _ = self.stream.shutdown(Shutdown::Write);
        let _ = io::copy(&mut self, &mut io::sink());
    }
}

/// The request's lines up to the blank one, or as much of them as came within the limits.
fn read_head(reader: &mut impl BufRead) -> Vec<u8> {
    let mut reader = reader.take(HEADER_LIMIT_BYTES);
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
        if !matches!(reader.read_until(b'\n', &mut head), Ok(1..)) {
            break;
        }
    }
    head
}

/// The length of a request's body, if that is worth reading. A `client` that waits for leave to
/// send the body is given it.
fn admit(head: &[u8], client: &mut TcpStream) -> Result<u64, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|status| status.is_complete()) {
        let cause = "that is not HTTP, or whose header is cut off or over 16 KiB";
        return Err(refuse("400 Bad Request", cause));
    }
    let header = |name: &str| {
        let mut headers = request.headers.iter();
        let found = headers.find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(one_line(&String::from_utf8_lossy(found.value)))
    };

    // Any page that the user visits can post to this port, but the browser always names it.
    if let Some(origin) = header("Origin")
        && !EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it))
    {
        let cause =
            format!("from a web page ({origin}); only browser extensions may send problems");
        return Err(refuse("403 Forbidden", &cause));
    }
    if request.method != Some("POST") {
        let cause = "that is no POST; press Competitive Companion's button on a problem's page";
        return Err(refuse("405 Method Not Allowed", cause));
    }
    let Some(length) = header("Content-Length").and_then(|it| it.parse::<u64>().ok()) else {
        let cause = "with no Content-Length; add that header";
        return Err(refuse("411 Length Required", cause));
    };
    if length > TEXT_LIMIT_BYTES {
        let limit = TEXT_LIMIT_BYTES >> 20;
        let cause = format!("of {length} bytes; the limit is {limit} MiB");
        return Err(refuse("413 Content Too Large", &cause));
    }
    if header("Expect").is_some() {
        let _ = client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
    }
    Ok(length)
}

fn refuse(status: &'static str, cause: &str) -> Refusal {
    Refusal(status, anyhow!("refused a request {cause}"))
}
