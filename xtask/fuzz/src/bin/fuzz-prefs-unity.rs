//! Imports any bytes as a `.reg` export, Linux or Android XML, or a plist.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| fuzz::check_import(|prefs| prefs.import_unity(file)));
