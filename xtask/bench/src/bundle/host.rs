//! A static host on loopback that counts every byte that it sends.
//!
//! It owns its sockets, so that headers are counted too and no answer waits for Nagle's algorithm.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// Serves a folder until the process ends.
pub struct Host {
    pub url: String,
    sent: Arc<AtomicU64>,
}

impl Host {
    pub fn serve(folder: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let sent = Arc::new(AtomicU64::new(0));
        let (folder, counter) = (folder.to_owned(), Arc::clone(&sent));
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (folder, counter) = (folder.clone(), Arc::clone(&counter));
                thread::spawn(move || converse(&socket, &folder, &counter));
            }
        });
        Self { url, sent }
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
        let name = request
            .split([' ', '?'])
            .nth(1)
            .and_then(|path| path.rsplit('/').next());
        let mut file = File::open(folder.join(name.unwrap_or_default()))?;
        let size = file.metadata()?.len();
        let headers = lines.by_ref().take_while(|line| !line.is_empty());
        let (status, first, length) = match headers.filter_map(|line| range(&line)).last() {
            None => ("200 OK".to_owned(), 0, size),
            Some((first, last)) => {
                let range = format!("Content-Range: bytes {first}-{last}/{size}");
                (
                    format!("206 Partial Content\r\n{range}"),
                    first,
                    last + 1 - first,
                )
            }
        };
        let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n");
        sent.fetch_add(head.len() as u64 + length, Ordering::SeqCst);
        out.write_all(head.as_bytes())?;
        file.seek(SeekFrom::Start(first))?;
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
