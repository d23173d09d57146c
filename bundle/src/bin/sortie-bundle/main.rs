//! The program `sortie-bundle`: its command line, and what it prints.

mod bar;
mod extract;
mod report;
mod scene_json;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser};
use indicatif::DecimalBytes as Size;
use sortie_bundle::{Bundle, PublishOptions, SecretKey, Status, Updater};

use bar::watch;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Packs a game's assets, publishes updates to a static site, and fetches them as a player would.
#[derive(Parser)]
#[command(name = "sortie-bundle", version)]
enum Command {
    /// Make a signing key, and print the public key that goes into the game.
    Keygen {
        /// The file for the secret key. It must not exist yet.
        secret: PathBuf,
    },
    /// Add a release to a site.
    Publish(Publish),
    /// Print a site's release, least app version, key, groups and history.
    Info {
        /// The site: an http:// or https:// address, or a folder.
        site: String,
    },
    /// Pack the built-in assets of a game that never updates.
    Pack {
        /// The folder of assets.
        src: PathBuf,
        /// The file to write.
        file: PathBuf,
    },
    /// Bring a store up to a site's newest release.
    Update(Update),
    /// Write out every asset that is here as a file.
    Extract {
        #[command(flatten)]
        from: Release,
        /// The folder to write to. Files of the same names are replaced.
        out: PathBuf,
        /// A variant to use where an asset has it. Repeat in order of preference.
        #[arg(long, value_name = "NAME")]
        variant: Vec<String>,
    },
    /// Print the name of every asset.
    List(Release),
    /// Check every byte of a site, a store or a built-in file. The next update repairs a store.
    Verify(Release),
    /// Delete a site's oldest releases.
    Prune {
        /// The site's folder.
        site: PathBuf,
        /// How many releases to keep. At least two are, for the players who are downloading.
        #[arg(long, value_name = "N")]
        keep: usize,
    },
    /// Print a scene table as JSON.
    Scene {
        /// The table, as a Unity exporter wrote it.
        #[arg(value_name = "FILE.xml")]
        file: PathBuf,
    },
}

#[derive(Args)]
struct Publish {
    /// The folder of assets.
    src: PathBuf,
    /// The folder that the host serves.
    site: PathBuf,
    /// The file that `keygen` wrote.
    #[arg(long, value_name = "SECRET")]
    key: PathBuf,
    #[command(flatten)]
    options: PublishOptions,
}

#[derive(Args)]
struct Update {
    /// The site: an http:// or https:// address, or a folder.
    url: String,
    /// The folder that holds the downloaded assets.
    store: PathBuf,
    /// What `keygen` printed. Repeat for a spare key.
    #[arg(long, value_name = "TEXT", required = true)]
    public_key: Vec<String>,
    /// The app's built-in assets. What they hold is not fetched.
    #[arg(long, value_name = "FILE")]
    builtin: Option<PathBuf>,
    /// A group to fetch, besides those already installed. Repeat for more. [default: all]
    #[arg(long, value_name = "NAME")]
    group: Vec<String>,
    /// A variant to fetch. Repeat in order of preference.
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Act as this version of the app would. [default: one that is new enough for any release]
    #[arg(long, value_name = "N")]
    app: Option<u64>,
}

