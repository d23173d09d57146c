//! Whatever loads as `Slots` behaves as `Slots`.

use std::collections::HashSet;

use sortie_pool::Slots;

pub fn slots(bytes: &[u8]) {
    let Ok(mut slots) = postcard::from_bytes::<Slots<String>>(bytes) else {
        return;
    };
    let mut given = HashSet::new();
    for (handle, object) in slots.iter() {
        assert!(given.insert(handle) && std::ptr::eq(&slots[handle], object));
    }
    slots.retain(|_, text| text.len().is_multiple_of(2));
    let saved = postcard::to_allocvec(&slots).unwrap();
    let mut loaded: Slots<String> = postcard::from_bytes(&saved).unwrap();
    assert!(loaded.iter().eq(slots.iter()));
    for _ in 0..given.len() + 8 {
        let (handle, object) = slots.spawn();
        assert!(object.is_empty() && given.insert(handle));
        assert_eq!(loaded.spawn().0, handle);
    }
    let live = slots.len();
    let despawned = given.into_iter().filter(|&handle| slots.despawn(handle));
    assert_eq!(despawned.count(), live);
}
