//! Numbered objects whose drops are counted.

use std::sync::{Arc, Mutex};

/// For each object made, how often it was dropped.
#[derive(Clone, Default)]
pub struct Census(Arc<Mutex<Vec<u32>>>);

pub struct Object {
    pub id: usize,
    /// Set by the test that uses the object, and cleared by its reset.
    pub dirty: bool,
    /// Makes the reset refuse the object.
    pub refuse: bool,
    census: Census,
}

impl Census {
    pub fn make(&self) -> Object {
        let mut drops = self.0.lock().unwrap();
        drops.push(0);
        Object {
            id: drops.len() - 1,
            dirty: false,
            refuse: false,
            census: self.clone(),
        }
    }

    pub fn factory(&self) -> impl Fn() -> Object + use<> {
        let census = self.clone();
        move || census.make()
    }

    pub fn alive(&self) -> usize {
        let drops = self.0.lock().unwrap();
        drops.iter().filter(|&&count| count == 0).count()
    }

    pub fn assert_each_dropped_once(&self) {
        let drops = self.0.lock().unwrap();
        assert!(drops.iter().all(|&count| count == 1), "{drops:?}");
    }
}

impl Object {
    pub fn reset(&mut self) -> bool {
        self.dirty = false;
        !self.refuse
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        self.census.0.lock().unwrap()[self.id] += 1;
    }
}
