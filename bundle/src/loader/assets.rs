//! What a load ends with.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::Arc;
use std::{error, fmt};

use hashbrown::{DefaultHashBuilder, HashTable, hash_table};

use super::cache::{Cache, Entry};
use crate::name;

/// Loaded assets by name. Dropping it unloads those that nothing else holds.
#[doc(alias = "Unload", alias = "UnloadUnusedAssets")]
pub struct Assets<T> {
    /// In the order asked for.
    pub(super) slots: Vec<Slot<T>>,
    /// The place of each name among the slots.
    places: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

pub(super) struct Slot<T> {
    pub(super) entry: Arc<Entry<T>>,
    /// `None` until it has loaded.
    pub(super) asset: Option<Arc<T>>,
}

impl<T> Assets<T> {
    /// A slot for each different name, with the assets that are in memory.
    pub(super) fn new(cache: &Cache<T>, names: impl Iterator<Item: AsRef<str>>) -> Self {
        let mut slots = Vec::<Slot<T>>::with_capacity(names.size_hint().0);
        let mut places = HashTable::<usize>::with_capacity(slots.capacity());
        for name in names {
            let entry = cache.entry(&name::normalize(name.as_ref()));
            let is_it = |&place: &usize| Arc::ptr_eq(&slots[place].entry, &entry);
            let place = places.entry(entry.hash, is_it, |&place| slots[place].entry.hash);
            if let hash_table::Entry::Vacant(place) = place {
                place.insert(slots.len());
                let asset = entry.peek();
                slots.push(Slot { entry, asset });
            }
        }
        let hasher = cache.hasher.clone();
        Self {
            slots,
            places,
            hasher,
        }
    }

    /// The asset of that name, if it was loaded. Clone the `Arc` to keep it past these `Assets`.
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        let name = &*name::normalize(name);
        let is_it = |&place: &usize| *self.slots[place].entry.name == *name;
        let &place = self.places.find(self.hasher.hash_one(name), is_it)?;
        self.slots[place].asset.as_ref()
    }

    /// Each name and its asset, in the order asked for.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<T>)> {
        let slots = self.slots.iter();
        slots.filter_map(|slot| Some((&*slot.entry.name, slot.asset.as_ref()?)))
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
