//! A save from one version of a game opens in the next.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sortie_prefs::{Error, Prefs};

use crate::{holding, path_in, reload, reload_lenient, scratch};

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize, Debug, PartialEq, Clone)] $item)* };
}

macro_rules! default {
    ($type:ident = $value:expr) => {
        impl Default for $type {
            fn default() -> Self {
                $value
            }
        }
    };
}

fn filled<T: DeserializeOwned + Serialize + Default>(old: &impl Serialize) -> Result<T, Error> {
    holding(old).load_or_default("player")
}

/// The path that the error for a dropped field names.
#[track_caller]
fn unknown_field<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    match result {
        Err(Error::UnknownField { path, .. }) => path,
        other => panic!("expected an unknown field, got {other:?}"),
    }
}

types! {
    struct OldStats { hp: i32 }
    struct Stats { hp: i32, luck: u8 }
}
const OLD: OldStats = OldStats { hp: 3 };
const DEFAULT: Stats = Stats { hp: 10, luck: 7 };
const FILLED: Stats = Stats { hp: 3, luck: 7 };

// These come last, to see the macros.
mod builds;
mod changed;
mod dropped;
mod false_alarms;
mod flattened;
mod new_fields;
mod unread;
