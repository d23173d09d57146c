//! Updating through proxies, and Freeciv's assets through real hosts. `.ci/install-hosts` installs
//! the hosts.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use sortie_bundle::Bundle;

use crate::servers::Server;
use crate::studio::{Files, Studio, files, place, printed};

/// Both releases, and a site on which they are 1 and 2. They take a while, and so are made once.
struct Freeciv {
    old: Files,
    new: Files,
    public_key: String,
    builtin: Vec<u8>,
    sites: [Files; 2],
}

static FREECIV: LazyLock<Freeciv> = LazyLock::new(|| {
    let studio = Studio::new();
    let assets = place("SORTIE_ASSETS");
    let publish = |folder: &str, options: &str| {
        let mut command = studio.command(&format!("publish --key secret {options}"));
        command.arg(assets.join(folder)).arg("site");
        printed(command.output().unwrap());
        files(&studio.path("site"))
    };
    let first_site = publish("old", "--release 1 --builtin old.pack");
    let second_site = publish("new", "--release 2");
    Freeciv {
        old: files(&assets.join("old")),
        new: files(&assets.join("new")),
        builtin: fs::read(studio.path("old.pack")).unwrap(),
        public_key: studio.public_key,
        sites: [first_site, second_site],
    }
});

/// A studio with the old release in `old.pack`. These tests take turns, because each can fill the
/// machine, and so that none takes a port that another has just found free.
fn freeciv() -> (MutexGuard<'static, ()>, Studio) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut studio = Studio::new();
    studio.public_key.clone_from(&FREECIV.public_key);
    studio.write("old.pack", &FREECIV.builtin);
    (turn, studio)
}

fn publish(studio: &Studio, release: usize) {
    for (name, bytes) in &FREECIV.sites[release - 1] {
        studio.write(&format!("site/{name}"), bytes);
    }
}

fn update(server: &Server, store: &str) -> String {
    format!("update {} {store} --public-key KEY", server.url)
}

/// Checks that the store is one whole release, and says which.
fn whole_release(studio: &Studio, store: &str, builtin: Option<&str>) -> u64 {
    let builtin = builtin.map(|file| Bundle::open(studio.path(file)).unwrap());
    let bundle = Bundle::open_store(studio.path(store), builtin).unwrap();
    let expected = match bundle.release() {
        1 => &FREECIV.old,
        2 => &FREECIV.new,
        other => panic!("the store has release {other}"),
    };
    assert!(bundle.list("").unwrap().iter().eq(expected.keys()));
    for (name, bytes) in expected {
        assert!(bundle.read(name).unwrap() == bytes, "{name}");
    }
    bundle.release()
}

/// One player downloads the old release and then the new. Another has the old one built in.
fn update_old_to_new(studio: &Studio, server: &Server, upload: impl Fn()) {
    for (release, expected) in [(1, &FREECIV.old), (2, &FREECIV.new)] {
        publish(studio, release);
        upload();
        studio.run(&update(server, "store"));
        assert!(studio.extracted("store") == *expected);
    }
    studio.run(&update(server, "patch --builtin old.pack"));
    assert!(studio.extracted("patch --builtin old.pack") == FREECIV.new);
}

#[test]
#[ignore = "needs SORTIE_NGINX and SORTIE_ASSETS"]
fn nginx_with_gzip_on_gives_the_source_byte_for_byte() {
    let (_turn, studio) = freeciv();
    let nginx = Server::nginx(&studio, "http");
    update_old_to_new(&studio, &nginx, || ());
    let log = fs::read_to_string(studio.path("access.log")).unwrap();
    let is_plain_get = |line| matches!(line, "GET 200 -" | "GET 206 -");
    assert!(log.contains("206"), "{log}");
    assert!(log.lines().all(is_plain_get), "{log}");

    let head = nginx.headers("head?fresh=1");
    assert!(head.contains("content-encoding: gzip"));
    assert!(head.contains("cache-control: no-cache"));
    for name in FREECIV.sites[1].keys().filter(|name| name.len() > 32) {
        assert!(nginx.headers(name).contains("immutable"), "{name}");
    }
    for name in [".lock", "0123.data"] {
        let headers = nginx.headers(name);
        assert!(headers.contains(" 404 "), "{headers}");
        assert!(!headers.contains("immutable"), "{headers}");
    }
}

#[test]
#[ignore = "needs SORTIE_NGINX and SORTIE_ASSETS"]
fn nginx_over_tls_is_used_only_with_a_trusted_certificate() {
    let (_turn, studio) = freeciv();
    publish(&studio, 2);
    let nginx = Server::nginx(&studio, "https");
    let words = update(&nginx, "store --builtin old.pack");
    let refusal = studio.refusal(&words);
    assert!(refusal.contains("certificate"), "{refusal}");
    let mut trusting = studio.command(&words);
    printed(trusting.env("SSL_CERT_FILE", "ca.pem").output().unwrap());
    assert!(studio.extracted("store --builtin old.pack") == FREECIV.new);
}

#[test]
#[ignore = "needs SORTIE_WEED and SORTIE_ASSETS"]
fn s3_gives_the_source_byte_for_byte() {
    let (_turn, studio) = freeciv();
    let s3 = Server::s3(&studio);
    let refusal = studio.refusal(&update(&s3, "store"));
    assert!(refusal.contains("/game/head"), "{refusal}");
    assert!(refusal.contains("404"), "{refusal}");
    update_old_to_new(&studio, &s3, || s3.upload(&studio));
}

