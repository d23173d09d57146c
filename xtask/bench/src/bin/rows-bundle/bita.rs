//! `bita compress` and `bita clone --seed` with their defaults, through their library.

use std::path::Path;

use bitar::api::compress::{CreateArchiveOptions, create_archive};
use bitar::archive_reader::HttpReader;
use bitar::{Archive, CloneOutput, VerifiedChunk};
use futures_util::{Stream, StreamExt};
use tokio::fs::File;
use tokio::io::AsyncWriteExt;
use tokio::task::{JoinHandle, spawn_blocking};

pub async fn compress(tar: &[u8], archive: &Path) {
    let mut file = File::create(archive).await.unwrap();
    let options = CreateArchiveOptions::default();
    create_archive(tar, &mut file, &options).await.unwrap();
    file.flush().await.unwrap();
}

/// Rebuilds the archive at `url` as the synced file `output`, fetching only what `seed` lacks.
pub async fn clone(url: &str, seed: &Path, output: &Path) {
    let reader = HttpReader::from_url(url.parse().unwrap());
    let mut archive = Archive::try_init(reader).await.unwrap();
    let file = File::create(output).await.unwrap();
    let mut output = CloneOutput::new(file, archive.build_source_index());

    let seed = File::open(seed).await.unwrap();
    let seeded = archive.chunker_config().new_chunker(seed);
    let hashed = seeded.map(|chunk| spawn_blocking(|| chunk.unwrap().1.verify()));
    feed(&mut output, hashed).await;

    let fetched = archive.chunk_stream(output.chunks());
    let unpacked = fetched
        .map(|chunk| spawn_blocking(|| chunk.unwrap().decompress().unwrap().verify().unwrap()));
    feed(&mut output, unpacked).await;
    output.into_inner().sync_all().await.unwrap();
}

/// Keeps as many chunks in work as the program does.
async fn feed(
    output: &mut CloneOutput<File>,
    chunks: impl Stream<Item = JoinHandle<VerifiedChunk>> + Unpin,
) {
    let mut chunks = chunks.buffered(CreateArchiveOptions::default().num_chunk_buffers);
    while let Some(chunk) = chunks.next().await {
        output.feed(&chunk.unwrap()).await.unwrap();
    }
}
