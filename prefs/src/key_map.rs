//! A map made for short text keys. Those are held in their entry, and are hashed and compared as a
//! few overlapping words, with no loop, no call and no pointer to follow.
//!
//! The index is a sparse row of positions rather than a `HashTable`, whose group search is a third
//! of a lookup this short. Entries only leave in bulk, so it needs no deletion.

use std::hash::{BuildHasher, Hasher};
use std::num::NonZeroU8;

use hashbrown::DefaultHashBuilder;

/// The longest key that is held inline.
const SHORT: usize = 31;
/// A free place in the index. It is past the end of `entries`.
const FREE: u32 = u32::MAX;

pub(crate) struct KeyMap<T> {
    /// In the order in which they were added.
    entries: Vec<Entry<T>>,
    /// Each entry's position, at its hash or the next free place. Its length is a power of two.
    index: Vec<u32>,
    hasher: DefaultHashBuilder,
}

/// One cache line, for an item of 32 bytes.
#[repr(align(64))]
struct Entry<T>(Key, T);

enum Key {
    /// `mark` is the length plus one, so that one compare checks the variant and the length.
    Short {
        mark: NonZeroU8,
        bytes: [u8; SHORT],
    },
    Long(Box<[u8]>),
}

impl Key {
    const EMPTY: Self = Self::Short {
        mark: NonZeroU8::MIN,
        bytes: [0; SHORT],
    };

    /// Turns `EMPTY` into `key`. In place, since moving bytes that were just copied is slow.
    #[inline(always)]
    fn fill(&mut self, key: &[u8]) {
        match self {
            Self::Short { mark, bytes } if key.len() <= SHORT => {
                *mark = NonZeroU8::MIN.saturating_add(key.len() as u8);
                bytes[..key.len()].copy_from_slice(key);
            }
            _ => *self = Self::Long(key.into()),
        }
    }

    #[inline(always)]
    fn of_len(&self, len: usize) -> Option<&[u8]> {
        match self {
            Self::Short { mark, bytes } if mark.get() == len as u8 + 1 => bytes.get(..len),
            _ => None,
        }
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Short { mark, bytes } => &bytes[..usize::from(mark.get() - 1)],
            Self::Long(bytes) => bytes,
        }
    }
}

/// The place in the index for a key that was not found.
pub(crate) struct Vacancy(usize);

/// What a new key holds. A constant, since moving a value that was just made is slow.
pub(crate) trait Blank {
    const BLANK: Self;
}

impl<T: Blank> KeyMap<T> {
    pub(crate) fn with_capacity(keys: usize) -> Self {
        let hasher = DefaultHashBuilder::default();
        Self {
            entries: Vec::with_capacity(keys),
            index: free_index(keys),
            hasher,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u8], &T)> {
        self.entries
            .iter()
            .map(|Entry(key, item)| (key.bytes(), item))
    }

    #[inline(always)]
    pub(crate) fn at(&mut self, position: usize) -> &mut T {
        &mut self.entries[position].1
    }

    pub(crate) fn entry_at(&mut self, position: usize) -> (&[u8], &mut T) {
        let Entry(key, item) = &mut self.entries[position];
        (key.bytes(), item)
    }

    /// The position and item of a key.
    #[inline(always)]
    pub(crate) fn find(&self, key: &[u8]) -> Result<(usize, &T), Vacancy> {
        self.search(key, usize::MAX)
            .expect("the index has a free place")
    }

    /// As `find`, for most keys. It looks in one place, and so is small enough to inline.
    #[inline(always)]
    pub(crate) fn glance(&self, key: &[u8]) -> Option<(usize, &T)> {
        if key.len() > SHORT {
            None
        } else {
            self.search(key, 1)?.ok()
        }
    }

