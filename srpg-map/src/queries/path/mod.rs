//! The cheapest way to a goal, split into turns.
//!
//! Nearly always, one A* search finds the `end`, the path is traced back from there, and it is
//! walked to find where each turn ends. Two things can go wrong:
//!
//! - The goal is walled in. When A* takes long, a `flood` from the goal finds that out. If the
//!   nearest position will do, the aim's tolerance then rises until some position can be reached.
//! - No turn can pass the units on the cheapest path. A search `by_turns` then looks for another.
//!
//! `find` does these steps in order, and `result` is the `Path` that it fills. `arrow` fills one
//! from the player's cursor.

mod find;

mod arrow;
mod by_turns;
mod end;
mod flood;
mod result;

pub use result::Path;
