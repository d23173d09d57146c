//! The types that `set` takes and `get` gives.

use crate::value::Token;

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

macro_rules! scalars {
    ($($($type:ty),* => |$value:ident| $token:expr;)*) => {$($(
        impl Scalar for $type {
            #[inline]
            fn token(&self) -> Token<'_> {
                let $value = self;
                $token
            }
        }
    )*)*};
}

scalars! {
    i8, i16, i32, i64, i128, isize => |n| Token::signed(*n as _);
    u8, u16, u32, u64, u128, usize => |n| Token::unsigned(*n as _);
    bool => |b| Token::Bool(*b);
    f32 => |x| Token::F32(*x);
    f64 => |x| Token::F64(*x);
    str, String => |text| Token::Str(text);
    [u8], Vec<u8> => |bytes| Token::Bytes(bytes);
}

impl<const N: usize> Scalar for [u8; N] {
    fn token(&self) -> Token<'_> {
        Token::Bytes(self)
    }
}

impl<T: Scalar + ?Sized> Scalar for &T {
    fn token(&self) -> Token<'_> {
        (**self).token()
    }
}

macro_rules! from_scalars {
    ($($($type:ty),* => $convert:expr;)*) => {$($(
        impl<'a> FromScalar<'a> for $type {
            #[inline]
            fn from_token(token: Token<'a>) -> Option<Self> {
                $convert(token)
            }
        }
    )*)*};
}

from_scalars! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => integer;
    bool => Token::to_bool;
    f32 => |token| match token {
        Token::F32(x) => Some(x),
        Token::F64(x) => Some(x as f32).filter(|near| near.is_finite() == x.is_finite()),
        _ => exact_float(token, f32::MANTISSA_DIGITS).map(|x| x as f32),
    };
    f64 => |token| match token {
        Token::F32(x) => Some(x.into()),
        Token::F64(x) => Some(x),
        _ => exact_float(token, f64::MANTISSA_DIGITS),
    };
    &'a str => Token::to_str;
    &'a [u8] => |token| match token {
        Token::Bytes(bytes) | Token::ByteList(bytes) => Some(bytes),
        _ => None,
    };
    String => |token| <&str>::from_token(token).map(Into::into);
    Vec<u8> => |token| <&[u8]>::from_token(token).map(Into::into);
}

#[inline]
fn integer<T: TryFrom<i64> + TryFrom<u128> + TryFrom<i128>>(token: Token<'_>) -> Option<T> {
    match token {
        Token::Int(n) => T::try_from(n).ok(),
        Token::Above(n) => T::try_from(n).ok(),
        Token::Below(n) => T::try_from(n).ok(),
        _ => None,
    }
}

/// An integer, if a float with this many significant bits holds it exactly.
fn exact_float(token: Token<'_>, digits: u32) -> Option<f64> {
    let signed = integer::<i128>(token);
    let magnitude = signed.map(i128::unsigned_abs).or_else(|| integer(token))?;
    let is_exact = magnitude.leading_zeros() + magnitude.trailing_zeros() + digits >= u128::BITS;
    is_exact.then(|| signed.map_or(magnitude as f64, |n| n as f64))
}
