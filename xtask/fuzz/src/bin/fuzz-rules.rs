//! `bundle.toml`, and the names that it gives.

#![no_main]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|text: &str| sortie_bundle::fuzz::rules(text));
