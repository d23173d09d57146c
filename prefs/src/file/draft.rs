//! Writes a whole new file under a temporary name: a header, a snapshot and an empty log.

use std::io::{self, Read};

use super::blocks::{self, PAIR, PAYLOAD};
use super::disk::Disk;
use super::frame::{HEAD_LEN, LogEnd, NUMBERS};
use super::header::Header;
use crate::record::Records;

/// What a file may take beyond three times its data, in bytes.
const SPARE_FILE_LEN: u64 = 64 << 10;

/// A draft that is whole, and on the disk.
pub(super) struct Draft {
    pub(super) end: LogEnd,
    pub(super) file_len: u64,
}

/// Writes and syncs a draft that holds `snapshot`. Its frames are numbered on from `next_number`.
pub(super) fn write(disk: &impl Disk, snapshot: &[u8], next_number: u64) -> io::Result<Draft> {
    let bodies = split_into_bodies(snapshot);
    let frame_count = 1 + bodies.len();
    let snapshot_end = frame_count * HEAD_LEN + Header::LEN + snapshot.len();
    let data_size = Records::new(snapshot).map(|record| record.size()).sum();
    let pairs = pair_count(snapshot_end, data_size);
    let header = Header {
        file_len: pairs * PAIR as u64,
        snapshot_end: snapshot_end as u64,
    };

    let mut file = disk.create_draft()?;
    let mut end = LogEnd {
        number: first_number(next_number),
        ..LogEnd::default()
    };
    end.write(&mut file, &header.to_bytes())?;
    for body in bodies {
        end.write(&mut file, body)?;
    }

    // The log is written out, not just reserved: then a save's sync has no metadata to flush.
    let log_len = pairs * PAYLOAD as u64 - header.snapshot_end;
    let zeros = io::repeat(0).take(log_len);
    blocks::write(&mut file, end.at, zeros)?;

    disk.sync(&file)?;
    Ok(Draft {
        end,
        file_len: header.file_len,
    })
}

/// The longest that a file may be whose keys and values have this size.
pub(super) fn max_file_len(data_size: usize) -> u64 {
    3 * data_size as u64 + SPARE_FILE_LEN
}

/// How many pairs of blocks a new file has.
///
/// Its length is halfway between the snapshot's and the limit. That leaves room for a log, and lets
/// the data shrink a little before the file is past the limit.
fn pair_count(snapshot_end: usize, data_size: usize) -> u64 {
    let shortest = (snapshot_end.div_ceil(PAYLOAD) * PAIR) as u64;
    let halfway = shortest.midpoint(max_file_len(data_size));
    halfway.max(shortest) / PAIR as u64
}

/// The number of a new file's first frame. As a rule, it is `next_number`.
///
/// No game saves often enough to run out of numbers, but a file may claim that it has. So they
/// start over halfway through their range.
fn first_number(next_number: u64) -> u64 {
    let wrapped = next_number % (NUMBERS.end / 2);
    wrapped.max(NUMBERS.start)
}

/// Cuts between records, into parts of a block or less where it can, so that damage costs few keys.
fn split_into_bodies(snapshot: &[u8]) -> Vec<&[u8]> {
    let mut bodies = Vec::new();
    let mut body = 0..0;
    let mut records = Records::new(snapshot);
    while records.next().is_some() {
        let record_end = snapshot.len() - records.rest().len();
        let fits = record_end - body.start <= PAYLOAD;
        if !fits && !body.is_empty() {
            bodies.push(&snapshot[body.clone()]);
            body.start = body.end;
        }
        body.end = record_end;
    }
    if !body.is_empty() {
        bodies.push(&snapshot[body]);
    }
    bodies
}
