//! The keys and values that the game reads and sets, and which of them have changed.

use crate::journal::{Changes, Journal, Record, Records};
use crate::key_map::{Blank, KeyMap};
use crate::value::{Token, Value};

pub(crate) struct Table {
    entries: KeyMap<Entry>,
    /// The position of each entry that is not `State::Saved`.
    changed: Vec<usize>,
    /// How many entries have a value.
    len: usize,
    /// The sum of `weight` over those entries.
    live: usize,
    /// How many entries the last sweep had to keep.
    kept: usize,
}

struct Entry {
    /// A removed key keeps its entry until a sweep.
    value: Option<Value>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Saved,
    Changed,
    /// Changed, and the last save has no such key.
    Added,
}

impl Blank for Entry {
    const BLANK: Self = Self {
        value: None,
        state: State::Saved,
    };
}

impl Entry {
    /// Whether it holds a value, or a removal that is still to be saved.
    fn matters(&self) -> bool {
        self.value.is_some() || self.state == State::Changed
    }
}

/// No less than the length of a key's record, and nothing if it has no value.
#[inline]
fn weight(key: &[u8], value: Option<&Value>) -> usize {
    match value {
        Some(Value::Long(encoded)) => key.len() + encoded.len() + 32,
        Some(_) => key.len() + 32,
        None => 0,
    }
}

impl Table {
    /// What the journal has saved, with nothing changed.
    pub(crate) fn replay(journal: &Journal) -> Self {
        let (mut entries, mut len) = (KeyMap::<Entry>::with_capacity(journal.keys), 0);
        let mut live = 0;
        for Record { key, value } in Records(journal.saved()) {
            let position = match entries.find(key) {
                Ok((position, _)) => position,
                Err(vacancy) => entries.insert(vacancy, key),
            };
            let held = &mut entries.at(position).value;
            len = len + usize::from(!value.is_empty()) - usize::from(held.is_some());
            live -= weight(key, held.as_ref());
            match value {
                [] => *held = None,
                _ => *held = Some(Value::new(value)),
            }
            live += weight(key, held.as_ref());
        }
        Self {
            entries,
            changed: Vec::new(),
            len,
            live,
            kept: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(never)]
    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.entries.find(key.as_bytes()).ok()?.1.value.as_ref()
    }

    /// Gives a key's value to `convert`, if it is a scalar.
    #[inline(always)]
    pub(crate) fn scalar<'a, T>(
        &'a self,
        key: &str,
        convert: impl FnOnce(Token<'a>) -> Option<T>,
    ) -> Option<T> {
        let value = match self.entries.glance(key.as_bytes()) {
            Some((
                _,
                Entry {
                    value: Some(Value::Int(n)),
                    ..
                },
            )) => return convert(Token::Int(*n)),
            Some((_, entry)) => entry.value.as_ref(),
            None => self.get(key),
        };
        match value? {
            Value::Int(n) => convert(Token::Int(*n)),
            other => convert(other.scalar()?),
        }
    }

    /// Every key and its value, sorted by key.
    pub(crate) fn sorted(&self) -> Vec<(&str, &Value)> {
        let entries = self.entries.iter();
        let mut live: Vec<_> = entries
            .filter_map(|(key, entry)| Some((str::from_utf8(key).ok()?, entry.value.as_ref()?)))
            .collect();
        live.sort_unstable_by_key(|entry| entry.0);
        live
    }

    #[inline(always)]
    pub(crate) fn set_int(&mut self, key: &str, n: i64) {
        if let Some((position, _)) = self.entries.glance(key.as_bytes())
            && let Entry {
                value: Some(Value::Int(old)),
                state,
            } = self.entries.at(position)
            && *state != State::Saved
        {
            *old = n;
        } else {
            self.set_any_int(key, n);
        }
    }

    #[inline(never)]
    fn set_any_int(&mut self, key: &str, n: i64) {
        let position = self.position(key);
        match &mut self.entries.at(position).value {
            Some(Value::Int(old)) if *old == n => {}
            Some(Value::Int(old)) => {
                *old = n;
                self.touch(position, State::Changed);
            }
            _ => self.replace(position, Some(Value::Int(n))),
        }
    }

    /// `encoded` is scrap afterwards.
    pub(crate) fn set_encoded(&mut self, key: &str, encoded: &mut Vec<u8>) {
        let position = self.position(key);
        let Some(old) = &mut self.entries.at(position).value else {
            return self.replace(position, Some(Value::new(encoded)));
        };
        let old_weight = weight(key.as_bytes(), Some(old));
        if old.assign(encoded) {
            self.live = self.live - old_weight + weight(key.as_bytes(), Some(old));
            self.touch(position, State::Changed);
        }
    }

    pub(crate) fn remove(&mut self, key: &str) -> bool {
        let Ok((position, Entry { value: Some(_), .. })) = self.entries.find(key.as_bytes()) else {
            return false;
        };
        self.replace(position, None);
        true
    }

    pub(crate) fn clear(&mut self) {
        for position in 0..self.entries.len() {
            if self.entries.at(position).value.is_some() {
                self.replace(position, None);
            }
        }
    }

    /// Where a key's entry is. One is made if need be.
    #[inline(always)]
    fn position(&mut self, key: &str) -> usize {
        match self.entries.find(key.as_bytes()) {
            Ok((position, _)) => position,
            Err(_) if self.entries.len() >= 2 * self.len.max(self.kept) + 64 => {
                self.sweep_and_add(key)
            }
            Err(vacancy) => self.entries.insert(vacancy, key.as_bytes()),
        }
    }

    /// Drops the entries of removed keys, which have come to outnumber the rest.
    #[cold]
    fn sweep_and_add(&mut self, key: &str) -> usize {
        self.entries.retain(Entry::matters);
        self.kept = self.entries.len();
        let states = self
            .entries
            .iter()
            .map(|(_, entry)| entry.state)
            .enumerate();
        self.changed = states
            .filter(|entry| entry.1 != State::Saved)
            .map(|entry| entry.0)
            .collect();
        self.position(key)
    }

    /// `value` differs from what is there.
    fn replace(&mut self, position: usize, value: Option<Value>) {
        self.len += usize::from(value.is_some());
        let (key, entry) = self.entries.entry_at(position);
        self.live += weight(key, value.as_ref());
        let old = std::mem::replace(&mut entry.value, value);
        self.live -= weight(key, old.as_ref());
        self.len -= usize::from(old.is_some());
        self.touch(
            position,
            if old.is_some() {
                State::Changed
            } else {
                State::Added
            },
        );
    }

    fn touch(&mut self, position: usize, state: State) {
        let entry = self.entries.at(position);
        if entry.state == State::Saved {
            entry.state = state;
            self.changed.push(position);
        }
    }

    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// A record of each change, which from now on counts as saved.
    pub(crate) fn take_changes(&mut self, buffer: &mut Vec<u8>) -> Changes {
        let mut records = Vec::new();
        for position in self.changed.drain(..) {
            let (key, entry) = self.entries.entry_at(position);
            if entry.matters() {
                let value = entry
                    .value
                    .as_ref()
                    .map_or(&[][..], |value| value.packed(buffer));
                Record { key, value }.write(&mut records);
            }
            entry.state = State::Saved;
        }
        Changes {
            records,
            live: self.live,
        }
    }
}
