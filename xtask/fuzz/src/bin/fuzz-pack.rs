//! A built-in file: its footer, summary, index and blocks. Checksums always pass in this build.

#![no_main]

use std::io::{Read, Seek, SeekFrom};

use sortie_bundle::Bundle;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(bundle) = Bundle::from_bytes(bytes.to_vec()) else {
        return;
    };
    let bundle = bundle.variants(["fr"]);
    for group in bundle.groups() {
        bundle.has_group(&group);
    }
    for name in bundle.list("").unwrap_or_default().iter().take(16) {
        let _ = (bundle.info(name), bundle.hash(name));
        let (Ok(whole), Ok(mut stream)) = (bundle.read(name), bundle.stream(name)) else {
            continue;
        };
        assert_eq!(stream.size(), whole.len() as u64);
        let (middle, mut rest) = (whole.len() / 2, Vec::new());
        stream.seek(SeekFrom::Start(middle as u64)).unwrap();
        stream.read_to_end(&mut rest).unwrap();
        assert!(rest == whole[middle..]);
    }
    bundle.verify().wait().unwrap();
});
