//! Reading scene tables, as exporters and people write them.

use sortie_bundle::scene::{Lightmap, Scene, SceneError, Transform};

pub const HARBOUR: &str = include_str!("harbour.xml");

pub fn harbour() -> Scene {
    Scene::from_xml(HARBOUR.as_bytes()).unwrap()
}

fn edited(edits: &[(&str, &str)]) -> Result<Scene, SceneError> {
    let mut xml = HARBOUR.to_owned();
    for (from, to) in edits {
        assert!(xml.contains(from), "{from}");
        xml = xml.replace(from, to);
    }
    Scene::from_xml(xml.as_bytes())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn values_are_read_and_absent_ones_take_their_defaults() {
    let scene = harbour();
    assert_eq!(scene.level(), "Harbour");
    let [pier, unnamed, _] = scene.groups() else {
        panic!("{scene:?}")
    };
    assert_eq!(pier.name, "码头");
    assert_eq!(unnamed.name, "");
    let transform = Transform {
        position: [12.5, 0.0, -4.0],
        rotation: [30.0, 0.0, 0.0],
        scale: [1.0, 3.0, 1.0],
    };
    assert_eq!(pier.nodes[0].transform, transform);
    assert_eq!(pier.nodes[1].transform.scale, [1.0; 3]);
    let [case, lid] = &pier.nodes[0].meshes[..] else {
        panic!("{pier:?}")
    };
    assert_eq!(case.name, "box");
    assert_eq!(case.shader, "Lit");
    assert_eq!(case.color, Some([0.75, 0.0, 0.25, 1.0]));
    assert_eq!(lid.color, None);
}

#[test]
fn only_a_static_mesh_with_an_index_has_a_lightmap() {
    let scene = harbour();
    let nodes = scene.groups().iter().flat_map(|group| &group.nodes);
    let meshes = nodes.flat_map(|node| &node.meshes);
    let lights: Vec<_> = meshes.map(|mesh| (mesh.is_static, mesh.lightmap)).collect();
    let index = 2;
    let offset = [0.125, 0.0, 0.0, 2e-6];
    let baked = Some(Lightmap { index, offset });
    assert_eq!(lights, [(true, baked), (false, None), (true, None)]);
}

#[test]
fn resources_are_listed_once_in_the_order_first_seen() {
    assert!(harbour().resources().eq(["Crate", "Rope & hook", "Skiff"]));
    assert_eq!(Scene::from_xml(b"<Root/>").unwrap().resources().len(), 0);
}

#[test]
fn other_spellings_give_the_same_scene() {
    let spellings: [&[_]; 10] = [
        &[("Root", "a"), ("Group", "a"), ("Node", "a")],
        &[("<Mesh ", "<Renderer "), ("</Mesh>", "</Renderer>")],
        &[("<?xml", "\u{feff}<?xml"), ("\n", "\r\n\r\n")],
        &[("\"0.", "\"0,"), ("12.5", "12,5"), ("\"-", "\"\u{2212}")],
        &[("True", " TRUE "), ("False", "0"), ("\"30\"", "\" +30 \"")],
        &[("Transform", "transform"), ("posX", "PosX")],
        &[("<MeshRenderer>", "<Collider r='1'/><!-- --><MeshRenderer>")],
        &[("utf-8", "utf-16")],
        &[("<Color ", "<a:Color xmlns:a='urn:game' ")],
        &[("<Root ", "<Root xmlns='urn:game' version='2' ")],
    ];
    for edits in spellings {
        assert_eq!(edited(edits), Ok(harbour()), "{edits:?}");
    }
}

#[test]
fn other_encodings_give_the_same_scene() {
    let marked = format!("\u{feff}{HARBOUR}");
    let chinese = HARBOUR.replace("utf-8", "GB2312");
    let (before, after) = chinese.split_once("码头").unwrap();
    for bytes in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        [before.as_bytes(), b"\xc2\xeb\xcd\xb7", after.as_bytes()].concat(),
    ] {
        assert_eq!(Scene::from_xml(&bytes), Ok(harbour()));
    }
}

