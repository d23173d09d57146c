//! The archives that peers read.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use zip::CompressionMethod::{self, Stored};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::release::{Release, walk};

/// Kinds of file that are compressed already.
const MEDIA: &str = "png jpg jpeg webp ogg mp3 mp4 gz xz zst";

pub type Zip = ZipArchive<BufReader<File>>;

/// Zips a release's folder, with its media stored, and syncs the file as `pack` does.
pub fn write_zip(release: &Release, method: CompressionMethod) -> PathBuf {
    let archive = release.archive(&format!("{method:?}.zip"));
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&archive).unwrap()));
    for (name, path) in walk(&release.folder) {
        let (_, kind) = name.rsplit_once('.').unwrap_or_default();
        let is_media = MEDIA.split(' ').any(|media| media == kind);
        let method = if is_media { Stored } else { method };
        let options = SimpleFileOptions::default().compression_method(method);
        zip.start_file(name, options).unwrap();
        zip.write_all(&fs::read(path).unwrap()).unwrap();
    }
    let file = zip.finish().unwrap().into_inner().unwrap();
    file.sync_all().unwrap();
    archive
}

pub fn open_zip(file: &Path) -> Zip {
    ZipArchive::new(BufReader::new(File::open(file).unwrap())).unwrap()
}

/// Reading to the end checks the entry's CRC.
pub fn read_zip(zip: &mut Zip, name: &str) -> Vec<u8> {
    let entry = zip.by_name(name).unwrap();
    read_all(entry.size(), entry)
}

pub fn read_all(size: u64, mut entry: impl Read) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size as usize);
    entry.read_to_end(&mut bytes).unwrap();
    bytes
}

/// Sorted, and with no times or owners, so that two releases differ only where their files do.
pub fn tar(release: &Release) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in &release.files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

pub fn write_tar_zstd(release: &Release, file: &Path) {
    let mut encoder = zstd::Encoder::new(File::create(file).unwrap(), 0).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(&tar(release)).unwrap();
    encoder.finish().unwrap();
}
