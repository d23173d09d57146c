//! Every feature of `sortie-bundle` at two sizes, and the bounds on an update's cost.

mod bounds;
mod game;
mod library;
mod moves;
mod program;

#[global_allocator]
static HEAP: harness::Heap = harness::Heap;

fn main() {
    let scale = harness::Scale::from_args();
    let games = game::Games::default();
    library::reading(&scale, &games);
    library::loading(&scale, &games);
    library::scenes(&scale);
    library::publishing(&scale, &games);
    library::updating(&scale, &games);
    program::commands(&scale, &games);
    drop(games);
    bounds::check(&scale);
    moves::check(&scale);
}