    /// `None` if that many places do not settle it.
    #[inline(always)]
    fn search(&self, key: &[u8], places: usize) -> Option<Result<(usize, &T), Vacancy>> {
        // Each arm hashes for itself, so that the length is tested once.
        if key.len() <= 16 {
            let word = one_word(key);
            let same = |held: &[u8]| one_word(held) == word;
            self.probe(self.hash(key), places, |held| {
                held.of_len(key.len()).is_some_and(same)
            })
        } else if key.len() <= SHORT {
            let (start, end) = two_words(key);
            let same = |held: &[u8]| two_words(held).0 == start && two_words(held).1 == end;
            self.probe(self.hash(key), places, |held| {
                held.of_len(key.len()).is_some_and(same)
            })
        } else {
            self.probe(self.hash(key), places, |held| held.bytes() == key)
        }
    }

    #[inline(always)]
    fn hash(&self, key: &[u8]) -> u64 {
        let mut state = self.hasher.build_hasher();
        if key.len() <= 16 {
            state.write_u128(one_word(key) ^ key.len() as u128);
        } else if key.len() <= SHORT {
            let (start, end) = two_words(key);
            state.write_u128(start ^ key.len() as u128);
            state.write_u128(end);
        } else {
            state.write(key);
        }
        state.finish()
    }

    #[inline(always)]
    fn probe(
        &self,
        hash: u64,
        places: usize,
        is_it: impl Fn(&Key) -> bool,
    ) -> Option<Result<(usize, &T), Vacancy>> {
        for step in 0..places {
            let place = (hash as usize).wrapping_add(step) & (self.index.len() - 1);
            let position = *self.index.get(place)? as usize;
            match self.entries.get(position) {
                Some(Entry(key, item)) if is_it(key) => return Some(Ok((position, item))),
                Some(_) => {}
                None => return Some(Err(Vacancy(place))),
            }
        }
        None
    }

    /// Adds the key that `find` has just missed, with a blank item, and gives its position.
    #[inline(always)]
    pub(crate) fn insert(&mut self, vacancy: Vacancy, key: &[u8]) -> usize {
        let position = self.entries.len();
        assert!(position < FREE as usize, "too many keys");
        self.index[vacancy.0] = position as u32;
        self.entries.push(const { Entry(Key::EMPTY, T::BLANK) });
        self.entries[position].0.fill(key);
        if places_for(self.entries.len()) > self.index.len() {
            self.rebuild_index();
        }
        position
    }

    /// Changes the positions of the entries that stay.
    pub(crate) fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.entries.retain(|Entry(_, item)| keep(item));
        self.rebuild_index();
    }

    fn rebuild_index(&mut self) {
        self.index = free_index(self.entries.len());
        for (position, Entry(key, _)) in self.entries.iter().enumerate() {
            let mask = self.index.len() - 1;
            let mut place = self.hash(key.bytes()) as usize & mask;
            while self.index[place] != FREE {
                place = (place + 1) & mask;
            }
            self.index[place] = position as u32;
        }
    }
}

/// How long the index must be for most searches to end at their first place. While it is small
/// enough to stay in the cache, more room is cheap.
fn places_for(keys: usize) -> usize {
    4 * (keys + keys.clamp(2, 1024))
}

fn free_index(keys: usize) -> Vec<u32> {
    vec![FREE; places_for(keys).next_power_of_two()]
}

/// Every byte of a key of up to 16: its start and its end, which may overlap.
#[inline(always)]
fn one_word(key: &[u8]) -> u128 {
    let [start, end] = if let (Some(start), Some(end)) = (key.first_chunk(), key.last_chunk()) {
        [u64::from_le_bytes(*start), u64::from_le_bytes(*end)]
    } else if let (Some(start), Some(end)) = (key.first_chunk(), key.last_chunk()) {
        [
            u32::from_le_bytes(*start).into(),
            u32::from_le_bytes(*end).into(),
        ]
    } else if let (Some(&start), Some(&end)) = (key.first(), key.last()) {
        [
            u64::from(start) << 8,
            u16::from_le_bytes([key[key.len() / 2], end]).into(),
        ]
    } else {
        [0, 0]
    };
    u128::from(start) | u128::from(end) << 64
}

/// Every byte of a key of 16 to 32.
#[inline(always)]
fn two_words(key: &[u8]) -> (u128, u128) {
    let word = |bytes: Option<&[u8; 16]>| bytes.map_or(0, |bytes| u128::from_le_bytes(*bytes));
    (word(key.first_chunk()), word(key.last_chunk()))
}
