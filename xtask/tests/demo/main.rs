//! The demo, end to end, as a program.

mod faults;
mod playing;
mod relay;
mod runner;
