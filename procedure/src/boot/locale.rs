//! Which of the game's languages suits a player's locale. The groups of regions and the default
//! scripts are those of Unicode CLDR.

use alloc::{format, string::String};

/// The regions whose English is nearer to that of the US than to that of Britain.
const US_ENGLISH: &str = "as ca gu mh mp ph pr um us vi";
/// The Americas: their areas by number, and their countries.
const AMERICAS: &str = "003 005 013 019 021 029 419 ag ai ar aw bb bl bm bo bq br bs bv bz ca cl \
    co cr cu cw dm do ec fk gd gf gl gp gs gt gy hn ht jm kn ky lc mf mq ms mx ni pa pe pm pr py \
    sr sv sx tc tt us uy vc ve vg vi";
/// The countries of north-west Africa, which share their Arabic.
const MAGHREB: &str = "dz eh ly ma mr tn";
/// Hong Kong and Macao, which share their Chinese.
const HONG_KONG_AND_MACAO: &str = "hk mo";

/// The tag among `available` that best serves a reader of `wanted`, or `None` when none is in
/// that language. An exact tag always wins. After that the script counts, then the region, then
/// CLDR's group of regions. The earlier tag wins a tie.
///
/// Tags are BCP 47 or POSIX locales, in any letter case.
///
/// ```
/// use sortie_procedure::boot::match_language;
///
/// let available = ["en-us", "es-ES", "es-419", "zh-cn", "zh-tw"];
/// assert_eq!(match_language(&available, "en_GB.UTF-8"), Some("en-us"));
/// assert_eq!(match_language(&available, "es-MX"), Some("es-419"));
/// assert_eq!(match_language(&available, "zh-HK"), Some("zh-tw"));
/// assert_eq!(match_language(&available, "fr"), None);
/// ```
pub fn match_language<'a>(available: &'a [impl AsRef<str>], wanted: &str) -> Option<&'a str> {
    let wanted_tag = normalize(wanted);
    let wanted = Locale::parse(&wanted_tag);

    let mut best = None;
    let mut best_distance = None;
    for tag in available {
        let normalized = normalize(tag.as_ref());
        let offered = Locale::parse(&normalized);
        if offered.language != wanted.language {
            continue;
        }

        let distance = Distance::between(&offered, &wanted);
        if best_distance.is_none_or(|best_distance| distance < best_distance) {
            best = Some(tag.as_ref());
            best_distance = Some(distance);
        }
    }
    best
}

/// How badly an offered locale suits a reader of the same language. Less is better.
///
/// The derived order compares the fields from the top, and `false` is less than `true`. So each
/// field only breaks a tie between the fields above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    tag_differs: bool,
    script_differs: bool,
    region: RegionMatch,
    region_kind: RegionKind,
}

impl Distance {
    fn between(offered: &Locale<'_>, wanted: &Locale<'_>) -> Self {
        let region = if offered.region == wanted.region {
            RegionMatch::Same
        } else if offered.main_region() == wanted.main_region() {
            RegionMatch::SameGroup
        } else {
            RegionMatch::OtherGroup
        };
        let region_kind = match offered.region {
            None => RegionKind::Unnamed,
            Some(region) if region == offered.main_region() => RegionKind::Main,
            Some(_) => RegionKind::Other,
        };
        Self {
            tag_differs: offered.tag != wanted.tag,
            script_differs: offered.script != wanted.script,
            region,
            region_kind,
        }
    }
}

/// How near the offered region is to the wanted one, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RegionMatch {
    Same,
    SameGroup,
    OtherGroup,
}

/// What the offered region is within its own group, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RegionKind {
    /// The tag has no region, as in `en`.
    Unnamed,
    /// The group's main region, as in `en-GB`.
    Main,
    /// Any other region, as in `en-NZ`.
    Other,
}

