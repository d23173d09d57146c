//! A site's head, unsigned and signed.

#![no_main]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sortie_bundle::fuzz::head(bytes));
