//! The studio's signing key, and its file.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::str::FromStr;
use std::{fmt, fs};

use ed25519_dalek::SigningKey;

use crate::error::At;
use crate::{Error, Result};

const PREFIX: &str = "sortie-secret-key-1:";
/// Far more than a key's one line takes, in any encoding.
const MAX_FILE_SIZE: usize = 4096;

/// The Ed25519 key that signs releases. Whoever holds it can change every player's assets.
///
/// Its file is one line of text, which also parses with [`str::parse`], for a key that a build
/// machine keeps in a variable.
#[derive(Clone)]
pub struct SecretKey(pub(crate) SigningKey);

impl SecretKey {
    /// Makes a new key from the system's randomness.
    pub fn generate() -> Result<Self> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed).map_err(|e| Error::invalid("the system's randomness", e))?;
        Ok(Self(SigningKey::from_bytes(&seed)))
    }

    /// Writes the key to a new file that only its owner can read (on Unix). It never replaces one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create_new(true).open(path).at(path)?;
        let line = format!("{PREFIX}{}\n", hex::encode(self.0.as_bytes()));
        let written = file
            .write_all(line.as_bytes())
            .and_then(|()| file.sync_all());
        drop(file);
        written
            .inspect_err(|_| drop(fs::remove_file(path)))
            .at(path)
    }

    /// Reads a file that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let file = File::open(path).at(path)?;
        file.take(MAX_FILE_SIZE as u64)
            .read_to_end(&mut bytes)
            .at(path)?;
        parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|r| Error::invalid(path.display(), r))
    }

    /// The public key, as the 64 hex digits that go into the game.
    pub fn public(&self) -> String {
        hex::encode(self.0.verifying_key().as_bytes())
    }
}

/// The reason never quotes the text, which may be a secret.
fn parse(text: &str) -> Result<SecretKey, String> {
    let text = text.trim().to_ascii_lowercase();
    let Some(digits) = text.strip_prefix(PREFIX) else {
        return Err(format!("not a secret key, which starts with `{PREFIX}`"));
    };
    let mut seed = [0; 32];
    hex::decode_to_slice(digits, &mut seed)
        .map_err(|_| format!("a secret key has 64 hex digits after `{PREFIX}`, and no more"))?;
    Ok(SecretKey(SigningKey::from_bytes(&seed)))
}

pub(super) fn is_secret(file: &[u8]) -> bool {
    file.starts_with(PREFIX.as_bytes())
}

impl FromStr for SecretKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).map_err(|reason| Error::invalid("the key", reason))
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey")
            .field("public", &self.public())
            .finish_non_exhaustive()
    }
}
