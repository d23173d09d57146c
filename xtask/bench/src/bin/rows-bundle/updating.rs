//! The rows on going from the old release, which is built in, to the new one.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use harness::shapes::{self, SHAPES};
use harness::{Host, Row, Studio, scratch, update, with_setup};
use sortie_bundle::Bundle;
use tokio::runtime::Runtime;

use crate::release::Release;
use crate::{archives, bita};

/// A studio compresses once for all players, so zstd gets its best ordinary level.
const BEST_LEVEL: i32 = 19;

/// Both releases, published by Sortie and by `bita` on one host.
pub struct Sites<'a> {
    old: &'a Release,
    new: &'a Release,
    studio: Studio,
    host: Host,
    runtime: Runtime,
}

impl<'a> Sites<'a> {
    pub fn publish(old: &'a Release, new: &'a Release) -> Self {
        let mut studio = Studio::default();
        studio.publish(&old.folder);
        studio.publish(&new.folder);
        Self::beside(studio, old, new)
    }

    /// `studio` has `old` built in, and has published `new`.
    fn beside(studio: Studio, old: &'a Release, new: &'a Release) -> Self {
        let runtime = Runtime::new().unwrap();
        let (new_tar, site) = (archives::tar(new), studio.path("site"));
        fs::write(studio.path("old.tar"), archives::tar(old)).unwrap();
        runtime.block_on(bita::compress(&new_tar, &site.join("new.cba")));
        let host = Host::serve(&site).unwrap();
        let sites = Self {
            old,
            new,
            studio,
            host,
            runtime,
        };

        let player = scratch();
        new.assert_is(&sites.ours(player.path()));
        sites.bita(player.path());
        assert!(fs::read(player.path().join("new.tar")).unwrap() == new_tar);
        sites
    }

    /// The bytes on the wire for Sortie and for `bita`. It prints them beside the limit, which is
    /// what `zstd --patch-from` makes of the two whole releases.
    fn bytes(&self, case: &str) -> (u64, u64) {
        let ours = self.host.count(|| drop(self.ours(scratch().path())));
        let bita = self.host.count(|| self.bita(scratch().path()));
        let old = archives::tar(self.old);
        // At its best levels, zstd misses matches in a base of over 32 MiB.
        let level = if old.len() < 32 << 20 { BEST_LEVEL } else { 7 };
        let mut patch = zstd::Encoder::with_ref_prefix(Vec::new(), level, &old).unwrap();
        patch.window_log(27).unwrap();
        patch.long_distance_matching(true).unwrap();
        patch.write_all(&archives::tar(self.new)).unwrap();
        let limit = patch.finish().unwrap().len();
        eprintln!("{case}: sortie {ours}, bita {bita}, zstd --patch-from {limit} bytes");
        (ours, bita)
    }

    pub fn download(&self, row: &Row) {
        let (ours, bita) = self.bytes(&self.new.describe());
        let mut known: HashSet<_> = self.old.files.values().collect();
        let changed = self.new.files.values().filter(|bytes| known.insert(bytes));
        let whole =
            changed.map(|bytes| zstd::bulk::compress(bytes, BEST_LEVEL).unwrap().len() as u64);
        let peers = [("bita", bita), ("changed files, zstd", whole.sum())];
        row.bytes(&self.new.describe(), ours, &peers);
    }

    pub fn update(&self, row: &Row) {
        let ours = with_setup(scratch, |it| drop(self.ours(it.path())));
        let bita = with_setup(scratch, |it| self.bita(it.path()));
        row.case(self.new.describe(), ours).peer("bita", bita).run();
    }

    fn ours(&self, folder: &Path) -> Bundle {
        let (builtin, store) = (self.studio.builtin(), folder.join("store"));
        update(&self.studio.updater(Some(builtin), &store, &self.host.url()))
    }

    fn bita(&self, folder: &Path) {
        let (seed, output) = (self.studio.path("old.tar"), folder.join("new.tar"));
        let url = format!("{}/new.cba", self.host.url());
        self.runtime.block_on(bita::clone(&url, &seed, &output));
    }
}

pub fn moved(row: &Row) {
    let (mut ours, mut bita) = (0, 0);
    for (shape, _) in SHAPES {
        let studio = shapes::publish(shape);
        let [old, new] = ["old", "new"].map(|name| Release::read(studio.path(name)));
        let bytes = Sites::beside(studio, &old, &new).bytes(shape);
        (ours, bita) = (ours + bytes.0, bita + bytes.1);
    }
    row.bytes("six shapes, summed", ours, &[("bita", bita)]);
}
