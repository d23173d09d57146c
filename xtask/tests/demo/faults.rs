//! Runs on a bad network, behind a real host, and killed part way.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::{collections::BTreeSet, panic, thread, time::Duration};

use crate::{Demo, relay, variable};

fn unused_address() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

/// Kills `game` a while after it prints `phase`. False if it had ended by then.
fn kill_after(mut game: Command, phase: &str, microseconds: u64) -> bool {
    let mut game = game.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with(phase)));
    thread::sleep(Duration::from_micros(microseconds));
    !game.kill().and_then(|()| game.wait()).unwrap().success()
}

#[test]
fn with_its_host_down_the_game_plays_what_it_has() {
    let (demo, dead) = (Demo::new(), format!("http://{}", unused_address()));
    let first = demo.play(&["--site", &dead]);
    assert!(first.after("starting offline:").contains(&dead));
    assert_eq!(first.outcome(), demo.play(&["--mode", "package"]).outcome());

    demo.play(&[]);
    let updated = demo.play(&["--lang", "zh-cn"]);
    // The new language has not been downloaded, so the game goes on in the one last played.
    let offline = demo.play(&["--site", &dead, "--lang", "zh-tw"]);
    assert_eq!(offline.outcome(), updated.outcome());
    assert_eq!(offline.after("language:"), "zh-cn");
    assert_eq!(demo.play(&[]).after("language:"), "zh-tw");
}

#[test]
fn a_saved_battle_is_not_resumed_on_a_changed_map() {
    let demo = Demo::new();
    let args = ["--map", &demo.map(&".".repeat(40))];
    kill_after(demo.command(&args), "→ Pause", 0);
    demo.map("..");
    let afresh = Demo::new().play(&args);
    assert_eq!(demo.play(&args).outcome(), afresh.outcome());
}

#[test]
fn a_slow_or_flaky_host_changes_nothing() {
    let expected = Demo::new().play(&[]).outcome();
    // Of each three connections, one dies at once, one in a header and one in a later answer.
    for (piece, pause, cuts) in [(64, 10, [u64::MAX; 3]), (4096, 0, [0, 30, 1000])] {
        let demo = Demo::new();
        let site = relay::serve(demo.0.path(), piece, pause, cuts);
        assert_eq!(demo.play(&["--site", &site]).outcome(), expected);
    }
}

#[test]
#[ignore = "needs nginx in SORTIE_NGINX"]
fn the_game_updates_through_nginx() {
    let (demo, address) = (Demo::new(), unused_address());
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let folders = folders.map(|it| format!("{it}_temp_path temp;")).concat();
    let site = format!("listen {address}; root site; gzip on; gzip_types *;");
    let http = format!("http {{ access_log access.log; {folders} server {{ {site} }} }}");
    let config = format!("daemon off; master_process off; pid nginx.pid; events {{}} {http}");
    let mut nginx = Command::new(variable("SORTIE_NGINX"));
    nginx.args(["-e", "stderr", "-c", &demo.write("nginx.conf", &config)]);
    let mut nginx = nginx.arg("-p").arg(demo.0.path()).spawn().unwrap();
    for _ in (0..200).take_while(|_| TcpStream::connect(address).is_err()) {
        thread::sleep(Duration::from_millis(25));
    }
    let run = panic::catch_unwind(|| demo.play(&["--site", &format!("http://{address}")]));
    nginx.kill().and_then(|()| nginx.wait()).unwrap();
    assert_eq!(run.unwrap().outcome(), Demo::new().play(&[]).outcome());
    assert!(demo.read("access.log").contains(".data"));
}

#[test]
#[ignore = "takes two minutes"]
fn killed_at_any_moment_the_game_ends_the_same() {
    // Each kill comes a random time after one of these lines, so that every phase gets its share.
    let phases = [
        ("studio: release 1", 60),
        ("→ UpdateVersion", 60),
        ("→ UpdateResources", 80),
        ("→ Menu", 80),
        ("→ Level", 250),
    ];
    let (expected, mut random) = (Demo::new().play(&[]), fastrand::Rng::with_seed(1));
    let (mut resumed_turns, mut updates_cut) = (BTreeSet::new(), 0);
    let kills = phases.iter().cycle().take(200).filter(|&&(phase, span)| {
        let demo = Demo::new();
        let site = relay::serve(demo.0.path(), 128, 3, [u64::MAX; 3]);
        let game = demo.command(&["--site", &site]);
        let killed = kill_after(game, phase, random.u64(..span * 1000));
        let next = demo.play(&[]);
        assert_eq!(next.outcome(), expected.outcome(), "{phase}:\n{}", next.0);
        let resumed = next.0.lines().find(|line| line.contains("resuming"));
        resumed_turns.extend(resumed.map(String::from));
        updates_cut += usize::from(phase == "→ UpdateResources" && next.0.contains(phase));
        killed
    });
    assert_eq!(kills.take(100).count(), 100);
    assert!(resumed_turns.len() > 1 && updates_cut > 0);
}
