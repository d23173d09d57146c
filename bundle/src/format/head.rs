//! The one file of a site that changes: it names the newest release, under a signature.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::Magic;
use super::manifest::{Hash, MAX_INDEX_SIZE, SiteFile};

pub(crate) const FILE: &str = "head";
pub(crate) const MAGIC: Magic = *b"SRTHEAD\x01";

/// What the studio signs.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Claims {
    pub(crate) release: u64,
    pub(crate) min_app: u64,
    pub(crate) manifest: Hash,
    pub(crate) manifest_size: u32,
    /// The manifest, compressed.
    pub(crate) whole: SiteFile,
    /// The manifest, compressed against each of these recent ones. Newest first.
    pub(crate) deltas: Vec<(Hash, SiteFile)>,
    /// The hash of the head before this one.
    pub(crate) previous: Option<Hash>,
    // Version 0.1 writes nothing after this, and ignores what it finds here.
    /// The numbers of the releases that chains of deltas start from, oldest first.
    pub(crate) earlier: Vec<u64>,
    /// Deltas between earlier manifests, which lead to a base in `deltas`. Oldest first.
    pub(crate) chain: Vec<ManifestDelta>,
}

/// One manifest, compressed against another.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct ManifestDelta {
    pub(crate) base: Hash,
    pub(crate) result: Hash,
    pub(crate) result_size: u32,
    pub(crate) file: SiteFile,
}

/// A head whose signature fits the key that it names. The caller decides whether to trust that key.
#[derive(Clone, Debug)]
pub(crate) struct Signed {
    pub(crate) claims: Claims,
    pub(crate) key: VerifyingKey,
    pub(crate) bytes: Vec<u8>,
}

impl Signed {
    pub(crate) fn new(claims: Claims, secret: &SigningKey) -> Self {
        let key = secret.verifying_key();
        let mut bytes = postcard::to_extend(&claims, MAGIC.to_vec()).expect("plain data encodes");
        bytes.extend(key.as_bytes());
        bytes.extend(secret.sign(&bytes).to_bytes());
        Self { claims, key, bytes }
    }

    /// Fails with the reason.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        const NOT_A_HEAD: &str = "it is not a head";
        const UNSIGNED: &str = "its signature does not fit its content";
        let rest = bytes.strip_prefix(&MAGIC).ok_or(NOT_A_HEAD)?;
        let (rest, signature) = rest.split_last_chunk().ok_or(UNSIGNED)?;
        let (body, key) = rest.split_last_chunk().ok_or(UNSIGNED)?;
        let key = VerifyingKey::from_bytes(key).map_err(|_| UNSIGNED)?;
        let signed = &bytes[..bytes.len() - signature.len()];
        (key.verify_strict(signed, &Signature::from_bytes(signature))).map_err(|_| UNSIGNED)?;
        // The zeros give a head of version 0.1 its last two lists, both empty.
        let body = [body, &[0, 0]].concat();
        let claims = postcard::from_bytes(&body).ok().filter(Claims::is_sound);
        let (claims, bytes) = (claims.ok_or(NOT_A_HEAD)?, bytes.into());
        Ok(Self { claims, key, bytes })
    }
}

impl Claims {
    /// The delta from the manifest `base` to this release's that `file` holds.
    pub(crate) fn delta_from(&self, base: Hash, file: SiteFile) -> ManifestDelta {
        ManifestDelta {
            base,
            result: self.manifest,
            result_size: self.manifest_size,
            file,
        }
    }

    /// Every delta of a manifest. Each comes after those that give its base.
    pub(crate) fn manifest_deltas(&self) -> impl Iterator<Item = ManifestDelta> {
        let direct = self.deltas.iter().rev();
        let direct = direct.map(|&(base, file)| self.delta_from(base, file));
        self.chain.iter().copied().chain(direct)
    }

    /// The deltas that lead from the manifest `from` to this release's, if any do.
    pub(crate) fn chain_from(&self, mut from: Hash) -> Option<Vec<ManifestDelta>> {
        let mut chain = Vec::new();
        for delta in self.manifest_deltas() {
            if delta.base == from && from != self.manifest {
                from = delta.result;
                chain.push(delta);
            }
        }
        (from == self.manifest).then_some(chain)
    }

    fn is_sound(&self) -> bool {
        let fits =
            |file: SiteFile, size: u32| file.size <= size.into() && size as usize <= MAX_INDEX_SIZE;
        fits(self.whole, self.manifest_size)
            && (self.manifest_deltas()).all(|delta| fits(delta.file, delta.result_size))
    }
}