#[test]
#[ignore = "needs SORTIE_NGINX and SORTIE_ASSETS"]
fn fifty_players_update_from_one_nginx_at_once() {
    let (_turn, studio) = freeciv();
    publish(&studio, 2);
    let nginx = Server::nginx(&studio, "http");
    let start = |player| {
        let mut command = studio.command(&update(&nginx, &format!("{player} --builtin old.pack")));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let players: Vec<_> = (0..50).map(start).collect();
    let outputs: Vec<_> = players
        .into_iter()
        .map(|player| player.wait_with_output())
        .collect();
    for (player, output) in outputs.into_iter().enumerate() {
        printed(output.unwrap());
        assert_eq!(
            whole_release(&studio, &player.to_string(), Some("old.pack")),
            2
        );
    }
}

#[test]
#[ignore = "needs SORTIE_NGINX and SORTIE_ASSETS"]
fn two_hundred_killed_updates_each_leave_a_whole_release_and_then_finish() {
    let (_turn, studio) = freeciv();
    let nginx = Server::nginx(&studio, "http");
    publish(&studio, 1);
    studio.run(&update(&nginx, "downloaded-before"));
    fs::create_dir(studio.path("built-in-before")).unwrap();
    publish(&studio, 2);
    thread::scope(|scope| {
        scope.spawn(|| kill_a_hundred(&studio, &nginx, "built-in", Some("old.pack")));
        kill_a_hundred(&studio, &nginx, "downloaded", None);
    });
}

/// Makes the folder `store` a copy of `<store>-before`.
fn reset_store(studio: &Studio, store: &str) {
    let path = studio.path(store);
    let _ = fs::remove_dir_all(&path);
    fs::create_dir(&path).unwrap();
    let originals = fs::read_dir(studio.path(&format!("{store}-before"))).unwrap();
    for file in originals.flatten() {
        fs::hard_link(file.path(), path.join(file.file_name())).unwrap();
    }
}

/// Each update starts from a copy of the folder `<store>-before`.
fn kill_a_hundred(studio: &Studio, nginx: &Server, store: &str, builtin: Option<&str>) {
    let option = builtin.map_or(String::new(), |file| format!(" --builtin {file}"));
    let words = update(nginx, store) + &option;
    reset_store(studio, store);
    let start = Instant::now();
    studio.run(&words);
    let mut span = start.elapsed();
    let mut rng = fastrand::Rng::with_seed(1);

    let mut left_on_old = 0;
    let mut left_on_new = 0;
    let mut writing = 0;
    while left_on_old + left_on_new < 100 {
        reset_store(studio, store);
        let mut player = studio
            .command(&words)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        // Later moments are likelier, since an update writes nothing at first.
        thread::sleep(span.mul_f64(rng.f64().sqrt()));
        player.kill().unwrap();
        let status = player.wait().unwrap();
        // The span follows the machine's speed, and reaches a little past an update's end.
        span = span.mul_f64(if status.success() { 0.9 } else { 1.015 });
        if status.success() {
            continue;
        }
        assert_eq!(status.code(), None, "the update failed by itself");
        if studio.path(store).join("download.part").exists() {
            writing += 1;
        }
        match whole_release(studio, store, builtin) {
            1 => left_on_old += 1,
            _ => left_on_new += 1,
        }
        studio.run(&words);
        assert_eq!(whole_release(studio, store, builtin), 2);
    }
    println!(
        "{store}: {left_on_old} left on the old release, {left_on_new} on the new, {writing} while writing"
    );
    assert!(writing >= 10, "{writing}");
}

/// Reads a request's headers, and gives the path in its first line.
fn read_request(client: &TcpStream) -> String {
    let lines = BufReader::new(client).lines().map(Result::unwrap);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    lines[0].split([' ', '?']).nth(1).unwrap().into()
}

fn accept_socks5(mut client: &TcpStream) {
    let mut buffer = [0; 64];
    assert!(client.read(&mut buffer).unwrap() > 2);
    assert!(buffer[0] == 5);
    client.write_all(&[5, 0]).unwrap();
    let len = client.read(&mut buffer).unwrap();
    assert!(buffer[..len].starts_with(b"\x05\x01\x00\x03\x09localhost"));
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
}

#[test]
fn a_proxy_in_the_environment_is_used() {
    let studio = Studio::new();
    studio.write("assets/a", "an asset");
    studio.run("publish assets site --key secret --release 1");
    for scheme in ["http", "socks5h"] {
        // The proxy is the site too, but only for a client that speaks to it as to a proxy.
        let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = studio.path("site");
        let port = proxy.local_addr().unwrap().port();
        thread::spawn(move || {
            for mut client in proxy.incoming().flatten() {
                let mut prefix = format!("http://localhost:{port}/");
                if scheme == "socks5h" {
                    accept_socks5(&client);
                    prefix = "/".into();
                }
                let path = read_request(&client);
                let file = fs::read(site.join(path.strip_prefix(&prefix).unwrap())).unwrap();
                let headers = b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";
                client.write_all(&[&headers[..], &file].concat()).unwrap();
            }
        });
        let words = format!("update http://localhost:{port} {scheme} --public-key KEY");
        let mut update = studio.command(&words);
        update.env_clear();
        update.env("all_proxy", format!("{scheme}://127.0.0.1:{port}"));
        printed(update.output().unwrap());
        assert_eq!(studio.extracted(scheme)["a"], b"an asset");
    }
}
