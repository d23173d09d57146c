//! A bad network between the demo and its site.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::{path::Path, thread, time::Duration};

/// Serves `dir/site`, and gives the URL. Answers come in pieces of at most `piece` bytes, each
/// after `pause` milliseconds. Connections take turns at being cut after each of `cuts` bytes.
pub fn serve(dir: &Path, piece: usize, pause: u64, cuts: [u64; 3]) -> String {
    let site = xtask::server::Host::serve(&dir.join("site")).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (client, cut) in listener.incoming().flatten().zip(cuts.into_iter().cycle()) {
            let server = TcpStream::connect(site.address).unwrap();
            thread::spawn(move || relay(&client, &server, piece, pause, cut));
        }
    });
    url
}

fn relay(mut client: &TcpStream, mut server: &TcpStream, piece: usize, pause: u64, cut: u64) {
    let hang_up = move || [client, server].map(|stream| stream.shutdown(Shutdown::Both));
    thread::scope(|scope| {
        scope.spawn(move || (io::copy(&mut client, &mut server), hang_up()));
        let (mut answers, mut piece) = (server.take(cut), vec![0; piece]);
        while let Ok(length @ 1..) = answers.read(&mut piece) {
            thread::sleep(Duration::from_millis(pause));
            if client.write_all(&piece[..length]).is_err() {
                break;
            }
        }
        _ = hang_up();
    });
}
