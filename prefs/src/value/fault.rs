//! The error of encoding and decoding.
//!
//! It starts with no path. Each struct or list that it passes on the way out adds one step, so a
//! call that succeeds does no work for paths.

use std::fmt::Display;

use super::limits::MAX_DEPTH;
use crate::Error;

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// What went wrong in a value, and where. It is boxed, so that a `Result` fits in registers.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.cause())]
pub(crate) struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    /// The steps that are known so far, such as `.items[3].rarity`.
    path: String,
}

/// The first three causes are kept apart because `fill` learns about a type from them.
#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(
        "missing field: it was not stored; put #[serde(default)] on its struct, or on the field if it is in an enum"
    )]
    MissingField(&'static str),
    #[error("duplicate field `{0}`")]
    DuplicateField(&'static str),
    #[error("{0}")]
    UnknownVariant(serde::de::value::Error),
    #[error("{0}")]
    Other(String),
}

impl Fault {
    #[cold]
    fn new(cause: Cause) -> Self {
        let path = String::new();
        Self(Box::new(Details { cause, path }))
    }

    pub(crate) fn other(reason: impl Display) -> Self {
        Self::new(Cause::Other(reason.to_string()))
    }

    pub(crate) fn malformed() -> Self {
        Self::other("the stored bytes are not a value")
    }

    pub(crate) fn too_deep() -> Self {
        Self::other(format!("nested past the limit of {MAX_DEPTH} levels"))
    }

    /// Puts a field at the start of the path.
    #[cold]
    pub(super) fn in_field(mut self, name: &str) -> Self {
        self.0.path.insert_str(0, &format!(".{name}"));
        self
    }

    /// Puts a list's index, or a map's key, at the start of the path.
    #[cold]
    pub(super) fn in_element(mut self, index: impl Display) -> Self {
        self.0.path.insert_str(0, &format!("[{index}]"));
        self
    }

    pub(super) fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The public error for a fault in the value of `key`.
    pub(crate) fn at(self, key: &str) -> Error {
        Error::Value {
            path: format!("{key}{}", self.0.path),
            reason: self.to_string(),
        }
    }
}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(reason: T) -> Self {
        Self::other(reason)
    }
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(reason: T) -> Self {
        Self::other(reason)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Cause::MissingField(name)).in_field(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(Cause::DuplicateField(name))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let reason = serde::de::Error::unknown_variant(name, known);
        Self::new(Cause::UnknownVariant(reason))
    }
}
