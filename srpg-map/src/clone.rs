//! `Clone` for the types that a game copies again and again to look ahead.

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
