//! JSON export and import. What JSON has no form for is an object with one of the keys below.

mod read;
mod write;

const BYTES: &str = "$bytes";
const FLOAT: &str = "$float";
const MAP: &str = "$map";
const SOME: &str = "$some";