/// Lower case with hyphens, and without a POSIX encoding: `sr_RS.UTF-8@latin` is `sr-rs@latin`.
fn normalize(tag: &str) -> String {
    let tag = tag.trim().to_ascii_lowercase().replace('_', "-");

    let modifier_start = tag.find('@').unwrap_or(tag.len());
    let (name_and_encoding, modifier) = tag.split_at(modifier_start);
    let name = name_and_encoding.split('.').next().unwrap_or_default();
    format!("{name}{modifier}")
}

/// A normalized tag and its parts. `zh-hant-hk` has the language `zh`, the script `hant` and the
/// region `hk`.
struct Locale<'a> {
    tag: &'a str,
    language: &'a str,
    /// The script that the tag names, or else the usual one for its language and region.
    script: Option<&'a str>,
    region: Option<&'a str>,
}

impl<'a> Locale<'a> {
    /// Splits a tag that [`normalize`] gave.
    fn parse(tag: &'a str) -> Self {
        let (name, modifier) = tag.split_once('@').unwrap_or((tag, ""));
        let mut subtags = name.split('-');
        let language = modern_code(subtags.next().unwrap_or_default());

        // A subtag of one letter starts the extensions, which are ignored.
        let subtags = subtags.take_while(|subtag| subtag.len() > 1);
        let region = subtags.clone().find(|subtag| is_region(subtag));
        // Android writes the script last and after a `#`, as in `zh_CN_#Hans`.
        let named_script = subtags
            .map(|subtag| subtag.trim_start_matches('#'))
            .find(|subtag| is_script(subtag));

        let script = named_script
            .or(script_of_modifier(modifier))
            .or(usual_script(language, region));
        Self {
            tag,
            language,
            script,
            region,
        }
    }

    /// The main region of this locale's group: `419` for `es-MX`, and `gb` for `en-AU`.
    fn main_region(&self) -> &'a str {
        match self.language {
            "en" if self.region.is_none() || self.is_in(US_ENGLISH) => "us",
            "en" => "gb",
            "es" if self.is_in(AMERICAS) => "419",
            "pt" if self.region.is_none() || self.is_in(AMERICAS) => "br",
            "zh" if self.is_in(HONG_KONG_AND_MACAO) => "hk",
            "ar" if self.is_in(MAGHREB) => "ma",
            // Most main regions have their language's code: `es-ES`, `pt-PT`, `de-DE`, `fr-FR`.
            language => language,
        }
    }

    /// Whether this locale's region is in `group`, a list with spaces between the regions.
    fn is_in(&self, group: &str) -> bool {
        group.split(' ').any(|region| self.region == Some(region))
    }
}

/// A region has two letters or three digits. Windows' old `chs` and `cht` count as regions too.
fn is_region(subtag: &str) -> bool {
    matches!(subtag.len(), 2 | 3)
}

/// A script has four letters.
fn is_script(subtag: &str) -> bool {
    subtag.len() == 4
}

/// Replaces the older language codes that Android and others still report.
fn modern_code(language: &str) -> &str {
    match language {
        "iw" => "he",
        "in" => "id",
        "tl" => "fil",
        "no" => "nb",
        _ => language,
    }
}

/// The script that a POSIX modifier names, as in `sr_RS@latin`.
fn script_of_modifier(modifier: &str) -> Option<&'static str> {
    match modifier {
        "latin" => Some("latn"),
        "cyrillic" => Some("cyrl"),
        _ => None,
    }
}

/// The usual script of a language that is written in more than one.
fn usual_script(language: &str, region: Option<&str>) -> Option<&'static str> {
    match language {
        "zh" if matches!(region, Some("tw" | "hk" | "mo" | "cht")) => Some("hant"),
        "zh" => Some("hans"),
        "sr" if region == Some("me") => Some("latn"),
        "az" | "bs" | "uz" => Some("latn"),
        "sr" | "be" | "kk" | "mn" => Some("cyrl"),
        _ => None,
    }
}
