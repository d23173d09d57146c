//! Unity's files from each platform.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};
use sortie_prefs::Prefs;

use crate::as_people_save_it;

fn imported(file: &[u8]) -> Value {
    let mut prefs = Prefs::in_memory();
    let count = prefs.import_unity(file).unwrap();
    assert_eq!(count, prefs.len());
    let keys = prefs.keys().map(|key| match prefs.get::<&[u8]>(key) {
        Some(bytes) => (key, json!(bytes)),
        None => (key, prefs.load(key).unwrap().unwrap()),
    });
    keys.collect()
}

#[track_caller]
fn gives(text: &str, expected: Value) {
    for file in as_people_save_it(text) {
        assert_eq!(imported(&file), expected);
    }
}

#[test]
#[ignore = "needs real games' files in $SORTIE_DATA/unity-prefs"]
fn real_games_files_give_their_expected_values() {
    let folder = PathBuf::from(env::var_os("SORTIE_DATA").unwrap()).join("unity-prefs");
    let mut count = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if let Some(file) = path.to_str().unwrap().strip_suffix(".expected.json") {
            let expected: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            assert_eq!(imported(&fs::read(file).unwrap()), expected, "{file}");
            count += 1;
        }
    }
    assert!(count >= 6);
}

#[test]
fn linux() {
    let expected = json!({
        "Level": -3, "Range": 4.0, "Comma": 0.5, "Empty": "", "Once": "WA==",
        "静音 & <more>": "田鼠", "Binary": [255, 0],
    });
    gives(include_str!("../files/linux.prefs"), expected);
}

#[test]
fn android() {
    let expected = json!({
        "Best Score": -10, "Volume": 0.025, "Tiny": 1e-5, "静音": "田鼠 1+1=2 & %41", "Empty": "",
        "Plugin": true, "Stamp": 638_814_816_000_000_000_i64,
    });
    gives(include_str!("../files/android.xml"), expected);
}

#[test]
fn android_with_a_plug_ins_set_and_null() {
    let expected = json!({ "gold": 5, "topics": ["news", "sales"] });
    gives(include_str!("../files/android-set.xml"), expected);
    gives("<map><null name='token'/></map>", json!({ "token": null }));
    let control = "<map><string name='a'>x&#1;&#10;&amp;#1;</string></map>";
    gives(control, json!({ "a": "x\u{1}\n&#1;" }));
}

#[test]
fn windows() {
    let expected = json!({
        "Lives": -2, "Volume": f64::from(0.025_f32), "max_h2": 7, "静音": "田鼠", "Größe": 1,
        "say \"hi\" \\": "", "Plain": "C:\\Games", "Second section": 1,
    });
    gives(include_str!("../files/windows.reg"), expected);
}

#[test]
fn apple() {
    let expected = json!({
        "FOV": 60.0, "Battles": -10, "静音": "田鼠 & co", "Empty": "", "Blob": [1, 2],
        "System": { "Seen": true, "Dates": ["2024-05-06T07:08:09Z"] },
    });
    assert_eq!(
        imported(include_bytes!("../files/apple-binary.plist")),
        expected
    );
    gives(include_str!("../files/apple-xml.plist"), expected);
}

#[test]
fn a_refused_file_names_the_cause_and_changes_nothing() {
    let reg = |line| format!("REGEDIT4\n[HKEY]\n\"a_h1\"=dword:00000001\n{line}");
    let linux =
        |line| format!("<unity_prefs>\n<pref name='a' type='int'>1</pref>\n{line}</unity_prefs>");
    let nested = |name| format!("<{name}>").repeat(100_000) + &format!("</{name}>").repeat(100_000);
    let deep = format!(
        "<plist><dict><key>a</key>{}</dict></plist>",
        nested("array")
    );
    for (file, reason) in [
        (String::new(), "empty"),
        ("volume=3".into(), "not Unity's"),
        ("<html></html>".into(), "not <html>"),
        (reg("\"b_h1\"=hex:41,\\"), "line 4: the file ends inside"),
        (
            reg("\"b_h1\"=hex:41,42"),
            "line 4: \"b_h1\" is a string that does not end in 00",
        ),
        (reg("\"b_h1\"=hex(4):00,00"), "does not have eight bytes"),
        (reg("\"b_h1\"=dword:123456789"), "not a dword"),
        (reg(r#""b_h1"="C:\Games""#), "a stray backslash"),
        (
            reg("[OTHER]\n\"a_h1\"=dword:00000002"),
            "line 5: the key \"a\" has two different values",
        ),
        (linux("<unity_prefs>"), "never closed"),
        (
            linux("<pref name='b' type='int'>1.5</pref>"),
            "line 3: \"b\" has the type int",
        ),
        (
            linux("<pref name='b' type='string'>plain!</pref>"),
            "not base64",
        ),
        (linux("<pref type='int'>1</pref>"), "has no `name`"),
        (
            linux("") + "<unity_prefs/>",
            "bad XML: unknown token at 3:15",
        ),
        (
            format!("<map><string name='a'>{}</string></map>", nested("a")),
            "inside a value",
        ),
        ("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>".into(), "DTD"),
        ("<plist><array/></plist>".into(), "expected a dictionary"),
        ("bplist00".into(), "bad plist"),
        (deep, "bad plist"),
    ] {
        let mut prefs = Prefs::in_memory();
        let error = prefs.import_unity(&file).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert!(prefs.is_empty());
    }
}

#[test]
fn a_small_plist_that_expands_without_end_is_refused() {
    // A dictionary, its key, forty arrays that each hold the next twice, and 60,000 bytes.
    let mut objects = vec![vec![0xd1, 1, 2], vec![0x51, b'a']];
    objects.extend((3..43).map(|next| vec![0xa2, next, next]));
    objects.push([&[0x4f, 0x11, 0xea, 0x60][..], &[0; 60_000]].concat());
    let mut file = b"bplist00".to_vec();
    let mut offsets = Vec::new();
    for object in &objects {
        offsets.push(file.len() as u8);
        file.extend(object);
    }
    let trailer = [0x0101, objects.len() as u64, 0, file.len() as u64];
    file.extend(offsets);
    for word in trailer {
        file.extend(word.to_be_bytes());
    }
    let error = Prefs::in_memory()
        .import_unity(file)
        .unwrap_err()
        .to_string();
    assert!(error.contains("expands past the limit"), "{error}");
}
