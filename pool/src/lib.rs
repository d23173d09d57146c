#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod handle;
pub mod iter;
mod lender;
mod list;
mod pool;
mod reset;
mod slots;
mod stack;

// Listed after `pool`, so that the docs show `Pool::new` before `Pool::lease`.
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
