//! The serde error of both directions. It gathers its path on the way out, so success pays nothing.

use std::fmt::Display;

use super::MAX_DEPTH;
use crate::Error;

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// A cause, and the path to it so far. Boxed, to keep a `Result` in registers.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.cause())]
pub(crate) struct Fault(Box<(Cause, String)>);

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
        Self(Box::new((cause, String::new())))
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

    #[cold]
    pub(super) fn in_field(mut self, name: &str) -> Self {
        self.0.1.insert_str(0, &format!(".{name}"));
        self
    }

    /// `index` is a list's index or a map's key.
    #[cold]
    pub(super) fn in_element(mut self, index: impl Display) -> Self {
        self.0.1.insert_str(0, &format!("[{index}]"));
        self
    }

    pub(super) fn cause(&self) -> &Cause {
        &self.0.0
    }

    /// The public error for a fault in the value of `key`.
    pub(crate) fn at(self, key: &str) -> Error {
        let (path, reason) = (format!("{key}{}", self.0.1), self.to_string());
        Error::Value { path, reason }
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
