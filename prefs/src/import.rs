//! What the JSON and Unity readers share: text in, and keys that are merged all or not at all.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use crate::value::{self, Node, Token};
use crate::{Error, Prefs};

/// A file's keys with their encoded values.
#[derive(Default)]
pub(crate) struct Batch(BTreeMap<String, Vec<u8>>);

impl Batch {
    /// A key may come twice, but not with two values: nothing says which is the player's.
    pub(crate) fn add(&mut self, key: &str, mut encoded: Vec<u8>) -> Result<(), String> {
        // As `store` does, so that `get` can lend the bytes.
        let value = Node::default().at(&encoded);
        if let Some(Token::List(_)) = value.token()
            && let Ok((bytes, _)) = value::decode::<Vec<u8>>(value)
        {
            encoded.clear();
            Token::ByteList(&bytes).write(&mut encoded);
        }
        match self.0.insert(key.into(), encoded) {
            Some(old) if old != self.0[key] => Err(format!(
                "the key {key:?} has two different values; remove one"
            )),
            _ => Ok(()),
        }
    }

    /// Gives the number of keys.
    pub(crate) fn merge_into(self, prefs: &mut Prefs) -> usize {
        for (key, encoded) in &self.0 {
            prefs.table.set(key, encoded);
        }
        self.0.len()
    }
}

/// UTF-8, or whatever a byte order mark says.
pub(crate) fn text(file: &[u8]) -> Result<Cow<'_, str>, Error> {
    match encoding_rs::UTF_8.decode(file) {
        (text, _, false) if !text.contains('\0') => Ok(text),
        _ => Err(refuse(
            "the file is not text in UTF-8, or in UTF-16 with a byte order mark",
        )),
    }
}

pub(crate) fn refuse(reason: impl Display) -> Error {
    let reason = reason.to_string();
    Error::Import { reason }
}
