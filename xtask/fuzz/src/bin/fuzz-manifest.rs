//! A release's index as it travels, and all that is made from it.

#![no_main]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sortie_bundle::fuzz::manifest(bytes));
