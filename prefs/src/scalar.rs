//! The types that `set` takes and `get` gives.

use crate::value::{Token, narrow_to_f32};

/// What [`Prefs::set`](crate::Prefs::set) takes: any integer or float, `bool`, strings, bytes, and
/// references to these. It cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(note = "use `Prefs::store` for any other `Serialize` type")]
pub trait Scalar {
    #[doc(hidden)]
    fn token(&self) -> Token<'_>;
}

/// What [`Prefs::get`](crate::Prefs::get) gives: any integer or float, `bool`, `&str`, `String`,
/// `&[u8]` and `Vec<u8>`. It cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(note = "use `Prefs::load` for any other `Deserialize` type")]
pub trait FromScalar<'a>: Sized {
    #[doc(hidden)]
    fn from_token(token: Token<'a>) -> Option<Self>;
}

/// Implements both traits for integer types, which `$make_token` takes once they are widened.
macro_rules! integers {
    ($make_token:path, $wide:ty, [$($type:ty),*]) => {$(
        impl Scalar for $type {
            #[inline]
            fn token(&self) -> Token<'_> {
                $make_token(*self as $wide)
            }
        }

        impl FromScalar<'_> for $type {
            #[inline]
            fn from_token(token: Token<'_>) -> Option<Self> {
                match token {
                    Token::Int(number) => Self::try_from(number).ok(),
                    Token::Above(number) => Self::try_from(number).ok(),
                    Token::Below(number) => Self::try_from(number).ok(),
                    _ => None,
                }
            }
        }
    )*};
}

integers!(Token::signed, i128, [i8, i16, i32, i64, i128, isize]);
integers!(Token::unsigned, u128, [u8, u16, u32, u64, u128, usize]);

impl Scalar for bool {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::Bool(*self)
    }
}

impl Scalar for f32 {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::F32(*self)
    }
}

impl Scalar for f64 {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::F64(*self)
    }
}

impl Scalar for str {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::Str(self)
    }
}

impl Scalar for String {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::Str(self)
    }
}

impl Scalar for [u8] {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::Bytes(self)
    }
}

impl Scalar for Vec<u8> {
    #[inline]
    fn token(&self) -> Token<'_> {
        Token::Bytes(self)
    }
}

impl<const N: usize> Scalar for [u8; N] {
    fn token(&self) -> Token<'_> {
        Token::Bytes(self)
    }
}

impl<T: Scalar + ?Sized> Scalar for &T {
    fn token(&self) -> Token<'_> {
        T::token(self)
    }
}

impl FromScalar<'_> for bool {
    #[inline]
    fn from_token(token: Token<'_>) -> Option<Self> {
        token.to_bool()
    }
}

impl FromScalar<'_> for f32 {
    #[inline]
    fn from_token(token: Token<'_>) -> Option<Self> {
        match token {
            Token::F32(float) => Some(float),
            Token::F64(wide) => narrow_to_f32(wide),
            _ => exact_float(token, f32::MANTISSA_DIGITS).map(|exact| exact as f32),
        }
    }
}

impl FromScalar<'_> for f64 {
    #[inline]
    fn from_token(token: Token<'_>) -> Option<Self> {
        match token {
            Token::F32(narrow) => Some(narrow.into()),
            Token::F64(float) => Some(float),
            _ => exact_float(token, f64::MANTISSA_DIGITS),
        }
    }
}

impl<'a> FromScalar<'a> for &'a str {
    #[inline]
    fn from_token(token: Token<'a>) -> Option<Self> {
        token.to_str()
    }
}

impl FromScalar<'_> for String {
    #[inline]
    fn from_token(token: Token<'_>) -> Option<Self> {
        token.to_str().map(String::from)
    }
}

impl<'a> FromScalar<'a> for &'a [u8] {
    #[inline]
    fn from_token(token: Token<'a>) -> Option<Self> {
        match token {
            Token::Bytes(bytes) | Token::ByteList(bytes) => Some(bytes),
            _ => None,
        }
    }
}

impl FromScalar<'_> for Vec<u8> {
    #[inline]
    fn from_token(token: Token<'_>) -> Option<Self> {
        <&[u8]>::from_token(token).map(Vec::from)
    }
}

/// An integer as a float, if a float with `mantissa_bits` holds it exactly.
fn exact_float(token: Token<'_>, mantissa_bits: u32) -> Option<f64> {
    let signed = i128::from_token(token);
    let magnitude = match signed {
        Some(number) => number.unsigned_abs(),
        None => u128::from_token(token)?,
    };

    // The zeros at either end need no room in the mantissa.
    let outer_zeros = magnitude.leading_zeros() + magnitude.trailing_zeros();
    let significant_bits = u128::BITS.saturating_sub(outer_zeros);
    if significant_bits > mantissa_bits {
        return None;
    }

    let float = magnitude as f64;
    let is_negative = signed.is_some_and(i128::is_negative);
    Some(if is_negative { -float } else { float })
}
