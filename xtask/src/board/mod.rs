//! Map files, and how a map is drawn.

mod files;
pub mod moving_ai;
mod picture;
mod shapes;
mod svg;
mod terminal;
mod terrain;

pub use files::{Board, load, load_with};
pub use picture::{Picture, View};
pub use terminal::Colours;
pub use terrain::{FOREST, HILL, PLAIN, WALL, WATER};
