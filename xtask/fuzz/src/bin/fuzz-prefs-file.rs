//! Opens and salvages any file. The input is eight bytes that say how to harm it, then its stream.

#![no_main]

use fuzz::{BLOCK, paired, reseal};
use sortie_prefs::{Error, Prefs};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[cut, a, b, c, d, e, f, g], stream)) = input.split_first_chunk() else {
        return;
    };
    let mut stream = stream.to_vec();
    stream.resize(stream.len().max(BLOCK), 0);
    reseal(&mut stream);
    let mut file = paired(&stream);
    let harms = [(a, b), (c, d), (e, f)].into_iter();
    for (block, at) in harms.filter(|harm| harm.0 > 0) {
        let start = usize::from(block) * BLOCK % file.len();
        match at {
            0 => file[start..][..BLOCK].fill(g),
            _ => file[start + usize::from(at) + usize::from(block / 16) * 255] ^= g,
        }
    }
    file.truncate(file.len().saturating_sub(usize::from(cut) * 67));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("prefs");
    std::fs::write(&path, &file).unwrap();
    let keys = |prefs: &Prefs| {
        assert_eq!(prefs.keys().len(), prefs.len());
        let keys = Vec::from_iter(prefs.keys().map(String::from));
        (keys, prefs.export_json().ok())
    };
    let opened = Prefs::open_read_only(&path);
    let (mut salvaged, report) = match Prefs::salvage(&path) {
        Err(Error::NewerFormat { .. }) => return,
        result => result.unwrap(),
    };
    match opened {
        Ok(opened) => assert!(report.copy.is_none() && keys(&opened) == keys(&salvaged)),
        Err(_) => assert!(std::fs::read(report.copy.unwrap()).unwrap() == file),
    }
    salvaged.set("after", 1);
    salvaged.save().unwrap();
    assert!(keys(&Prefs::open_read_only(&path).unwrap()) == keys(&salvaged));
});