#[derive(Args)]
struct Release {
    /// A store or a built-in file. For `verify`, also a site's folder.
    from: PathBuf,
    /// The built-in assets that the store was updated with.
    #[arg(long, value_name = "FILE")]
    builtin: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Err(error) = Command::parse().run().and_then(print) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn print(text: String) -> Result<()> {
    let end = if text.is_empty() { "" } else { "\n" };
    match write!(io::stdout(), "{text}{end}") {
        // The reader has seen enough, as in `list | head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

impl Command {
    /// Gives the lines to print.
    fn run(self) -> Result<String> {
        Ok(match self {
            Self::Keygen { secret } => {
                let key = SecretKey::generate()?;
                key.save(secret)?;
                key.public()
            }
            Self::Publish(args) => {
                let (key, dry_run) = (SecretKey::load(args.key)?, args.options.dry_run);
                let job = sortie_bundle::publish(args.src, args.site, &key, args.options);
                report::published(&watch("publishing", job)?, dry_run)
            }
            Self::Info { site } => report::site(watch("reading", sortie_bundle::site_info(&site))?),
            Self::Pack { src, file } => {
                let packed = watch("packing", sortie_bundle::pack(src, file))?;
                let (source, file) = (Size(packed.source_size), Size(packed.file_size));
                format!("packed {} assets: {source} into {file}", packed.assets)
            }
            Self::Update(update) => update.run()?,
            Self::Extract { from, out, variant } => {
                extract::run(&from.open()?.variants(variant), &out)?
            }
            Self::List(release) => release.open()?.list("")?.join("\n"),
            Self::Verify(release) => {
                let (what, job) = if release.from.join("head").exists() {
                    ("the site".into(), sortie_bundle::verify_site(release.from))
                } else {
                    let bundle = release.open()?;
                    (format!("release {}", bundle.release()), bundle.verify())
                };
                let faults = watch("verifying", job)?;
                faults.iter().for_each(|fault| eprintln!("{fault}"));
                if !faults.is_empty() {
                    return Err(format!("faults found: {}", faults.len()).into());
                }
                format!("{what} is sound")
            }
            Self::Prune { site, keep } => {
                let pruned = sortie_bundle::prune(site, keep)?;
                let (files, size) = (pruned.removed_files, Size(pruned.removed_size));
                let kept = pruned.kept;
                format!("kept releases {kept:?}; removed {files} files, {size}")
            }
            Self::Scene { file } => scene_json::run(&file)?,
        })
    }
}

impl Update {
    fn run(self) -> Result<String> {
        let builtin = self.builtin.map(Bundle::open).transpose()?;
        let app = self.app.unwrap_or(u64::MAX);
        let updater = Updater::new(builtin, &self.store, &self.url, self.public_key, app)?
            .variants(self.variant);
        let head = watch("checking", updater.check())?;
        let standing = match head.status() {
            Status::Behind => format!("stays: the site is behind, at release {}", head.release()),
            Status::Differs => "stays: the site's release of that number differs".into(),
            _ => "is up to date".into(),
        };
        let planning = match &self.group[..] {
            [] => updater.plan_all(head),
            groups => updater.plan(head, groups),
        };
        let plan = watch("planning", planning)?;
        if let Some(group) = plan.missing_groups().first() {
            return Err(format!("release {} has no group named {group:?}", plan.release()).into());
        }
        let (is_empty, size) = (plan.is_empty(), Size(plan.download_size()));
        let release = watch("downloading", updater.download(plan))?.release();
        // An update with nothing to do writes nothing, and the other commands look for a folder.
        fs::create_dir_all(&self.store).map_err(|error| at(&self.store, error))?;
        Ok(match is_empty {
            true => format!("release {release} {standing}"),
            false => format!("installed release {release}: downloaded {size} of assets"),
        })
    }
}

impl Release {
    fn open(self) -> Result<Bundle> {
        let Self { from, builtin } = self;
        if from.to_string_lossy().contains("://") {
            Err(at(&from, "this needs a file or folder; `info` reads a URL"))
        } else if from.is_dir() {
            let builtin = builtin.map(Bundle::open).transpose()?;
            Ok(Bundle::open_store(from, builtin)?)
        } else if from.is_file() && builtin.is_some() {
            Err(at(&from, "--builtin goes with a store, and this is a file"))
        } else {
            Ok(Bundle::open(from)?)
        }
    }
}

/// An error that names its file.
fn at(path: &Path, cause: impl std::fmt::Display) -> Box<dyn Error> {
    format!("{}: {cause}", path.display()).into()
}
