//! Just enough HTTP/1.1 for AWS's clients. A thread per connection, so that idle keep-alive
//! connections never hold up busy ones.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

const MAX_HEAD: u64 = 64 << 10;
const MAX_BODY: usize = 4 << 20;
/// Validators of the largest schemas recurse deeply in a debug build.
const STACK: usize = 64 << 20;

pub struct Request {
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: u16,
    pub content_type: &'static str,
    pub body: String,
}

pub struct Server {
    address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl Server {
    /// Where `answer` gives nothing, the connection is closed without a reply.
    pub fn start(
        port: u16,
        answer: impl Fn(Request) -> Option<Response> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let server = Self { address: listener.local_addr()?, stopped: Arc::default() };
        let stopped = Arc::clone(&server.stopped);
        let answer = Arc::new(answer);
        thread::spawn(move || {
            for stream in
                listener.incoming().take_while(|_| !stopped.load(Ordering::SeqCst)).flatten()
            {
                let answer = Arc::clone(&answer);
                // A connection that fails is closed, which is all that its client needs to know.
                let _ = thread::Builder::new()
                    .stack_size(STACK)
                    .spawn(move || converse(&stream, &*answer));
            }
        });
        Ok(server)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that waits for a connection.
        let _ = TcpStream::connect(self.address);
    }
}

fn converse(
    mut stream: &TcpStream,
    answer: &impl Fn(Request) -> Option<Response>,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let request = read_request(&mut reader)?;
        let connection = request.headers.get("connection");
        let close = connection.is_some_and(|value| value.eq_ignore_ascii_case("close"));
        let Some(Response { status, content_type, body }) = answer(request) else { return Ok(()) };
        let reason = if status == 200 { "OK" } else { "Error" };
        let length = body.len();
        let reply = format!(
            "HTTP/1.1 {status} {reason}\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(reply.as_bytes())?;
        if close {
            return Ok(());
        }
    }
}

fn read_request(reader: &mut impl BufRead) -> io::Result<Request> {
    let mut head = Vec::new();
    let mut limited = reader.by_ref().take(MAX_HEAD);
    while !head.ends_with(b"\r\n\r\n") {
        if limited.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut slots = [httparse::EMPTY_HEADER; 64];
    let mut parsed = httparse::Request::new(&mut slots);
    parsed.parse(&head).map_err(io::Error::other)?;
    let mut headers = BTreeMap::<String, String>::new();
    for httparse::Header { name, value } in parsed.headers {
        headers.insert(name.to_ascii_lowercase(), String::from_utf8_lossy(value).into_owned());
    }
    let length = headers.get("content-length").map_or(Ok(0), |length| length.parse());
    let length = length.map_err(io::Error::other)?;
    if length > MAX_BODY {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    Ok(Request { headers, body })
}
