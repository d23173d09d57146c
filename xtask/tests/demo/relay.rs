//! A bad network between the demo and its site.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::thread;
use std::time::Duration;

use xtask::server::Host;

/// A byte limit that no connection reaches.
pub const NEVER_CUT: &[u64] = &[u64::MAX];

/// How the site's answers reach the game.
#[derive(Clone, Copy)]
pub struct Network {
    /// Answers arrive in pieces of at most this many bytes.
    pub piece_size: usize,
    /// The wait before each piece.
    pub pause: Duration,
    /// The first connection is cut after the first of these numbers of bytes, the second after
    /// the second, and so on in a cycle.
    pub cut_after: &'static [u64],
}

/// Serves `dir/site` through `network`, and gives the URL.
pub fn serve(dir: &Path, network: Network) -> String {
    let site = Host::serve(&dir.join("site")).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());

    thread::spawn(move || {
        let clients = listener.incoming().flatten();
        let byte_limits = network.cut_after.iter().cycle();
        for (client, &byte_limit) in clients.zip(byte_limits) {
            let connection = Connection {
                client,
                server: TcpStream::connect(site.address).unwrap(),
                network,
                byte_limit,
            };
            thread::spawn(move || connection.relay());
        }
    });
    url
}

struct Connection {
    client: TcpStream,
    server: TcpStream,
    network: Network,
    byte_limit: u64,
}

impl Connection {
    /// Passes bytes both ways. When one way ends, with or without an error, it ends the other.
    fn relay(&self) {
        thread::scope(|scope| {
            scope.spawn(|| {
                let _ = io::copy(&mut &self.client, &mut &self.server);
                self.hang_up();
            });
            let _ = self.pass_answers();
            self.hang_up();
        });
    }

    fn pass_answers(&self) -> io::Result<()> {
        let mut client = &self.client;
        let mut answers = Read::take(&self.server, self.byte_limit);
        let mut piece = vec![0; self.network.piece_size];
        loop {
            let length = answers.read(&mut piece)?;
            if length == 0 {
                return Ok(());
            }
            thread::sleep(self.network.pause);
            client.write_all(&piece[..length])?;
        }
    }

    /// Closes both sockets. Either may be closed already.
    fn hang_up(&self) {
        let _ = self.client.shutdown(Shutdown::Both);
        let _ = self.server.shutdown(Shutdown::Both);
    }
}
