//! The one file of a site that changes: it names the newest release, under a signature.

use ed25519_dalek::{Signature, VerifyingKey};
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
    /// The manifest, compressed against each of these earlier ones.
    pub(crate) deltas: Vec<(Hash, SiteFile)>,
    /// The head before this one, for `publish` and `prune`.
    pub(crate) previous: Option<Hash>,
}

/// A head whose signature fits the key that it names. Whether to trust that key is the reader's
/// to say.
#[derive(Clone, Debug)]
pub(crate) struct Signed {
    pub(crate) claims: Claims,
    pub(crate) key: VerifyingKey,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("it is not a head")]
    NotAHead,
    #[error("its signature does not fit its content")]
    Signature,
}

impl Signed {
    #[cfg(feature = "pack")]
    pub(crate) fn new(claims: Claims, secret: &ed25519_dalek::SigningKey) -> Self {
        use ed25519_dalek::Signer;
        let key = secret.verifying_key();
        let mut bytes = postcard::to_extend(&claims, MAGIC.to_vec()).expect("plain data encodes");
        bytes.extend(key.as_bytes());
        bytes.extend(secret.sign(&bytes).to_bytes());
        Self { claims, key, bytes }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Refusal> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Refusal::NotAHead);
        }
        let (signed, signature) = bytes.split_last_chunk().ok_or(Refusal::Signature)?;
        let (body, key) = signed.split_last_chunk().ok_or(Refusal::Signature)?;
        let key = VerifyingKey::from_bytes(key).map_err(|_| Refusal::Signature)?;
        (key.verify_strict(signed, &Signature::from_bytes(signature)))
            .map_err(|_| Refusal::Signature)?;
        let body = body.get(MAGIC.len()..).unwrap_or_default();
        let claims = postcard::from_bytes(body).ok().filter(Claims::is_sound);
        let (claims, bytes) = (claims.ok_or(Refusal::NotAHead)?, bytes.into());
        Ok(Self { claims, key, bytes })
    }
}

impl Claims {
    /// The files that hold the manifest.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SiteFile> {
        self.deltas
            .iter()
            .map(|(_, file)| file)
            .chain([&self.whole])
    }

    fn is_sound(&self) -> bool {
        self.manifest_size as usize <= MAX_INDEX_SIZE
            && self
                .files()
                .all(|file| file.size <= self.manifest_size.into())
    }
}
