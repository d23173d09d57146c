//! Reads a file past its bad sectors.

use std::io::{self, Read, Seek, SeekFrom};

use super::blocks::BLOCK;

/// Gives zeros for a block that cannot be read, which is what a bad sector looks like to a program.
/// It fills every buffer until the file ends.
pub(super) struct LenientReader<R> {
    file: R,
    /// How many bytes have been read.
    pub(super) position: u64,
    pub(super) len: u64,
    /// Why the first bad block could not be read.
    pub(super) error: Option<io::Error>,
}

impl<R: Read + Seek> LenientReader<R> {
    pub(super) fn new(mut file: R) -> io::Result<Self> {
        let len = file.seek(SeekFrom::End(0))?;
        Ok(Self {
            file,
            position: 0,
            len,
            error: None,
        })
    }

    /// Reads again what has failed as a whole, so that only the bad blocks are lost.
    fn read_block_by_block(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut total = 0;
        for block in buffer.chunks_mut(BLOCK) {
            total += self.read(block)?;
        }
        Ok(total)
    }
}

impl<R: Read + Seek> Read for LenientReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left_in_file = self.len - self.position;
        let len = left_in_file.min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..len];

        // A read that failed may have left the file anywhere.
        self.file.seek(SeekFrom::Start(self.position))?;
        if let Err(error) = self.file.read_exact(buffer) {
            if len > BLOCK {
                return self.read_block_by_block(buffer);
            }
            buffer.fill(0);
            if self.error.is_none() {
                self.error = Some(error);
            }
        }

        self.position += len as u64;
        Ok(len)
    }
}
