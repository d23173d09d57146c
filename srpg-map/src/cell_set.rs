//! A set of cells that is cleared and iterated in time proportional to its contents.

use alloc::vec::Vec;
use core::fmt;

use crate::bits::{bit, ones};
use crate::cell_layout::CellLayout;
use crate::clone::clone_reusing_memory;
use crate::{Cell, Map};

/// A set of cells that a query, or [`Map::cell_set`], fills. Keep it and pass it again, and it
/// reuses its memory.
#[derive(Default)]
pub struct CellSet {
    pub(crate) layout: CellLayout,
    pub(crate) words: Vec<u64>,
    /// Lists each word that is not 0, once, so that clearing and walking skip the rest.
    used: Vec<usize>,
}

clone_reusing_memory!(CellSet: layout, words, used);

impl Map {
    /// Fills `set` with cells of the game's choice, such as a spell's area to [`show`](Self::show).
    /// Cells that are off the map are left out.
    ///
    /// ```
    /// # use sortie_srpg_map::*;
    /// # let mut map = Map::from_fn(Grid::Square, 0..4, 0..4, |_| Some(Terrain(0)))?;
    /// let mut beam = CellSet::default();
    /// map.cell_set(map.grid().line((0, 0), (9, 0)), &mut beam);
    /// map.show(&Reach::default(), &beam);
    /// assert_eq!(beam.len(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cell_set(&self, cells: impl IntoIterator<Item = Cell>, set: &mut CellSet) {
        set.reset(&self.layout);
        let indices = cells.into_iter().flat_map(|cell| self.index(cell));
        indices.for_each(|at| set.insert(at));
    }
}

impl CellSet {
    /// Whether `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.layout.index(cell).is_some_and(|at| self.has(at))
    }

    /// The cells, in an order that is the same on every run and platform.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        self.indices().map(|at| self.layout.cell(at))
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        let words = self.used.iter().map(|&word| self.words[word]);
        words.map(|bits| bits.count_ones() as usize).sum()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// Empties the set and fits it to a map.
    pub(crate) fn reset(&mut self, layout: &CellLayout) {
        for word in self.used.drain(..) {
            self.words[word] = 0;
        }
        self.layout = *layout;
        (self.words).resize(self.words.len().max(layout.words()), 0);
        self.used.reserve(layout.words());
    }

    pub(crate) fn has(&self, at: usize) -> bool {
        self.words[at / 64] & bit(at) != 0
    }

    pub(crate) fn insert(&mut self, at: usize) {
        self.insert_word(at / 64, bit(at));
    }

    pub(crate) fn insert_word(&mut self, word: usize, bits: u64) {
        if self.words[word] == 0 && bits != 0 {
            self.used.push(word);
        }
        self.words[word] |= bits;
    }

    /// Keeps only the cells that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.used.retain(|&word| {
            let bits = &mut self.words[word];
            for at in ones(word, *bits).filter(|&at| !keep(self.layout.cell(at))) {
                *bits &= !bit(at);
            }
            *bits != 0
        });
    }

    /// Makes the order of the cells independent of the order in which they were added.
    pub(crate) fn sort(&mut self) {
        self.used.sort_unstable();
    }

    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> {
        (self.used.iter()).flat_map(|&word| ones(word, self.words[word]))
    }
}

/// A number for each cell of a set.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellMap {
    pub cells: CellSet,
    /// Valid only at the indices in `cells`.
    numbers: Vec<u32>,
}

impl CellMap {
    pub fn reset(&mut self, layout: &CellLayout) {
        self.cells.reset(layout);
        let length = self.numbers.len().max(layout.slots());
        self.numbers.resize(length, 0);
    }

    pub fn get(&self, at: usize) -> Option<u32> {
        self.cells.has(at).then_some(self.numbers[at])
    }

    pub fn insert(&mut self, at: usize, number: u32) {
        self.cells.insert(at);
        self.numbers[at] = number;
    }

    /// Inserts a number if the cell has none as low, and returns whether it did.
    pub fn lower(&mut self, at: usize, number: u32) -> bool {
        let known = self.get(at).unwrap_or(u32::MAX);
        self.insert(at, number.min(known));
        number < known
    }
}

impl PartialEq for CellSet {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|cell| other.contains(cell))
    }
}

impl Eq for CellSet {}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
