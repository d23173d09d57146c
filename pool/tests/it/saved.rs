//! `Slots` in a save file.

use serde_json::json;
use sortie_pool::{Handle, Slots};

use crate::slots::{assert_the_call_decides, four_spawned};

/// Saves `slots`, and gives what loads.
pub fn reload(slots: &Slots<Vec<u8>>) -> Slots<Vec<u8>> {
    let bytes = postcard::to_allocvec(slots).unwrap();
    postcard::from_bytes(&bytes).unwrap()
}

fn handle(slot: u32, generation: u32) -> Handle<String> {
    let bits = (u64::from(generation) << 32) | u64::from(slot);
    Handle::try_from(bits).unwrap()
}

#[test]
fn version_1_is_pinned() {
    let text = include_str!("../pinned/slots-v1.json").trim_end();
    let bytes = include_bytes!("../pinned/slots-v1.postcard");
    let loaded: [Slots<String>; 2] = [
        serde_json::from_str(text).unwrap(),
        postcard::from_bytes(bytes).unwrap(),
    ];
    for mut slots in loaded {
        assert_eq!(serde_json::to_string(&slots).unwrap(), text);
        assert_eq!(postcard::to_allocvec(&slots).unwrap(), bytes);
        assert!(slots.values().eq(["Cid", "Ash"]));
        assert_eq!(slots[handle(0, 2)], "Ash");
        assert!(!slots.contains(handle(0, 1)));
        assert_eq!(
            [(); 2].map(|()| slots.spawn().0),
            [handle(1, 3), handle(4, 1)]
        );
    }
}

#[test]
fn loaded_slots_drop_and_keep_the_dead_as_the_saved_ones_did() {
    assert_the_call_decides(|| reload(&four_spawned()));
}

#[test]
fn a_slot_retires_rather_than_wrap_its_generation() {
    let last = handle(0, u32::MAX);
    let saved = json!({"V1": {"live": [[last, "old"]], "free": [], "retired": []}});
    let mut slots: Slots<String> = serde_json::from_value(saved).unwrap();
    assert!(slots.despawn(last));
    let saved = serde_json::to_value(&slots).unwrap();
    for mut slots in [slots, serde_json::from_value(saved).unwrap()] {
        assert_eq!(
            [(); 2].map(|()| slots.spawn().0),
            [handle(1, 1), handle(2, 1)]
        );
        assert!(!slots.contains(last) && !slots.contains(handle(0, 1)));
    }
}

#[test]
fn a_save_that_breaks_an_invariant_is_refused_with_the_cause() {
    let v1 = |live, free, retired| json!({"V1": {"live": live, "free": free, "retired": retired}});
    let first = json!([[handle(0, 1), "a"]]);
    let none = json!([]);
    for (saved, cause) in [
        (v1(&first, json!([handle(0, 2)]), json!([])), "slot 0 twice"),
        (v1(&first, json!([]), json!([0])), "slot 0 twice"),
        (
            v1(&none, json!([handle(u32::MAX, 1)]), json!([])),
            "slot 4294967295, but hold only 1",
        ),
        (v1(&none, json!([0]), json!([])), "nonzero"),
        (json!({"V2": {}}), "unknown variant `V2`"),
    ] {
        let error = serde_json::from_value::<Slots<String>>(saved).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
