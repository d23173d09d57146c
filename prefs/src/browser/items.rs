//! The calls that are made to `localStorage`, behind a trait so that tests need no browser.

use std::io;

/// Texts by name.
pub(crate) trait Items: Send + 'static {
    fn get(&self, name: &str) -> io::Result<Option<String>>;

    /// Replaces the item whole, or fails and leaves it as it was.
    fn set(&self, name: &str, text: &str) -> io::Result<()>;
}
