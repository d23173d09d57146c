//! What a small change may cost in a large game, and what a very large game may cost in memory.

use std::cell::LazyCell;
use std::fs::{self, File};
use std::io::Write;

use fastrand::Rng;
use harness::content::{media, text, write};
use harness::{Studio, update};

use crate::bounds::bound;
use crate::meter::{Meter, proc_figure};

const MB: usize = 1_000_000;

/// The size of the one file that changes.
const SMALL_FILE: usize = 2000;

/// The number of assets in the 1 GB game.
const ASSETS: usize = 2000;

/// Room in the index for an asset's name, hash, checksum, and locations on the site and on the disk.
const INDEX_PER_ASSET: usize = 128;

const MAX_HEAP: u64 = 512 * MB as u64;

pub fn check() {
    bound(
        "bundle/one-change-in-100000-assets",
        "bytes downloaded",
        64_000,
        bytes_downloaded_for_one_change,
    );
    bound(
        "bundle/one-change-in-1-gb",
        "bytes written",
        (SMALL_FILE + ASSETS * INDEX_PER_ASSET) as u64,
        bytes_written_for_one_change,
    );

    // One long run measures all four, and only if one of them is selected.
    let heaps = LazyCell::new(peak_heaps);
    let what = "bytes of heap";
    bound("bundle/2-gb-game/pack", what, MAX_HEAP, || heaps.pack);
    bound("bundle/2-gb-game/publish", what, MAX_HEAP, || heaps.publish);
    bound("bundle/2-gb-game/update", what, MAX_HEAP, || heaps.update);
    bound("bundle/2-gb-game/extract", what, MAX_HEAP, || heaps.extract);
}

fn bytes_downloaded_for_one_change() -> u64 {
    const CHANGED_FILE: &str = "100/50000.png";

    let rng = &mut Rng::with_seed(5);
    let mut studio = Studio::default();
    let source = studio.path("source");
    for index in 0..100_000 {
        let name = format!("{}/{index}.png", index / 500);
        let size = rng.usize(50..300);
        write(&source, &name, &media(rng, size));
    }
    studio.publish(&source);

    let changed = media(rng, SMALL_FILE);
    write(&source, CHANGED_FILE, &changed);
    studio.publish(&source);

    studio.download_size(|assets| assert!(assets.read(CHANGED_FILE).unwrap() == changed))
}

fn bytes_written_for_one_change() -> u64 {
    let rng = &mut Rng::with_seed(6);
    let mut studio = Studio::default();
    let source = studio.path("source");
    write_gigabyte(&studio, ASSETS, rng);
    write(&source, "small", &media(rng, SMALL_FILE));
    studio.publish(&source);

    // The whole game is in the store, where it could be rewritten. The site is read as a folder,
    // so that nothing but the update writes anything.
    let site = studio.path("site");
    let updater = studio.updater(None, &studio.path("store"), site.to_str().unwrap());
    update(&updater);

    let changed = media(rng, SMALL_FILE);
    write(&source, "small", &changed);
    studio.publish(&source);

    let before = bytes_written_by_this_process();
    let updated = update(&updater);
    assert!(updated.read("small").unwrap() == changed);
    drop(updated);
    bytes_written_by_this_process() - before
}

fn bytes_written_by_this_process() -> u64 {
    proc_figure("self/io", "wchar:").expect("this bound needs Linux")
}

/// Writes a gigabyte in `count` files to the studio's folder `source`. A tenth of it is text.
fn write_gigabyte(studio: &Studio, count: usize, rng: &mut Rng) {
    let size = 1000 * MB / count;
    for index in 0..count {
        let bytes = if index % 10 == 0 {
            text(rng, size)
        } else {
            media(rng, size)
        };
        write(&studio.path("source"), &format!("{count}/{index}"), &bytes);
    }
}

/// The peak heap of each command of the program, in bytes.
#[derive(Default)]
struct Heaps {
    pack: u64,
    publish: u64,
    update: u64,
    extract: u64,
}

/// Runs the program on a game that has a film of one gigabyte, and another gigabyte of assets.
fn peak_heaps() -> Heaps {
    let rng = &mut Rng::with_seed(7);
    let studio = Studio::default();
    write_gigabyte(&studio, 100, rng);
    let mut film = File::create(studio.path("source/film")).unwrap();
    for _ in 0..1000 {
        film.write_all(&media(rng, MB)).unwrap();
    }

    let mut heaps = Heaps {
        pack: peak_heap(&studio, "pack source pack"),
        ..Heaps::default()
    };
    fs::remove_file(studio.path("pack")).unwrap();

    // The film grows between two releases, so that `publish` and `update` meet it both new and
    // changed.
    let host = studio.serve();
    let update = format!(
        "update {} store --public-key {}",
        host.url(),
        studio.key.public(),
    );
    for release in 1..=2 {
        film.write_all(b"one more frame").unwrap();

        let publish = format!("publish source site --key secret --release {release}");
        let publish_heap = peak_heap(&studio, &publish);
        heaps.publish = heaps.publish.max(publish_heap);

        let update_heap = peak_heap(&studio, &update);
        heaps.update = heaps.update.max(update_heap);
    }

    heaps.extract = peak_heap(&studio, "extract store out");
    let extracted = studio.path("out/film").metadata().unwrap();
    let original = studio.path("source/film").metadata().unwrap();
    assert_eq!(extracted.len(), original.len());
    heaps
}

/// Runs `sortie-bundle` in the studio's folder. The arguments have a space between them.
fn peak_heap(studio: &Studio, arguments: &str) -> u64 {
    let mut command = harness::sortie_bundle();
    command.current_dir(studio.path("."));
    command.args(arguments.split(' '));

    let mut meter = Meter::default();
    meter.run(&mut command);
    meter.heap
}
