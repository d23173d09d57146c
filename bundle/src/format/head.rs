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
    /// The hash and the size of the manifest, when it is not compressed.
    pub(crate) manifest: Hash,
    pub(crate) manifest_size: u32,
    /// The manifest, compressed.
    pub(crate) whole: SiteFile,
    /// The manifest, compressed against each of some recent ones. Newest first.
    pub(crate) deltas: Vec<DirectDelta>,
    /// The hash of the head before this one.
    pub(crate) previous: Option<Hash>,
    // Version 0.1 writes nothing after this, and ignores what it finds here.
    /// The numbers of the releases that chains of deltas start from, oldest first.
    pub(crate) earlier: Vec<u64>,
    /// Deltas between earlier manifests, which lead to a base in `deltas`. Oldest first.
    pub(crate) chain: Vec<ManifestDelta>,
}

/// This release's manifest, compressed against an earlier one.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct DirectDelta {
    /// The hash of the earlier manifest.
    pub(crate) base: Hash,
    pub(crate) file: SiteFile,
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
    /// Encodes `claims` and signs them.
    pub(crate) fn new(claims: Claims, secret: &SigningKey) -> Self {
        let key = secret.verifying_key();
        let mut bytes = postcard::to_extend(&claims, MAGIC.to_vec()).expect("plain data encodes");
        bytes.extend(key.as_bytes());
        let signature = secret.sign(&bytes);
        bytes.extend(signature.to_bytes());
        Self { claims, key, bytes }
    }

    /// Checks the signature, and only then decodes the claims. The error is the reason, in words.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        const NOT_A_HEAD: &str = "it is not a head";
        const UNSIGNED: &str = "its signature does not fit its content";

        let rest = bytes.strip_prefix(&MAGIC).ok_or(NOT_A_HEAD)?;
        let (rest, signature) = rest.split_last_chunk().ok_or(UNSIGNED)?;
        let (body, key) = rest.split_last_chunk().ok_or(UNSIGNED)?;

        let key = VerifyingKey::from_bytes(key).map_err(|_| UNSIGNED)?;
        let signed = &bytes[..bytes.len() - signature.len()];
        let signature = Signature::from_bytes(signature);
        key.verify_strict(signed, &signature)
            .map_err(|_| UNSIGNED)?;

        // The zeros give a head of version 0.1 its last two lists, both empty.
        let body = [body, &[0, 0]].concat();
        let claims: Claims = postcard::from_bytes(&body).map_err(|_| NOT_A_HEAD)?;
        if !claims.is_sound() {
            return Err(NOT_A_HEAD);
        }
        Ok(Self {
            claims,
            key,
            bytes: bytes.into(),
        })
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
        let oldest_first = self.deltas.iter().rev();
        let direct = oldest_first.map(|delta| self.delta_from(delta.base, delta.file));
        self.chain.iter().copied().chain(direct)
    }

    /// The deltas that lead from the manifest `from` to this release's, if any do.
    pub(crate) fn chain_from(&self, from: Hash) -> Option<Vec<ManifestDelta>> {
        let mut chain = Vec::new();
        let mut reached = from;
        let mut deltas = self.manifest_deltas();
        while reached != self.manifest {
            let next = deltas.find(|delta| delta.base == reached)?;
            reached = next.result;
            chain.push(next);
        }
        Some(chain)
    }

    /// Whether every size is within its bounds, so that a player can allocate by it.
    fn is_sound(&self) -> bool {
        has_sound_sizes(self.whole, self.manifest_size)
            && self
                .manifest_deltas()
                .all(|delta| has_sound_sizes(delta.file, delta.result_size))
    }
}

/// A manifest is within the limit, and the `file` that holds it compressed is no larger.
fn has_sound_sizes(file: SiteFile, manifest_size: u32) -> bool {
    file.size <= u64::from(manifest_size) && manifest_size as usize <= MAX_INDEX_SIZE
}
