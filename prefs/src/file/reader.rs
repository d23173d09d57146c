//! Reads a file past its unreadable blocks, which is what a bad sector looks like to a program.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use super::blocks::BLOCK;

/// Gives zeros for a block that cannot be read, and fills every buffer until the file ends.
pub(super) struct LenientReader<R> {
    file: R,
    pub(super) position: u64,
    pub(super) len: u64,
    /// Why the first such block could not be read.
    pub(super) error: Option<io::Error>,
}

impl<R: Read + Seek> LenientReader<R> {
    pub(super) fn new(mut file: R) -> io::Result<Self> {
        Ok(Self {
            len: file.seek(SeekFrom::End(0))?,
            file,
            position: 0,
            error: None,
        })
    }

    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.position))?;
        match self.file.read_exact(buffer) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::IsADirectory => return Err(error),
            Err(_) if buffer.len() > BLOCK => {
                return buffer.chunks_mut(BLOCK).try_for_each(|b| self.fill(b));
            }
            Err(error) => {
                buffer.fill(0);
                self.error.get_or_insert(error);
            }
        }
        self.position += buffer.len() as u64;
        Ok(())
    }
}

impl<R: Read + Seek> Read for LenientReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = (self.len - self.position).min(buffer.len() as u64) as usize;
        self.fill(&mut buffer[..len]).map(|()| len)
    }
}
