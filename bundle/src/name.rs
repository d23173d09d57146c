//! The rules for asset names, and for choosing among a name's variants.

use std::borrow::Cow;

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

/// Says why `name` cannot be an asset's.
pub(crate) fn check(name: &str) -> Result<(), String> {
    if name.len() > MAX_NAME_LEN {
        Err(format!("a name may have at most {MAX_NAME_LEN} bytes"))
    } else if name.contains(|c: char| c == '\\' || c.is_control()) {
        Err("a name may hold no backslash and no control character".into())
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Err("a name may have no empty, `.` or `..` part".into())
    } else {
        Ok(())
    }
}

/// A game's variants, best first. The plain entry, whose variant is `""`, comes after them all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Preference(std::sync::Arc<[String]>);

impl Preference {
    pub(crate) fn new(variants: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let normal = |variant: &str| normalize(variant).into_owned();
        Self(variants.into_iter().map(|v| normal(v.as_ref())).collect())
    }

    /// Lower is better, and `None` is never chosen. Systems differ on `zh-CN` and `zh-cn`.
    pub(crate) fn rank(&self, variant: &str) -> Option<usize> {
        if variant.is_empty() {
            return Some(self.0.len());
        }
        self.0.iter().position(|v| v.eq_ignore_ascii_case(variant))
    }

    /// The one among a name's entries that the game reads.
    pub(crate) fn choose<'a, T>(
        &self,
        entries: &'a [T],
        variant: impl Fn(&T) -> &str,
    ) -> Option<&'a T> {
        let ranked = entries
            .iter()
            .filter_map(|e| Some((self.rank(variant(e))?, e)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
    }
}