#[test]
fn an_encoding_that_cannot_be_read_is_refused_by_name() {
    let marked = format!("\u{feff}{HARBOUR}");
    let utf32 = marked
        .chars()
        .flat_map(|character| u32::from(character).to_le_bytes());
    for (bytes, words) in [
        (HARBOUR.replace("utf-8", "IBM037").into_bytes(), "IBM037"),
        (utf32.collect(), "UTF-32"),
        (utf16(HARBOUR, u16::to_be_bytes), "UTF-16 without"),
        (
            b"<a>\n<b name='\xe9'/></a>".to_vec(),
            "line 2: the text is not UTF-8",
        ),
    ] {
        let error = Scene::from_xml(&bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

/// Each fault is a text in the harbour, what replaces it, and how the error must then start.
#[track_caller]
fn assert_refused(faults: &[(&str, &str, &str)]) {
    for &(from, to, start) in faults {
        let error = edited(&[(from, to)]).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn a_bad_value_is_named_with_its_line_and_never_defaulted() {
    assert_refused(&[
        ("12.5", "1.2.5", r#"line 6: posX="1.2.5" is not a number"#),
        ("12.5", "", r#"line 6: posX="" is not"#),
        ("12.5", "NaN", r#"line 6: posX="NaN" is not"#),
        ("12.5", "1e39", r#"line 6: posX="1e39" is not"#),
        ("12.5", "1,250.5", r#"line 6: posX="1,250.5" is not"#),
        (
            "12.5",
            "1,250",
            r#"line 6: posX="1,250" could be thousands"#,
        ),
        (
            "rotX",
            "rotW",
            r#"line 6: rotW="30" is part of a quaternion"#,
        ),
        ("r=\"1\"", "r=\"red\"", r#"line 13: r="red" is not"#),
        ("False", "no", r#"line 14: IsStatic="no" is neither"#),
        (
            "x=\"2\"",
            "x=\"2.5\"",
            r#"line 10: LightmapIndex="2.5" is not"#,
        ),
    ]);
}

#[test]
fn a_wrong_element_is_named_with_its_line() {
    assert_refused(&[
        (" name=\"Skiff\"", "", "line 31: <Node> needs a name"),
        (
            "<Color r",
            "<Color/><Color r",
            "line 13: <Color> is given twice",
        ),
        (
            "<Group>",
            "<Group><MeshRenderer/>",
            "line 20: <MeshRenderer> cannot be in a group",
        ),
        (
            "<MeshRenderer>",
            "<Node><Transform/></Node><MeshRenderer>",
            "line 7: <Node> is inside",
        ),
        (
            "<MeshRenderer>",
            "<Node name='Lid'/><MeshRenderer>",
            "line 7: <Node> is inside",
        ),
        (
            "<MeshRenderer>",
            "<MeshRenderer Shader='Lit'>",
            r#"line 7: Shader="Lit" belongs"#,
        ),
        (
            "<Color r",
            "<Transform/><Color r",
            "line 13: <Transform> cannot be in a mesh",
        ),
        (
            "<Group>",
            "<Group><Transform><posX>3</posX></Transform>",
            "line 20: <Transform> takes attributes",
        ),
        (
            "<Group>",
            "<Group><Transform><Node name='Oak'/></Transform>",
            "line 20: <Transform> takes attributes",
        ),
    ]);
}

#[test]
fn broken_xml_is_named_with_its_line() {
    assert_refused(&[
        ("&amp;", "&", "line 18: not well-formed XML"),
        ("</Root>\n", "", "line 33: not well-formed XML"),
        ("12.5\"", "12.5", "line 6: not well-formed XML"),
        ("rotX", "posX", "line 6: not well-formed XML"),
        ("</MeshRenderer>", "</Node>", "line 16: not well-formed XML"),
        (
            "</Root>",
            "</Root>\n<Root/>",
            "line 34: not well-formed XML",
        ),
        (" posZ", ",posZ", "line 6: not well-formed XML"),
        (" posZ", "\u{3000}posZ", "line 6: not well-formed XML"),
        (
            "<Group>",
            "<!-- <Group><!-- -->",
            "line 20: not well-formed XML",
        ),
        ("<Group>", "<Group>&pier;", "line 20: not well-formed XML"),
        ("<Group>", "<Group>\0\0\0", "line 20: not well-formed XML"),
        ("</Root>", "</Root>\nRoot", "line 34: not well-formed XML"),
    ]);
}

#[test]
fn three_decimals_are_a_fraction_in_a_file_that_keeps_to_one_mark() {
    for edits in [
        &[("12.5", "1.250")][..],
        &[("12.5", "1,250"), ("\"0.", "\"0,")],
    ] {
        let scene = edited(edits).unwrap();
        assert_eq!(scene.groups()[0].nodes[0].transform.position[0], 1.25);
    }
}

#[test]
fn deep_nesting_and_entity_bombs_are_errors() {
    let deep = "<a name='a'>".repeat(100_000) + &"</a>".repeat(100_000);
    let bomb = "<!DOCTYPE a [<!ENTITY b 'bb'><!ENTITY c '&b;&b;'>]><a level='&c;'/>";
    assert!(Scene::from_xml(deep.as_bytes()).is_err());
    assert!(Scene::from_xml(bomb.as_bytes()).is_err());
}

#[test]
fn the_stored_form_is_pinned_and_versioned() {
    let mut stored = include_bytes!("harbour-v1.postcard").to_vec();
    assert_eq!(postcard::from_bytes(&stored), Ok(harbour()));
    assert_eq!(postcard::to_allocvec(&harbour()).unwrap(), stored);
    stored[0] = 1;
    assert!(postcard::from_bytes::<Scene>(&stored).is_err());
}

#[test]
fn unitys_indexes_for_no_lightmap_give_none() {
    for (index, is_baked) in [
        (0, true),
        (253, true),
        (254, false),
        (255, false),
        (256, true),
        (65534, false),
        (65535, false),
    ] {
        let scene = edited(&[("x=\"2\"", &format!("x=\"{index}\""))]).unwrap();
        let lightmap = scene.groups()[0].nodes[0].meshes[0].lightmap;
        assert_eq!(lightmap.map(|map| map.index), is_baked.then_some(index));
    }
}
