//! Finds the assets that someone still holds, without keeping any alive.

use std::sync::{Arc, Mutex, Weak};

use hashbrown::HashMap;

use crate::job::lock;

/// One name's asset. It is locked while the asset is decoded, so that two loads never both do so.
pub(super) type Entry<T> = Arc<Mutex<Weak<T>>>;

pub(super) type Cache<T> = HashMap<Arc<str>, Entry<T>>;

/// Makes room for more names. Forgetting the unloaded ones only when the table would grow costs a
/// constant for each name.
pub(super) fn reserve<T>(cache: &mut Cache<T>, more: usize) {
    if cache.len() + more > cache.capacity() {
        cache.retain(|_, entry| Arc::strong_count(entry) > 1 || lock(entry).strong_count() > 0);
        cache.reserve(cache.len() + more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unloaded_names_are_forgotten_and_held_ones_are_not() {
        let (held, mut cache) = (Arc::new(7), Cache::new());
        cache.insert("held".into(), Arc::new(Arc::downgrade(&held).into()));
        for name in 0..10_000 {
            reserve(&mut cache, 1);
            cache.insert(name.to_string().into(), Entry::default());
        }
        assert!(cache.len() < 20 && cache.contains_key("held"));
    }
}
