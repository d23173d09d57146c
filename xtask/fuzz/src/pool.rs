//! Whatever loads as `Slots` behaves as `Slots`.

use std::collections::HashSet;

use sortie_pool::Slots;

pub fn slots(bytes: &[u8]) {
    let Ok(mut slots) = postcard::from_bytes::<Slots<String>>(bytes) else {
        return;
    };

    // Every handle that the slots have given out. None may be given twice.
    let mut handles = HashSet::new();
    for (handle, object) in slots.iter() {
        let is_new = handles.insert(handle);
        assert!(is_new);
        assert!(std::ptr::eq(&slots[handle], object));
    }

    slots.retain(|_, text| text.len().is_multiple_of(2));
    let saved = postcard::to_allocvec(&slots).unwrap();
    let mut loaded: Slots<String> = postcard::from_bytes(&saved).unwrap();
    assert!(loaded.iter().eq(slots.iter()));

    // The loaded copy gives out the same handles as the original, in free slots and in new ones.
    let spawns = handles.len() + 8;
    for _ in 0..spawns {
        let (handle, object) = slots.spawn();
        assert!(object.is_empty());
        let is_new = handles.insert(handle);
        assert!(is_new);

        let (loaded_handle, _) = loaded.spawn();
        assert_eq!(loaded_handle, handle);
    }

    let live = slots.len();
    let mut despawned = 0;
    for handle in handles {
        if slots.despawn(handle) {
            despawned += 1;
        }
    }
    assert_eq!(despawned, live);
}
