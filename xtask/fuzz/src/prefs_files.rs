//! Builds files as `prefs/docs/prefs-format.md` says, so that the fuzzer gets past checksums.

use std::ops::Range;

pub const BLOCK_SIZE: usize = 4096;
/// Each block starts with this.
const MARK: &[u8] = b"SORTPREF";
/// How many bytes of the stream a block holds.
const PAYLOAD_SIZE: usize = BLOCK_SIZE - MARK.len();

// A frame's head, and its fields.
const HEAD_SIZE: usize = 20;
const NUMBER: Range<usize> = 0..8;
const BODY_LENGTH: Range<usize> = 8..12;
const BODY_CHECKSUM: Range<usize> = 12..16;
const HEAD_CHECKSUM: Range<usize> = 16..20;

const FORMAT_VERSION: u8 = 1;
/// The body of the first frame: the version, the file's length and where the log starts.
const HEADER_SIZE: usize = 1 + 8 + 8;

/// Makes the checksums right, in the frames that follow one another from the start of `stream`.
pub fn fix_checksums(stream: &mut [u8]) {
    let mut position = 0;
    while position + HEAD_SIZE <= stream.len() {
        let (head, rest) = stream[position..].split_at_mut(HEAD_SIZE);
        // Frames count from 1, so a number of 0 is the padding after the last one.
        if head[NUMBER] == [0; 8] {
            return;
        }

        let length_bytes = head[BODY_LENGTH].try_into().unwrap();
        let length = u32::from_le_bytes(length_bytes) as usize;
        let body = &rest[..length.min(rest.len())];
        head[BODY_CHECKSUM].copy_from_slice(&crc32fast::hash(body).to_le_bytes());

        // This checksum covers that of the body, so it comes second.
        let mut hasher = crc32fast::Hasher::new_with_initial(position as u32);
        hasher.update(&head[..HEAD_CHECKSUM.start]);
        head[HEAD_CHECKSUM].copy_from_slice(&hasher.finalize().to_le_bytes());

        position += HEAD_SIZE + length;
    }
}

/// The file that holds a stream: its bytes in marked blocks, each of them twice.
pub fn into_block_pairs(stream: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    for payload in stream.chunks(PAYLOAD_SIZE) {
        let mut block = [MARK, payload].concat();
        block.resize(BLOCK_SIZE, 0);
        file.extend(&block);
        file.extend(&block);
    }
    file
}

/// A sound file with one key, which has these bytes as its value.
pub fn file_with_value(key: &str, value: &[u8]) -> Vec<u8> {
    let record = postcard::to_allocvec(&(key, value)).unwrap();
    let snapshot = frame(2, &record);
    let log_start = HEAD_SIZE + HEADER_SIZE + snapshot.len();
    let file_length = log_start.div_ceil(PAYLOAD_SIZE) * 2 * BLOCK_SIZE;

    let mut header = vec![FORMAT_VERSION];
    header.extend(u64::to_le_bytes(file_length as u64));
    header.extend(u64::to_le_bytes(log_start as u64));

    let mut stream = frame(1, &header);
    stream.extend(snapshot);
    fix_checksums(&mut stream);
    into_block_pairs(&stream)
}

/// A frame whose checksums are still zero.
fn frame(number: u64, body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    let mut frame = vec![0; HEAD_SIZE];
    frame[NUMBER].copy_from_slice(&number.to_le_bytes());
    frame[BODY_LENGTH].copy_from_slice(&length.to_le_bytes());
    frame.extend(body);
    frame
}
