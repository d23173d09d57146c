//! Builds files as `prefs/docs/prefs-format.md` says, so that the fuzzer gets past checksums.

pub const BLOCK: usize = 4096;
const MARK: &[u8] = b"SORTPREF";
const HEAD: usize = 20;

/// Mends the checksums of the frames that follow one another from the start of `stream`.
pub fn reseal(stream: &mut [u8]) {
    let mut at = 0;
    while let Some((head, rest)) = stream
        .get_mut(at..)
        .and_then(<[u8]>::split_first_chunk_mut::<HEAD>)
        && head[..8] != [0; 8]
    {
        let len = u32::from_le_bytes(head[8..12].try_into().unwrap()) as usize;
        head[12..16].copy_from_slice(&crc32fast::hash(&rest[..len.min(rest.len())]).to_le_bytes());
        let mut checksum = crc32fast::Hasher::new_with_initial(at as u32);
        checksum.update(&head[..16]);
        head[16..].copy_from_slice(&checksum.finalize().to_le_bytes());
        at += HEAD + len;
    }
}

/// The stream in pairs of marked blocks.
pub fn paired(stream: &[u8]) -> Vec<u8> {
    let pair = |payload: &[u8]| {
        let mut block = [MARK, payload].concat();
        block.resize(BLOCK, 0);
        block.repeat(2)
    };
    stream.chunks(BLOCK - MARK.len()).flat_map(pair).collect()
}

/// A sound file whose one key, `key`, has these bytes as its value.
pub fn holding(value: &[u8]) -> Vec<u8> {
    let frame = |number: u64, body: &[u8]| {
        let len = (body.len() as u32).to_le_bytes();
        [&number.to_le_bytes()[..], &len, &[0; 8], body].concat()
    };
    let record = frame(2, &postcard::to_allocvec(&("key", value)).unwrap());
    let end = HEAD + 17 + record.len();
    let file_len = end.div_ceil(BLOCK - MARK.len()) * 2 * BLOCK;
    let lens = [file_len as u64, end as u64].map(u64::to_le_bytes);
    let header = [&[1], lens.as_flattened()].concat();
    let mut stream = [frame(1, &header), record].concat();
    reseal(&mut stream);
    paired(&stream)
}
