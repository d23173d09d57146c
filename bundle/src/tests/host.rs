//! A static host on loopback that misbehaves as it is told. No HTTP library would.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use super::world::World;

#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The request line and headers, in lower case.
    pub(crate) text: String,
    pub(crate) file: String,
    pub(crate) range: Option<Range<usize>>,
    /// The bytes of the body that were sent in answer.
    pub(crate) sent: usize,
}

impl Request {
    pub(crate) fn is_data(&self) -> bool {
        self.file.ends_with(".data")
    }
}

/// What the host will send. It starts as the right answer, and a fault may then change it.
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<String>,
    pub(crate) body: Vec<u8>,
    /// All of the file that was asked for.
    pub(crate) file: Vec<u8>,
    pub(crate) ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Whole,
    /// Hangs up after this much of the body.
    Drop(usize),
    /// Falls silent after this much of the body.
    Stall(usize),
    /// Takes one and a half seconds over the body.
    Slow,
    /// Sends nothing at all.
    Mute,
    /// Tells no length, and goes on after the body for as long as the client listens.
    Endless,
}

impl Reply {
    pub(crate) fn set(&mut self, status: u16, headers: &[&str], body: &[u8]) {
        self.headers = headers.iter().map(|&header| header.into()).collect();
        self.status = status;
        self.body = body.into();
    }

    pub(crate) fn whole(&mut self) {
        self.set(200, &[], &self.file.clone());
    }

    pub(crate) fn part(&mut self, Range { start, end }: Range<usize>) {
        let size = self.file.len();
        let end = end.min(size);
        let header = format!("Content-Range: bytes {start}-{}/{size}", end - 1);
        self.set(206, &[&header], &[]);
        self.body = self.file[start..end].into();
    }

    /// The part of the body that is sent.
    fn sent_body(&self) -> &[u8] {
        let len = match self.ending {
            Ending::Drop(len) | Ending::Stall(len) => len.min(self.body.len()),
            Ending::Mute => 0,
            Ending::Whole | Ending::Slow | Ending::Endless => self.body.len(),
        };
        &self.body[..len]
    }

    /// The status line and the headers, with the blank line after them.
    fn preamble(&self) -> String {
        let mut text = format!("HTTP/1.1 {} X\r\n", self.status);
        for header in &self.headers {
            text += &format!("{header}\r\n");
        }
        if self.ending != Ending::Endless {
            text += &format!("Content-Length: {}\r\n", self.body.len());
        }
        // A short body arrives whole, so the client must be told not to reuse the connection.
        if matches!(self.ending, Ending::Drop(len) if len >= self.body.len()) {
            text += "Connection: close\r\n";
        }
        text + "\r\n"
    }

    fn send(&self, mut stream: &TcpStream) -> io::Result<()> {
        if self.ending == Ending::Mute {
            return Ok(());
        }
        stream.write_all(self.preamble().as_bytes())?;
        if self.ending != Ending::Slow {
            return stream.write_all(self.sent_body());
        }
        for &byte in &self.body {
            thread::sleep(Duration::from_millis(1500) / self.body.len() as u32);
            stream.write_all(&[byte])?;
        }
        Ok(())
    }
}

type Fault = Arc<dyn Fn(&Request, &mut Reply) + Send + Sync>;

struct Shared {
    site: PathBuf,
    fault: Mutex<Fault>,
    log: Mutex<Vec<Request>>,
    connections: AtomicUsize,
    stopped: AtomicBool,
}

pub(crate) struct Host {
    pub(crate) url: String,
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Host {
    pub(crate) fn new(world: &World) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let shared = Arc::new(Shared {
            site: world.path("site"),
            fault: Mutex::new(Arc::new(|_, _| ())),
            log: Mutex::default(),
            connections: AtomicUsize::new(0),
            stopped: AtomicBool::new(false),
        });
        let host = shared.clone();
        thread::spawn(move || host.accept(&listener));
        Self {
            url: format!("http://{address}/game"),
            address,
            shared,
        }
    }

