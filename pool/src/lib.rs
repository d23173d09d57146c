#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Each group of modules uses only the groups above it.
mod handle;
mod list;
mod reset;

mod stack;

mod lender;
mod slots;

mod pool;
#[cfg(feature = "serde")]
mod saved;

mod lease;

#[cfg(feature = "std")]
mod shared;

pub use handle::Handle;
pub use lease::Lease;
pub use pool::{Pool, Stats};
pub use reset::Reset;
#[cfg(feature = "std")]
pub use shared::{Local, Shared};
pub use slots::Slots;
