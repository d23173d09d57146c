//! Imports any bytes as JSON.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| fuzz::check_import(|prefs| prefs.import_json(file)));
