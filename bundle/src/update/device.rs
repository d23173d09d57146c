//! The release that is installed, as a frame loop sees it while updates come and go.

use std::sync::{Arc, Mutex};

use crate::job::lock;
use crate::name::Preference;
use crate::read::Content;
use crate::read::packs::Packs;
use crate::store::Store;
use crate::store::state::{State, Trust};
use crate::{Bundle, Result};

/// What the clones of an updater share.
pub(super) struct Device {
    pub(super) store: Store,
    pub(super) trust: Trust,
    installed: Mutex<Arc<Packs>>,
    /// Held from loading a state to showing it in `installed`, so that an older one never follows.
    loading: Mutex<()>,
}

impl Device {
    pub(super) fn open(store: Store, trust: Trust) -> Result<Self> {
        let state = store.load(Some(&trust))?;
        // What a crash or Windows kept from going after the last update. A read-only store opens too.
        let _ = store.delete_strays(&state);
        let installed = Mutex::new(Arc::new(state.active));
        Ok(Self {
            store,
            trust,
            installed,
            loading: Mutex::default(),
        })
    }

    pub(super) fn load(&self) -> Result<State> {
        let _loading = lock(&self.loading);
        let state = self.store.load(Some(&self.trust))?;
        let active = Arc::new(state.active.clone());
        // The old one is unmapped outside the lock that the frame loop takes.
        let _old = std::mem::replace(&mut *lock(&self.installed), active);
        Ok(state)
    }

    pub(super) fn bundle(&self, preference: &Preference) -> Bundle {
        let content = Content::Packs(lock(&self.installed).clone());
        Bundle {
            content,
            preference: preference.clone(),
        }
    }
}
