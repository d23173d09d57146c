//! The rules for asset names, and for choosing among a name's variants.

use std::borrow::Cow;
use std::iter;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The longest name of an asset, in bytes of UTF-8.
pub const MAX_NAME_LEN: usize = 1024;

/// The most groups that a release may have beside `base`, and the most variants.
pub const MAX_LABELS: usize = 10_000;

/// The group of every asset that `bundle.toml` puts in no other.
pub(crate) const BASE: &str = "base";

/// The form in which names are stored and compared.
pub(crate) fn normalize(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}

/// Each of `names`, [normalized](normalize), as a `String` or an `Arc<str>`.
pub(crate) fn normalize_all<S: for<'a> From<Cow<'a, str>>>(
    names: impl IntoIterator<Item: AsRef<str>>,
) -> Vec<S> {
    names
        .into_iter()
        .map(|name| normalize(name.as_ref()).into())
        .collect()
}

/// Says why `name` cannot be an asset's.
pub(crate) fn check(name: &str) -> Result<(), String> {
    if name.len() > MAX_NAME_LEN {
        Err(format!("a name may have at most {MAX_NAME_LEN} bytes"))
    } else if name.contains(|character: char| character == '\\' || character.is_control()) {
        Err("a name may hold no backslash and no control character".into())
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Err("a name may have no empty, `.` or `..` part".into())
    } else {
        Ok(())
    }
}

/// `name`, and then each folder that it is in: `a/b/c`, `a/b`, `a`.
pub(crate) fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    iter::successors(Some(name), |path| {
        let (folder, _) = path.rsplit_once('/')?;
        Some(folder)
    })
}

/// The variants that a game reads: its language, then the others, best first. The plain entry,
/// whose variant is `""`, comes after them all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Preference {
    pub(crate) language: Arc<str>,
    pub(crate) variants: Arc<[Arc<str>]>,
}

impl Preference {
    /// How much the game wants `variant`: lower is better, and `None` means not at all. Case is
    /// ignored, because systems write both `zh-CN` and `zh-cn`.
    pub(crate) fn rank(&self, variant: &str) -> Option<usize> {
        if variant.is_empty() {
            return Some(usize::MAX);
        }
        let mut best_first = iter::once(&self.language).chain(self.variants.iter());
        best_first.position(|wanted| wanted.eq_ignore_ascii_case(variant))
    }

    /// The one among a name's entries that the game reads.
    pub(crate) fn choose<T>(
        &self,
        entries: impl IntoIterator<Item = T>,
        variant: impl Fn(&T) -> &str,
    ) -> Option<T> {
        let ranked = entries.into_iter().filter_map(|entry| {
            let rank = self.rank(variant(&entry))?;
            Some((rank, entry))
        });
        let (_, best) = ranked.min_by_key(|(rank, _)| *rank)?;
        Some(best)
    }
}
