//! A store's pack, and an unfinished download.

#![no_main]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    sortie_bundle::fuzz::store(bytes, folder.path());
});
