//! What a game says about how a unit moves in one query.

use core::fmt;

use super::move_class::MoveClass;
use super::vision::Vision;
use crate::geometry::Cell;

/// How a unit moves in one query. [`MoveClass::points`] makes one, at no cost. It is `Send` and
/// `Sync`, so several threads can ask queries with it.
///
/// ```
/// # use sortie_srpg_map::*;
/// # let wings = MoveClass::new([(Terrain(0), 1)]);
/// let ghost = wings.points(6).through_enemies().over_obstacles().ignoring_zones();
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Mover<'a> {
    pub(crate) class: &'a MoveClass,
    pub(crate) points: u32,
    pub(crate) through_enemies: bool,
    pub(crate) over_obstacles: bool,
    pub(crate) ignores_zones: bool,
    pub(crate) start: Option<Cell>,
    pub(crate) without: Option<u64>,
    pub(crate) fog: Option<&'a Vision>,
    pub(crate) step_rule: Option<&'a (dyn Fn(Cell, Cell) -> Option<u8> + Sync)>,
}

impl MoveClass {
    /// A mover of this class, with so many points to spend each turn.
    pub fn points(&self, points: u32) -> Mover<'_> {
        Mover {
            class: self,
            points,
            through_enemies: false,
            over_obstacles: false,
            ignores_zones: false,
            start: None,
            without: None,
            fog: None,
            step_rule: None,
        }
    }
}

impl<'a> Mover<'a> {
    /// Lets the unit pass through enemies as it does through allies. Obstacles still block.
    pub fn through_enemies(mut self) -> Self {
        self.through_enemies = true;
        self
    }

    /// Lets the unit pass over obstacles. It cannot end its move on one, and walls still block.
    pub fn over_obstacles(mut self) -> Self {
        self.over_obstacles = true;
        self
    }

    /// Exempts the unit from zones of control.
    pub fn ignoring_zones(mut self) -> Self {
        self.ignores_zones = true;
        self
    }

    /// Makes the query as if the unit stood on `cell`, and no longer where it is. The query fails
    /// if the unit could not be put there. [`Map::walk`](crate::Map::walk) ignores this.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let mut reach = Reach::default();
    /// map.move_range(knight, &foot.points(1).starting_at((5, 0)), &mut reach)?;
    /// assert!(reach.can_end((6, 0)) && !reach.can_end((1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn starting_at(mut self, cell: Cell) -> Self {
        self.start = Some(cell);
        self
    }

    /// Makes the query as if one object were not on the map: it blocks nothing, has no zone of
    /// control and threatens nothing.
    pub fn without(mut self, id: u64) -> Self {
        self.without = Some(id);
        self
    }

    /// Makes the query with what one team sees. Units hidden from that team block nothing, have
    /// no zone of control and threaten nothing.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// map.place(2, (3, 0), Team(1))?;
    /// let mut vision = Vision::default();
    /// let mut reach = Reach::default();
    /// map.vision(Team(0), |_unit| 2, &mut vision);
    /// map.move_range(knight, &foot.points(5).in_fog(&vision), &mut reach)?;
    /// assert!(reach.can_end((3, 0))); // the enemy there is not seen
    /// # Ok::<(), Error>(())
    /// ```
    pub fn in_fog(mut self, vision: &'a Vision) -> Self {
        self.fog = Some(vision);
        self
    }

    /// Adds the game's own rule for a step from one cell to a neighbour, or along a link. `None`
    /// forbids the step, and `Some(extra)` adds to its cost. It is asked only about steps that all
    /// other rules allow.
    ///
    /// The rule must be `Sync`, so that threads can share the mover. A rule that counts or caches
    /// needs an atomic or a `Mutex` for that.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..9, 0..1, |_| Some(Terrain(0)))?;
    /// # let knight = 1;
    /// # let foot = MoveClass::new([(Terrain(0), 1)]);
    /// # map.place(knight, (0, 0), Team(0))?;
    /// let headwind = |from: Cell, to: Cell| Some(u8::from(to.0 > from.0));
    /// let mut reach = Reach::default();
    /// map.move_range(knight, &foot.points(9).step_rule(&headwind), &mut reach)?;
    /// assert_eq!(reach.cost((3, 0)), Some(6));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn step_rule(mut self, rule: &'a (dyn Fn(Cell, Cell) -> Option<u8> + Sync)) -> Self {
        self.step_rule = Some(rule);
        self
    }
}

impl fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} points of {:?}", self.points, self.class)
    }
}
