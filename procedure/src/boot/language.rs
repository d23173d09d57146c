//! Which of the game's languages suits a player's locale. The groups of regions and the default
//! scripts are those of Unicode CLDR.

use alloc::{format, string::String};

/// The regions whose English is nearer to that of the US than to that of Britain.
const US_ENGLISH: &str = "as ca gu mh mp ph pr um us vi";
/// The Americas: their areas by number, and their countries.
const AMERICAS: &str = "003 005 013 019 021 029 419 ag ai ar aw bb bl bm bo bq br bs bv bz ca cl \
    co cr cu cw dm do ec fk gd gf gl gp gs gt gy hn ht jm kn ky lc mf mq ms mx ni pa pe pm pr py \
    sr sv sx tc tt us uy vc ve vg vi";
const MAGHREB: &str = "dz eh ly ma mr tn";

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
    let wanted = normalize(wanted);
    let want = Locale::parse(&wanted);
    let wanted_main_region = want.main_region();
    let distance = |tag: &str| {
        let tag = normalize(tag);
        let have = Locale::parse(&tag);
        let main_region = have.main_region();
        (have.language == want.language).then_some([
            tag != wanted,
            have.script != want.script,
            have.region != want.region,
            main_region != wanted_main_region,
            // Then plain `en` or the group's main `en-GB`, before another country's `en-NZ`.
            have.region.is_some_and(|it| it != main_region),
            have.region.is_some(),
        ])
    };
    let tags = available.iter().map(AsRef::as_ref);
    let candidates = tags.filter_map(|tag| Some((distance(tag)?, tag)));
    let (_, best) = candidates.min_by_key(|&(distance, _)| distance)?;
    Some(best)
}

/// Lower case with hyphens, and without a POSIX encoding: `sr_RS.UTF-8@latin` is `sr-rs@latin`.
fn normalize(tag: &str) -> String {
    let tag = tag.trim().to_ascii_lowercase().replace('_', "-");
    let (name, modifier) = tag.split_at(tag.find('@').unwrap_or(tag.len()));
    format!("{}{modifier}", name.split('.').next().unwrap_or_default())
}

struct Locale<'a> {
    language: &'a str,
    script: Option<&'a str>,
    region: Option<&'a str>,
}

impl<'a> Locale<'a> {
    fn parse(tag: &'a str) -> Self {
        let (tag, modifier) = tag.split_once('@').unwrap_or((tag, ""));
        let mut parts = tag.split('-');
        let language = match parts.next().unwrap_or_default() {
            // Older codes that Android and others still report.
            "iw" => "he",
            "in" => "id",
            "tl" => "fil",
            "no" => "nb",
            language => language,
        };
        // A part of one letter starts the extensions.
        let parts = parts.take_while(|part| part.len() > 1);
        let region = parts.clone().find(|part| matches!(part.len(), 2 | 3));
        // Android writes the script last, as in `zh_CN_#Hans`.
        let mut scripts = parts.map(|part| part.trim_start_matches('#'));
        let script = scripts.find(|part| part.len() == 4);
        let script = script.or(match (language, region, modifier) {
            (_, _, "latin") => Some("latn"),
            (_, _, "cyrillic") => Some("cyrl"),
            ("zh", Some("tw" | "hk" | "mo" | "cht"), _) => Some("hant"),
            ("zh", ..) => Some("hans"),
            ("sr", Some("me"), _) | ("az" | "bs" | "uz", ..) => Some("latn"),
            ("sr" | "be" | "kk" | "mn", ..) => Some("cyrl"),
            _ => None,
        });
        Self {
            language,
            script,
            region,
        }
    }

    /// The main region of this locale's group: `419` for `es-MX`, and `gb` for `en-AU`.
    fn main_region(&self) -> &'a str {
        let is_in = |group: &str| group.split(' ').any(|it| Some(it) == self.region);
        match self.language {
            "en" if self.region.is_none() || is_in(US_ENGLISH) => "us",
            "en" => "gb",
            "es" if is_in(AMERICAS) => "419",
            "pt" if self.region.is_none() || is_in(AMERICAS) => "br",
            "zh" if is_in("hk mo") => "hk",
            "ar" if is_in(MAGHREB) => "ma",
            // As in `es-ES`, `pt-PT`, `de-DE` and `fr-FR`.
            language => language,
        }
    }
}
