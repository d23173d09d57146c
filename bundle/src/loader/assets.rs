//! What a load ends with.

use std::ops::Index;
use std::sync::Arc;
use std::{error, fmt};

use hashbrown::HashMap;

use super::Cause;
use crate::name;

/// Loaded assets by name. Dropping it unloads those that nothing else holds.
#[doc(alias = "Unload", alias = "UnloadUnusedAssets")]
pub struct Assets<T> {
    /// Each different name in the order asked for, and its asset once that has loaded.
    pub(super) slots: Vec<(Arc<str>, Option<Arc<T>>)>,
    positions: HashMap<Arc<str>, usize>,
}

impl<T> Assets<T> {
    pub(super) fn new(names: impl Iterator<Item: AsRef<str>>) -> Self {
        let mut slots = Vec::with_capacity(names.size_hint().0);
        let mut positions = HashMap::with_capacity(slots.capacity());
        for name in names {
            let name = Arc::<str>::from(name::normalize(name.as_ref()));
            if positions.try_insert(Arc::clone(&name), slots.len()).is_ok() {
                slots.push((name, None));
            }
        }
        Self { slots, positions }
    }

    /// The outcome of a load. `causes` says why the slots at its positions are empty. Any other
    /// empty slot belongs to a load that was ended early, to break a cycle.
    pub(super) fn into_result(
        self,
        mut causes: HashMap<usize, Cause>,
    ) -> Result<Self, LoadError<T>> {
        let cycle = "the load needs an asset whose decoder is waiting for it";
        let empty = (0..).zip(&self.slots).filter(|(_, slot)| slot.1.is_none());
        let failures = Vec::from_iter(empty.map(|(position, (name, _))| Failure {
            name: name.to_string(),
            cause: causes.remove(&position).unwrap_or_else(|| cycle.into()),
        }));
        if failures.is_empty() {
            return Ok(self);
        }
        let loaded = self;
        Err(LoadError { failures, loaded })
    }

    /// The asset of that name, if it was loaded. Clone the `Arc` to keep it past these `Assets`.
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        let &position = self.positions.get(&*name::normalize(name))?;
        self.slots[position].1.as_ref()
    }

    /// Each name and its asset, in the order asked for.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<T>)> {
        let slots = self.slots.iter();
        slots.filter_map(|(name, asset)| Some((&**name, asset.as_ref()?)))
    }
}

/// Like [`get`](Assets::get), but panics if the asset was not loaded.
impl<T> Index<&str> for Assets<T> {
    type Output = Arc<T>;

    fn index(&self, name: &str) -> &Arc<T> {
        let asset = self.get(name);
        asset.unwrap_or_else(|| panic!("{name:?} is not among the loaded assets"))
    }
}

impl<T> fmt::Debug for Assets<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.iter().map(|(name, _)| name);
        f.debug_set().entries(names).finish()
    }
}

/// A load in which some assets failed.
pub struct LoadError<T> {
    /// Every asset that failed, in the order asked for.
    pub failures: Vec<Failure>,
    /// All the others, for a game that goes on with placeholders.
    pub loaded: Assets<T>,
}

/// One asset that did not load.
#[derive(Debug)]
pub struct Failure {
    /// The asset's name.
    pub name: String,
    /// This crate's [`Error`](crate::Error) if it could not be read, or else the decoder's.
    pub cause: Box<dyn error::Error + Send + Sync>,
}

impl<T> fmt::Display for LoadError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (failed, asked) = (self.failures.len(), self.loaded.slots.len());
        write!(f, "{failed} of {asked} assets did not load:")?;
        let mut failures = self.failures.iter();
        failures.try_for_each(|Failure { name, cause }| write!(f, "\n  {name}: {cause}"))
    }
}

impl<T> fmt::Debug for LoadError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadError")
            .field("failures", &self.failures)
            .finish_non_exhaustive()
    }
}

impl<T> error::Error for LoadError<T> {}
