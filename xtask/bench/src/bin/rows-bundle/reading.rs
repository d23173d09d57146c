//! The rows on one pack: opening it, reading it, and making it.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::Path;

use harness::{Row, Work};
use sortie_bundle::Bundle;
use zip::CompressionMethod::{Stored, Zstd};

use crate::archives::{open_zip, read_all, read_zip, write_tar_zstd, write_zip};
use crate::release::Release;

pub fn open(row: &Row, release: &Release) {
    let (pack, zip) = (release.pack(), write_zip(release, Stored));
    let mut by_size: Vec<_> = release.files.iter().collect();
    by_size.sort_by_key(|(_, bytes)| bytes.len());
    let (name, bytes) = by_size[by_size.len() / 2];

    let ours = || Bundle::open(&pack).unwrap().read(name).unwrap();
    let theirs = || read_zip(&mut open_zip(&zip), name);
    assert!(ours() == bytes && theirs() == *bytes);
    row.case(format!("the median of {}", release.describe()), ours)
        .peer("zip", theirs)
        .run();
}

/// Is given each asset, in the order of their names.
type Visit<'a> = &'a mut dyn FnMut(&[u8]);

pub fn read(row: &Row, release: &Release) {
    let (pack, tar) = (release.pack(), release.archive("tar.zst"));
    let [stored, zstd] = [Stored, Zstd].map(|method| write_zip(release, method));
    write_tar_zstd(release, &tar);

    let names = || release.files.keys();
    let ours = |visit: Visit| {
        let bundle = Bundle::open(&pack).unwrap();
        names().for_each(|name| visit(&bundle.read(name).unwrap()));
    };
    let loose = |visit: Visit| {
        names().for_each(|name| visit(&fs::read(release.folder.join(name)).unwrap()));
    };
    let zip = |file: &Path, visit: Visit| {
        let mut zip = open_zip(file);
        names().for_each(|name| visit(&read_zip(&mut zip, name)));
    };
    let tar = |visit: Visit| {
        let mut tar = tar::Archive::new(zstd::Decoder::new(File::open(&tar).unwrap()).unwrap());
        for entry in tar.entries().unwrap().map(Result::unwrap) {
            visit(&read_all(entry.size(), entry));
        }
    };
    row.case(release.describe(), checked(release, ours))
        .peer("loose files", checked(release, loose))
        .peer("zip, stored", checked(release, |visit| zip(&stored, visit)))
        .peer("zip, zstd", checked(release, |visit| zip(&zstd, visit)))
        .peer("tar + zstd", checked(release, tar))
        .run();
}

fn checked(release: &Release, read: impl Fn(Visit)) -> impl Work {
    let mut expected = release.files.values();
    read(&mut |bytes| assert!(bytes == expected.next().unwrap()));
    assert!(expected.next().is_none());
    move || read(&mut |bytes| _ = black_box(bytes))
}

pub fn pack(row: &Row, release: &Release) {
    let (pack, zip) = (release.pack(), write_zip(release, Zstd));
    release.assert_is(&Bundle::open(&pack).unwrap());
    assert_eq!(open_zip(&zip).len(), release.files.len());

    let [ours, theirs] = [&pack, &zip].map(|file| file.metadata().unwrap().len() as f64 / 1e6);
    let input = release.describe();
    let name = format!("{input} into {ours:.1} MB; zip {theirs:.1} MB");
    row.case(name, || release.pack())
        .peer("zip, zstd", || write_zip(release, Zstd))
        .run();
}
