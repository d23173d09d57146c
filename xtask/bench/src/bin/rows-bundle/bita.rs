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

/// Rebuilds the archive at `url` as the synced file `output`, and fetches only what the file `seed`
/// lacks.
pub async fn clone(url: &str, seed: &Path, output: &Path) {
    let reader = HttpReader::from_url(url.parse().unwrap());
    let mut archive = Archive::try_init(reader).await.unwrap();
    let file = File::create(output).await.unwrap();
    let mut output = CloneOutput::new(file, archive.build_source_index());

    // First take the chunks that the seed has.
    let seed = File::open(seed).await.unwrap();
    let seed_chunks = archive.chunker_config().new_chunker(seed);
    let hashing = seed_chunks.map(|result| {
        spawn_blocking(|| {
            let (_offset, chunk) = result.unwrap();
            chunk.verify()
        })
    });
    write_chunks(&mut output, hashing).await;

    // Then fetch those that the output still lacks.
    let fetched_chunks = archive.chunk_stream(output.chunks());
    let unpacking = fetched_chunks.map(|result| {
        spawn_blocking(|| {
            let chunk = result.unwrap().decompress().unwrap();
            chunk.verify().unwrap()
        })
    });
    write_chunks(&mut output, unpacking).await;

    output.into_inner().sync_all().await.unwrap();
}

/// Writes the chunk that each task gives. It runs as many tasks at once as the `bita` program does.
async fn write_chunks(
    output: &mut CloneOutput<File>,
    tasks: impl Stream<Item = JoinHandle<VerifiedChunk>> + Unpin,
) {
    let tasks_at_once = CreateArchiveOptions::default().num_chunk_buffers;
    let mut chunks = tasks.buffered(tasks_at_once);
    while let Some(chunk) = chunks.next().await {
        output.feed(&chunk.unwrap()).await.unwrap();
    }
}
