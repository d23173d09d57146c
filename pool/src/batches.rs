//! What the threads share: batches of idle objects, each of which changes hands whole.

use alloc::vec::Vec;
use core::mem;

/// A thread brings its own `Vec` and swaps it for another, so that the lock is not held
/// while objects are copied, and nothing is allocated once there are enough buffers.
pub struct Batches<T> {
    /// None is empty.
    filled: Vec<Vec<T>>,
    empty: Vec<Vec<T>>,
    len: usize,
}

impl<T> Batches<T> {
    pub fn new() -> Self {
        Self {
            filled: Vec::new(),
            empty: Vec::new(),
            len: 0,
        }
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn into_objects(self) -> impl Iterator<Item = T> {
        self.filled.into_iter().flatten()
    }

    /// Fills an empty buffer with at most `batch` objects, if there are any.
    pub fn take(&mut self, buffer: &mut Vec<T>, batch: usize) {
        if let Some(last) = self.filled.pop_if(|last| last.len() <= batch) {
            let buffer = mem::replace(buffer, last);
            self.empty.extend((buffer.capacity() > 0).then_some(buffer));
        } else if let Some(last) = self.filled.last_mut() {
            // It was filled under another setting, or less is wanted.
            buffer.extend(last.drain(last.len() - batch..));
        }
        self.len -= buffer.len();
    }

    /// Takes the objects in the buffer, but for those beyond `max_len`.
    pub fn give(&mut self, buffer: &mut Vec<T>, batch: usize, max_len: usize) {
        let count = buffer.len().min(max_len.saturating_sub(self.len));
        self.len += count;
        match self.filled.last_mut() {
            _ if count == 0 => {}
            // Short-lived threads must not leave a buffer for each few objects.
            Some(last) if last.len() + count <= batch => last.extend(buffer.drain(..count)),
            _ => {
                let mut batch = mem::replace(buffer, self.empty.pop().unwrap_or_default());
                buffer.extend(batch.drain(count..));
                self.filled.push(batch);
                self.empty.reserve(self.filled.len());
            }
        }
    }
}
