//! Finds a game's key in the name that Unity gave it in the Windows registry.
//!
//! The name is the key, `_h`, and a hash of the key's UTF-8. Windows may have taken that UTF-8 for
//! text in the player's code page, which garbles it. The hash tells which code page undoes that.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};

/// The code pages that are tried, in order. The first leaves a name as it is.
const CODE_PAGES: [&Encoding; 8] = [
    UTF_8,
    WINDOWS_1252,
    WINDOWS_1251,
    WINDOWS_1250,
    GBK,
    SHIFT_JIS,
    EUC_KR,
    BIG5,
];

/// The key that a value's name stands for. A name with no hash is its own key.
pub(super) fn from_name(name: &str) -> String {
    let Some((key, hash)) = name.rsplit_once("_h") else {
        return name.into();
    };
    let Ok(hash) = hash.parse::<u32>() else {
        return name.into();
    };

    for code_page in CODE_PAGES {
        let (bytes, _, _) = code_page.encode(key);
        if has_hash(&bytes, hash)
            && let Ok(restored) = str::from_utf8(&bytes)
        {
            return restored.into();
        }
    }
    key.into()
}

/// C leaves it open whether a `char` has a sign, so the hash may have been made either way.
fn has_hash(bytes: &[u8], hash: u32) -> bool {
    let unsigned = bytes.iter().map(|&byte| u32::from(byte));
    let signed = bytes.iter().map(|&byte| byte.cast_signed() as u32);
    djb2(unsigned) == hash || djb2(signed) == hash
}

/// Unity's hash of a key: djb2, in its form with an exclusive or.
fn djb2(characters: impl Iterator<Item = u32>) -> u32 {
    let mut hash: u32 = 5381;
    for character in characters {
        hash = hash.wrapping_mul(33) ^ character;
    }
    hash
}
