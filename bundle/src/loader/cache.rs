//! Finds the assets that someone still holds, without keeping any alive.

use std::sync::{Arc, Weak};

use hashbrown::HashMap;

use super::decoders::Entry;

pub(super) type Cache<T> = HashMap<Arc<str>, Arc<Entry<Weak<T>>>>;

/// Makes room for more names. Forgetting the unloaded ones only when the table would grow costs a
/// constant for each name.
pub(super) fn reserve<T: Send + Sync + 'static>(cache: &mut Cache<T>, more: usize) {
    if cache.len() + more > cache.capacity() {
        cache.retain(|_, entry| Arc::strong_count(entry) > 1 || entry.get().is_some());
        cache.reserve(cache.len() + more);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unloaded_names_are_forgotten_and_held_ones_are_not() {
        let mut cache = Cache::new();
        let entry = cache.entry("held".into()).or_default();
        let _held = entry.get_or_decode(|| Ok(7));
        for name in 0..10_000 {
            reserve(&mut cache, 1);
            cache.insert(name.to_string().into(), Arc::default());
        }
        assert!(cache.len() < 20 && cache.contains_key("held"));
    }
}
