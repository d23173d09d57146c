#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod handle;
mod lease;
mod pool;
mod reset;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "std")]
mod shared;
mod slots;
mod stack;

pub use handle::Handle;
pub use lease::Lease;
pub use pool::{Pool, Stats};
pub use reset::Reset;
#[cfg(feature = "std")]
pub use shared::{Local, Shared};
pub use slots::Slots;
