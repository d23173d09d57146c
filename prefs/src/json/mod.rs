//! JSON export and import.

mod read;
mod special;
mod write;
