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

/// It starts as the right answer.
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<String>,
    pub(crate) body: Vec<u8>,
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
        (self.status, self.body) = (status, body.into());
    }

    pub(crate) fn whole(&mut self) {
        self.set(200, &[], &self.file.clone());
    }

    pub(crate) fn part(&mut self, Range { start, end }: Range<usize>) {
        let (size, end) = (self.file.len(), end.min(self.file.len()));
        let header = format!("Content-Range: bytes {start}-{}/{size}", end - 1);
        self.set(206, &[&header], &[]);
        self.body = self.file[start..end].into();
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
        thread::spawn(move || {
            for stream in listener
                .incoming()
                .take_while(|_| !host.stopped.load(SeqCst))
                .flatten()
            {
                host.connections.fetch_add(1, SeqCst);
                let host = host.clone();
                thread::spawn(move || host.serve(&stream));
            }
        });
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

    /// The bytes of data files sent since the log was last taken.
    pub(crate) fn take_data_sent(&self) -> usize {
        self.take_log()
            .iter()
            .filter(|r| r.is_data())
            .map(|r| r.sent)
            .sum()
    }

    pub(crate) fn connections(&self) -> usize {
        self.shared.connections.load(SeqCst)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.shared.stopped.store(true, SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        while let Some(mut request) = read_request(&mut reader) {
            let Reply {
                status,
                mut headers,
                body,
                ending,
                ..
            } = self.reply(&request);
            request.sent = match ending {
                Ending::Drop(len) | Ending::Stall(len) => len.min(body.len()),
                Ending::Mute => 0,
                Ending::Whole | Ending::Slow | Ending::Endless => body.len(),
            };
            self.log.lock().unwrap().push(request.clone());
            if ending != Ending::Endless {
                headers.push(format!("Content-Length: {}", body.len()));
            }
            // A short body arrives whole, so the client must be told not to reuse the connection.
            if matches!(ending, Ending::Drop(len) if len >= body.len()) {
                headers.push("Connection: close".into());
            }
            if ending != Ending::Mute {
                let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
                stream.write_all(format!("HTTP/1.1 {status} X\r\n{headers}\r\n").as_bytes())?;
                if ending == Ending::Slow {
                    for byte in body.chunks(1) {
                        thread::sleep(Duration::from_millis(1500) / body.len() as u32);
                        stream.write_all(byte)?;
                    }
                } else {
                    stream.write_all(&body[..request.sent])?;
                }
            }
            match ending {
                Ending::Whole | Ending::Slow => {}
                Ending::Drop(_) => break,
                Ending::Stall(_) | Ending::Mute => drop(io::copy(&mut reader, &mut io::sink())),
                Ending::Endless => drop(io::copy(&mut io::repeat(7), &mut stream)),
            }
        }
        Ok(())
    }

    fn reply(&self, request: &Request) -> Reply {
        let file = fs::read(self.site.join(&request.file));
        let (status, headers, body, ending) = (404, Vec::new(), Vec::new(), Ending::Whole);
        let mut reply = Reply {
            status,
            headers,
            body,
            file: Vec::new(),
            ending,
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
    let path = text.split(' ').nth(1)?.split('?').next()?;
    let range = text
        .lines()
        .find_map(|line| line.strip_prefix("range: bytes="))
        .map(|range| {
            let (first, last) = range.split_once('-').unwrap();
            first.parse().unwrap()..last.parse::<usize>().unwrap() + 1
        });
    Some(Request {
        file: path.rsplit('/').next()?.into(),
        range,
        sent: 0,
        text,
    })
}