    pub(crate) fn misbehave(&self, fault: impl Fn(&Request, &mut Reply) + Send + Sync + 'static) {
        *self.shared.fault.lock().unwrap() = Arc::new(fault);
    }

    /// Misbehaves towards the first `times` requests for data.
    pub(crate) fn misbehave_on_data(
        &self,
        times: usize,
        fault: impl Fn(&Request, &mut Reply) + Send + Sync + 'static,
    ) {
        let seen = AtomicUsize::new(0);
        self.misbehave(move |request, reply| {
            if request.is_data() && seen.fetch_add(1, SeqCst) < times {
                fault(request, reply);
            }
        });
    }

    pub(crate) fn behave(&self) {
        self.misbehave(|_, _| ());
    }

    /// The requests since the last call.
    pub(crate) fn take_log(&self) -> Vec<Request> {
        std::mem::take(&mut self.shared.log.lock().unwrap())
    }

    /// How many requests for data have come since the log was last taken.
    pub(crate) fn take_data_requests(&self) -> usize {
        let log = self.take_log();
        log.iter().filter(|request| request.is_data()).count()
    }

    /// The bytes of all files sent since the log was last taken.
    pub(crate) fn take_sent(&self) -> usize {
        self.take_log().iter().map(|request| request.sent).sum()
    }

    /// The bytes of data files sent since the log was last taken.
    pub(crate) fn take_data_sent(&self) -> usize {
        let log = self.take_log();
        let for_data = log.iter().filter(|request| request.is_data());
        for_data.map(|request| request.sent).sum()
    }

    pub(crate) fn connections(&self) -> usize {
        self.shared.connections.load(SeqCst)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.shared.stopped.store(true, SeqCst);
        // This wakes the thread that accepts connections, so that it sees the flag.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    /// Serves each connection on a thread of its own, until the host is dropped.
    fn accept(self: Arc<Self>, listener: &TcpListener) {
        for stream in listener.incoming() {
            if self.stopped.load(SeqCst) {
                break;
            }
            let Ok(stream) = stream else { continue };
            self.connections.fetch_add(1, SeqCst);
            let host = Arc::clone(&self);
            thread::spawn(move || host.serve(&stream));
        }
    }

    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        while let Some(mut request) = read_request(&mut reader) {
            let reply = self.reply(&request);

            // Log first, so that a test which has had its answer finds the request there.
            request.sent = reply.sent_body().len();
            self.log.lock().unwrap().push(request);
            reply.send(stream)?;

            // Both copies go on until the client hangs up.
            match reply.ending {
                Ending::Whole | Ending::Slow => {}
                Ending::Drop(_) => break,
                Ending::Stall(_) | Ending::Mute => {
                    let _ = io::copy(&mut reader, &mut io::sink());
                }
                Ending::Endless => {
                    let _ = io::copy(&mut io::repeat(7), &mut stream);
                }
            }
        }
        Ok(())
    }

    fn reply(&self, request: &Request) -> Reply {
        let file = fs::read(self.site.join(&request.file));
        let mut reply = Reply {
            status: 404,
            headers: Vec::new(),
            body: Vec::new(),
            file: Vec::new(),
            ending: Ending::Whole,
        };
        if let Ok(file) = file {
            reply.file = file;
            match request.range.clone() {
                Some(range) => reply.part(range),
                None => reply.whole(),
            }
        }
        let fault = self.fault.lock().unwrap().clone();
        fault(request, &mut reply);
        reply
    }
}

fn read_request(reader: &mut impl BufRead) -> Option<Request> {
    let lines = reader
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let text = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let target = text.split(' ').nth(1)?;
    let path = target.split('?').next()?;
    let range = text.lines().find_map(parse_range);
    Some(Request {
        file: path.rsplit('/').next()?.into(),
        range,
        sent: 0,
        text,
    })
}

/// The range that a header line asks for, if it is a `Range` header.
fn parse_range(line: &str) -> Option<Range<usize>> {
    let bounds = line.strip_prefix("range: bytes=")?;
    let (first, last) = bounds.split_once('-').unwrap();
    let first: usize = first.parse().unwrap();
    let last: usize = last.parse().unwrap();
    Some(first..last + 1)
}
