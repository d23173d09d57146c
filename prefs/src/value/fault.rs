//! The serde error of both directions. It gathers its path on the way out, so success pays nothing.

use std::fmt::{self, Display, Write};

use super::MAX_DEPTH;
use crate::Error;

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// A cause, and the path to it from the inside out. Boxed, to keep a `Result` in registers.
#[derive(Debug)]
pub(crate) struct Fault(Box<(Cause, Vec<Step>)>);

#[derive(Debug, PartialEq)]
pub(crate) enum Cause {
    MissingField(&'static str),
    DuplicateField(&'static str),
    UnknownVariant(String),
    Other(String),
}

/// One move from a value to a part of it.
#[derive(Debug, PartialEq)]
pub(crate) enum Step {
    Field(String),
    Index(usize),
    Key(String),
}

impl Fault {
    #[cold]
    fn new(cause: Cause) -> Self {
        Self(Box::new((cause, Vec::new())))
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
    pub(crate) fn under(mut self, step: Step) -> Self {
        self.0.1.push(step);
        self
    }

    pub(crate) fn in_field(self, name: &str) -> Self {
        self.under(Step::Field(name.into()))
    }

    pub(crate) fn cause(&self) -> &Cause {
        &self.0.0
    }

    /// The public error for a fault in the value of `key`.
    pub(crate) fn at(self, key: &str) -> Error {
        let mut path = key.to_owned();
        for step in self.0.1.iter().rev() {
            let _ = match step {
                Step::Field(name) => write!(path, ".{name}"),
                Step::Index(index) => write!(path, "[{index}]"),
                Step::Key(key) => write!(path, "[{key}]"),
            };
        }
        if let Cause::MissingField(name) = self.cause() {
            let _ = write!(path, ".{name}");
        }
        let reason = self.to_string();
        Error::Value { path, reason }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause() {
            Cause::MissingField(_) => f.write_str(
                "missing field: it was not stored, and has no default; put #[serde(default)] on its struct",
            ),
            Cause::DuplicateField(name) => write!(f, "duplicate field `{name}`"),
            Cause::UnknownVariant(reason) | Cause::Other(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Fault {}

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
        Self::new(Cause::MissingField(name))
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::new(Cause::DuplicateField(name))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        let reason = serde::de::value::Error::unknown_variant(name, known);
        Self::new(Cause::UnknownVariant(reason.to_string()))
    }
}
