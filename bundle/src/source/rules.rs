//! `bundle.toml`: which files are assets, their groups and variants, and which are built in.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use glob::{MatchOptions, Pattern};
use serde::Deserialize;

use crate::error::At;
use crate::name::{self, BASE, MAX_LABELS};
use crate::{Error, Result};

pub(super) const FILE: &str = "bundle.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    ignore: Vec<Glob>,
    groups: Labels,
    variants: Labels,
    builtin: Builtin,
}

type Labels = BTreeMap<Label, Vec<Glob>>;

/// A list that is left out means all.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Builtin {
    groups: Option<Vec<Label>>,
    variants: Option<Vec<Label>>,
}

/// The name of a group or a variant.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Label(String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        name::check(&label)?;
        Ok(Self(name::normalize(&label).into()))
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Glob(Pattern);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(glob: String) -> Result<Self, String> {
        if glob.contains(['\\', '{']) {
            return Err("a glob separates folders with `/`, and has no `{a,b}`: list each".into());
        }
        let glob = name::normalize(glob.trim_start_matches("./").trim_matches('/'));
        Pattern::new(&glob).map(Self).map_err(|e| e.to_string())
    }
}

/// Whether a glob matches `path`, or a folder that it is in.
fn matches(globs: &[Glob], path: &str) -> bool {
    // Names that differ only by case are refused, so this is never ambiguous.
    const OPTIONS: MatchOptions = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: false,
    };
    let fits = |Glob(glob): &Glob| name::ancestors(path).any(|p| glob.matches_with(p, OPTIONS));
    globs.iter().any(fits)
}

impl Rules {
    pub(super) fn load(path: &Path) -> Result<Self> {
        match fs::read(path) {
            Err(error) if super::is_absent(&error) => Ok(Self::default()),
            bytes => Self::parse(&bytes.at(path)?).map_err(|r| Error::invalid(path.display(), r)),
        }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = str::from_utf8(bytes).map_err(|_| "TOML must be saved as UTF-8")?;
        let rules: Self = toml::from_str(text).map_err(|e| e.to_string().trim_end().to_owned())?;
        check_labels("group", &rules.groups, &rules.builtin.groups)?;
        check_labels("variant", &rules.variants, &rules.builtin.variants)?;
        Ok(rules)
    }

    pub(super) fn ignores(&self, path: &str) -> bool {
        matches(&self.ignore, path)
    }

    /// The name, variant and group of the file at `path`.
    pub(crate) fn assign(&self, path: String) -> Result<(String, String, String), String> {
        let variant = only("variants", &self.variants, |globs| matches(globs, &path))?;
        let name = variant.map(|variant| strip(&path, variant)).transpose()?;
        let group = only("groups", &self.groups, |globs| {
            matches(globs, &path) || name.as_ref().is_some_and(|name| matches(globs, name))
        })?;
        let (variant, group) = (variant.unwrap_or_default(), group.unwrap_or(BASE));
        Ok((name.unwrap_or(path), variant.into(), group.into()))
    }

    /// `path` without the folders that are named after a variant. A file's path and its asset's
    /// name have the same folders in this form.
    pub(crate) fn without_variants(&self, path: &str) -> String {
        let labels = || self.variants.keys().flat_map(|label| label.0.split('/'));
        let is_plain = |part: &&str| !labels().any(|label| label.eq_ignore_ascii_case(part));
        Vec::from_iter(path.split('/').filter(is_plain)).join("/")
    }

    pub(crate) fn groups(&self) -> Vec<String> {
        let groups = self.groups.keys().map(|label| &*label.0).chain([BASE]);
        Vec::from_iter(BTreeSet::from_iter(groups.map(String::from)))
    }

    /// Whether entries of this group and variant ship in the app.
    pub(crate) fn is_builtin(&self, group: &str, variant: &str) -> bool {
        let listed = |list: &Option<Vec<Label>>, label: &str| {
            (list.as_ref()).is_none_or(|list| list.iter().any(|listed| listed.0 == label))
        };
        listed(&self.builtin.groups, group)
            && (variant.is_empty() || listed(&self.builtin.variants, variant))
    }

    /// A group or variant that gets no file has a mistyped glob. Its files would be
    /// shipped in `base`, or as plain assets.
    pub(crate) fn refuse_unused(&self, files: &[super::File]) -> Result<()> {
        let group = (self.groups.keys()).find(|l| files.iter().all(|file| file.group != l.0));
        let variant = (self.variants.keys()).find(|l| files.iter().all(|file| file.variant != l.0));
        let reason = match (group, variant) {
            (Some(Label(group)), _) => format!("no file matches the group {group:?}"),
            (_, Some(Label(variant))) => format!("no file matches the variant {variant:?}"),
            (None, None) => return Ok(()),
        };
        Err(Error::invalid(FILE, reason))
    }
}

/// Checks the table of groups or of variants, and the list of those that are `builtin`.
fn check_labels(kind: &str, labels: &Labels, builtin: &Option<Vec<Label>>) -> Result<(), String> {
    let mut folded = HashSet::new();
    let is_known = |l: &&Label| labels.contains_key(l) || (kind == "group" && l.0 == BASE);
    Err(if labels.len() > MAX_LABELS {
        format!("there may be at most {MAX_LABELS} {kind}s")
    } else if let Some(Label(twin)) = labels.keys().find(|l| !folded.insert(l.0.to_lowercase())) {
        format!("the {kind} {twin:?} differs from another only by case")
    } else if let Some(Label(unknown)) = builtin.iter().flatten().find(|label| !is_known(label)) {
        format!("[builtin] lists {unknown:?}, which is not in [{kind}s]")
    } else {
        return Ok(());
    })
}

/// The label whose globs match, if any. Two are an error, since a TOML table has no order.
fn only<'a>(
    kind: &str,
    labels: &'a Labels,
    fit: impl Fn(&[Glob]) -> bool,
) -> Result<Option<&'a str>, String> {
    let found = labels.iter().filter(|(_, globs)| fit(globs));
    let mut found = found.map(|(label, _)| &*label.0);
    match (found.next(), found.next()) {
        (Some(a), Some(b)) => Err(format!("{FILE} puts it in two {kind}, {a:?} and {b:?}")),
        (only, _) => Ok(only),
    }
}

/// `path` without the folder, or else the dotted part of its file name, that spells `variant`.
fn strip(path: &str, variant: &str) -> Result<String, String> {
    let (padded, variant) = (format!("/{path}."), variant.to_ascii_lowercase());
    let folded = padded.to_ascii_lowercase();
    let leaf = padded.rfind('/').unwrap_or_default() + 1;
    let in_leaf = || Some(leaf + folded[leaf..].find(&format!(".{variant}."))?);
    let Some(at) = folded.find(&format!("/{variant}/")).or_else(in_leaf) else {
        return Err(format!(
            "{FILE} gives it the variant {variant:?}, so it must be in a folder `{variant}` \
             or be named like `title.{variant}.png`"
        ));
    };
    let padded = [&padded[..at], &padded[at + 1 + variant.len()..]].concat();
    let name = &padded[1..padded.len() - 1];
    name::check(name).map(|()| name.into())
}
