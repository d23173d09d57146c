//! What can go wrong, and how it is worded.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

const SALVAGE: &str = "salvage opens what is intact";

/// Why a call failed. The message names the file, key or line, and the cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The system refused a read or a write. A full disk, or a full `localStorage`, has the kind
    /// [`io::ErrorKind::StorageFull`].
    Io {
        /// The file, or the key in `localStorage`.
        path: PathBuf,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// Another handle, process or browser tab has the file, or took it while its lock file was
    /// gone.
    InUse {
        /// The file.
        path: PathBuf,
    },
    /// Both copies of something are bad. [`Prefs::salvage`](crate::Prefs::salvage) opens the rest.
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where the first damage starts, in bytes.
        offset: u64,
    },
    /// The end of the file is gone. [`Prefs::salvage`](crate::Prefs::salvage) opens the rest.
    CutShort {
        /// The file.
        path: PathBuf,
        /// How many bytes are left.
        len: u64,
    },
    /// The file was not written by this crate.
    NotPrefs {
        /// The file.
        path: PathBuf,
    },
    /// A later release of this crate wrote the file.
    NewerFormat {
        /// The file.
        path: PathBuf,
        /// The version of its format.
        version: u32,
    },
    /// A read-only copy was asked to save changes.
    ReadOnly {
        /// The file.
        path: PathBuf,
    },
    /// The keys and values come to more than [`MAX_SIZE`](crate::MAX_SIZE).
    TooLarge {
        /// The file.
        path: PathBuf,
    },
    /// [`Prefs::open_app`](crate::Prefs::open_app) found no place for application data.
    NoDataFolder,
    /// A value cannot be stored, or does not fit the type that it is loaded as.
    Value {
        /// The key and the way into its value, such as `player.items[3].rarity`.
        path: String,
        /// What is wrong there.
        reason: String,
    },
    /// A JSON or Unity file cannot be imported.
    Import {
        /// What is wrong, and on which line or key.
        reason: String,
    },
}

impl Error {
    /// Makes the error for a failed call on `path`. Only a lock that is taken would block.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |cause| match (path.into(), Arc::new(cause)) {
            (path, cause) if cause.kind() == io::ErrorKind::WouldBlock => Self::InUse { path },
            (path, cause) => Self::Io { path, cause },
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut about = |path: &Path, what: &str| write!(f, "{}{what}", path.display());
        match self {
            Self::Io { path, cause } => about(path, &format!(": {cause}")),
            Self::InUse { path } => about(path, " is in use by another process or handle"),
            Self::Damaged { path, offset } => {
                about(path, &format!(" is damaged from byte {offset}; {SALVAGE}"))
            }
            Self::CutShort { path, len } => {
                about(path, &format!(" is cut short, at {len} bytes; {SALVAGE}"))
            }
            Self::NotPrefs { path } => about(path, " is not a sortie-prefs file"),
            Self::NewerFormat { path, version } => about(
                path,
                &format!(" has format {version}, which is newer than this program"),
            ),
            Self::ReadOnly { path } => about(path, " was opened read-only, and cannot be saved"),
            Self::TooLarge { path } => {
                about(path, " is past the limit of 1 GiB of keys and values")
            }
            Self::NoDataFolder => f.write_str(
                "found no folder for application data: pass a path to `Prefs::open`, \
                 or in a browser turn on the feature `web`",
            ),
            Self::Value { path, reason } => write!(f, "{path}: {reason}"),
            Self::Import { reason } => f.write_str(reason),
        }
    }
}

impl std::error::Error for Error {}
