//! Why a scene could not be read or instantiated.

pub(super) type Result<T> = std::result::Result<T, SceneError>;

/// Why a scene could not be read or instantiated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The file is in this encoding, which cannot be read.
    #[error("cannot read {0}: save the scene as UTF-8")]
    Encoding(String),
    /// The text is not XML, or the XML is not a scene table.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Where the fault is, counting from 1.
        line: u32,
        /// What is wrong, with the attribute and its value if there is one.
        cause: String,
    },
    /// No asset was given for these resources.
    #[error("no asset was loaded for {0:?}")]
    MissingAssets(Vec<String>),
}
