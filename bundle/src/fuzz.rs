//! Ways into the parsers that a signature or a hash shields, for `xtask/fuzz`.

use std::collections::HashSet;
use std::path::Path;

use ed25519_dalek::{Signer, SigningKey};

use crate::Bundle;
use crate::format::block::{BUILTIN, Location};
use crate::format::catalog::Origin;
use crate::format::encode::encode_catalog;
use crate::format::head::Signed;
use crate::format::manifest::{Hash, Release};
use crate::format::wire;
use crate::job::Reporter;
use crate::site::route::{Route, requests};
use crate::source::Rules;

/// A head as it is, and then with a sound signature after it.
pub fn head(bytes: &[u8]) {
    let _ = Signed::parse(bytes);
    let key = SigningKey::from_bytes(&[1; 32]);
    let mut signed = [bytes, key.verifying_key().as_bytes()].concat();
    signed.extend(key.sign(&signed).to_bytes());
    if let Ok(head) = Signed::parse(&signed) {
        assert_eq!(head.key, key.verifying_key());
        for delta in head.claims.manifest_deltas() {
            let last = head.claims.chain_from(delta.base).and_then(|mut s| s.pop());
            assert!(last.is_none_or(|last| last.result == head.claims.manifest));
        }
    }
}

/// A manifest that decodes must route every missing block once, and make an index of all its names.
pub fn manifest(bytes: &[u8]) {
    let _ = wire::expand(bytes, b"a base for a delta", 4096, &mut Vec::new());
    let Ok(release) = Release::decode(bytes.to_vec().into()) else {
        return;
    };
    let (manifest, here) = (&release.manifest, |hash: &Hash| hash[0] & 1 == 0);
    if let Ok(route) = Route::to(manifest, &manifest.assets, here, here) {
        let parts = route.rounds().flat_map(requests).flatten();
        let fetched: HashSet<_> = parts
            .flat_map(|part| &part.needs)
            .map(|(hash, ..)| *hash)
            .collect();
        assert!(
            manifest
                .blocks()
                .all(|block| here(&block.hash) != fetched.contains(&block.hash))
        );
        route.size();
        route.scratch_size();
    }
    let location = Location::new(BUILTIN, 0, &[0; 8]);
    let pack = encode_catalog(&release, Origin::default(), |hash| {
        here(hash).then_some(location)
    });
    let bundle = Bundle::from_bytes(pack)
        .unwrap()
        .variants(manifest.variants());
    let names = manifest.names().map(|rivals| &rivals[0].name);
    assert!(bundle.list("").unwrap().iter().eq(names));
}

/// A store of one file, as an unfinished download and then as a pack.
pub fn store(bytes: &[u8], folder: &Path) {
    let pack = folder.join("00000001.pack");
    std::fs::write(&pack, bytes).unwrap();
    crate::store::journal::scan(&pack, 1, &Reporter::default()).unwrap();
    if let Ok(bundle) = Bundle::open_store(folder, None) {
        for name in bundle.list("").unwrap_or_default().iter().take(16) {
            let _ = bundle.read(name);
        }
    }
    if let Ok(catalog) = crate::format::catalog::Catalog::parse(&bytes.to_vec().into(), &pack) {
        let _ = crate::store::inventory::blocks(&catalog);
    }
}

/// `bundle.toml`, after a first line that is a path to apply it to.
pub fn rules(text: &str) {
    let (path, rules) = text.split_once('\n').unwrap_or_default();
    if let (Ok(rules), Ok(())) = (Rules::parse(rules.as_bytes()), crate::name::check(path))
        && let Ok((name, ..)) = rules.assign(path.into())
    {
        crate::name::check(&name).unwrap();
    }
}
