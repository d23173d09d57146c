//! Reusing memory, so that a game can ask queries and copy maps in every frame without allocating.

use alloc::vec::Vec;

/// Makes `items` so many copies of `item`, in the memory that it has.
pub(crate) fn refill<T: Clone>(items: &mut Vec<T>, length: usize, item: T) {
    items.clear();
    items.resize(length, item);
}

/// Makes `items` at least so long. The items that it has stay as they are.
pub(crate) fn grow<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
    if items.len() < length {
        items.resize(length, T::default());
    }
}

/// Implements `Clone` for a struct, given all its fields. Unlike the derived one, its
/// `clone_from` reuses the memory that each field has.
macro_rules! clone_reusing_memory {
    ($name:ident $(<$key:ident>)?: $($field:ident),+) => {
        impl$(<$key: Clone>)? Clone for $name$(<$key>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }
    };
}

pub(crate) use clone_reusing_memory;
