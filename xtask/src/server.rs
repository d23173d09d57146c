//! A static host on loopback, which stands in for a CDN in the demo, the tests and the benchmarks.
//!
//! It owns its sockets, so that it can count every byte that it sends, headers too, and so that no
//! answer waits for Nagle's algorithm.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fs::File, path::Path, sync::Arc, thread};

/// A running host.
#[derive(Debug)]
pub struct Host {
    /// Where it listens.
    pub address: SocketAddr,
    sent: Arc<AtomicU64>,
}

impl Host {
    /// Serves the files that lie directly in `folder` until the process ends.
    pub fn serve(folder: &Path) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let (address, sent) = (listener.local_addr()?, Arc::new(AtomicU64::new(0)));
        let (folder, counter) = (folder.to_owned(), Arc::clone(&sent));
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (folder, counter) = (folder.clone(), Arc::clone(&counter));
                // A client that hangs up is the client's business.
                thread::spawn(move || converse(&socket, &folder, &counter));
            }
        });
        Ok(Self { address, sent })
    }

    /// The URL of its folder.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The bytes sent while `work` runs.
    pub fn count(&self, work: impl FnOnce()) -> u64 {
        let before = self.sent.load(Ordering::SeqCst);
        work();
        self.sent.load(Ordering::SeqCst) - before
    }
}

fn converse(socket: &TcpStream, folder: &Path, sent: &AtomicU64) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let mut lines = BufReader::new(socket).lines().map_while(Result::ok);
    let mut out = BufWriter::with_capacity(256 * 1024, socket);
    while let Some(request) = lines.next() {
        let path = Path::new(request.split([' ', '?']).nth(1).unwrap_or_default());
        let headers = lines.by_ref().take_while(|line| !line.is_empty());
        let range = headers.filter_map(|line| range(&line)).last();
        let Some(Ok(mut file)) = path.file_name().map(|name| File::open(folder.join(name))) else {
            return out.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n");
        };
        let size = file.metadata()?.len();
        let (mut status, mut length) = ("200 OK".to_owned(), size);
        if let Some((first, last)) = range.filter(|&(first, last)| first <= last && last < size) {
            status = format!("206 Partial Content\r\nContent-Range: bytes {first}-{last}/{size}");
            length = last + 1 - file.seek(SeekFrom::Start(first))?;
        }
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n");
        sent.fetch_add(head.len() as u64 + length, Ordering::SeqCst);
        out.write_all(head.as_bytes())?;
        io::copy(&mut file.take(length), &mut out)?;
        out.flush()?;
    }
    Ok(())
}

fn range(header: &str) -> Option<(u64, u64)> {
    let header = header.to_ascii_lowercase();
    let (first, last) = header.strip_prefix("range: bytes=")?.split_once('-')?;
    Some((first.parse().ok()?, last.parse().ok()?))
}
