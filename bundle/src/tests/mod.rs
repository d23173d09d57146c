//! Packing, reading and updating, end to end. `faulty_disk`, `host`, `stage` and `world` hold no tests.

mod crashes;
mod deltas;
mod faulty_disk;
mod groups;
mod host;
mod interruptions;
mod model;
mod network;
mod packing;
mod pinned;
mod publishing;
mod reading;
mod regrouping;
mod repair;
mod rules;
mod stage;
mod trust;
mod updating;
mod world;
