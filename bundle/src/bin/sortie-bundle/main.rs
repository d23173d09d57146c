//! The program `sortie-bundle`: its command line, and what it prints.

mod bar;
mod extract;
mod scene_json;

use std::error::Error;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser};
use indicatif::DecimalBytes as Size;
use sortie_bundle::{Bundle, PublishOptions, SecretKey, Updater};

use bar::watch;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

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
        release: Release,
        /// The folder to write to. Files of the same names are replaced.
        out: PathBuf,
        /// A variant to use where an asset has it. Repeat in order of preference.
        #[arg(long, value_name = "NAME")]
        variant: Vec<String>,
    },
    /// Print the name of every asset.
    List(Release),
    /// Check every byte, and note any damage for the next update to repair.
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
    /// The release's number. Required for an empty site. [default: the next]
    #[arg(long, value_name = "N")]
    release: Option<u64>,
    /// The least app version that may install it. [default: the last release's]
    #[arg(long, value_name = "N")]
    min_app: Option<u64>,
    /// Also write the release to this file, to ship in the app.
    #[arg(long, value_name = "FILE")]
    builtin: Option<PathBuf>,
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
}

#[derive(Args)]
struct Release {
    /// A store, or a built-in file.
    from: PathBuf,
    /// The built-in assets that the store was updated with.
    #[arg(long, value_name = "FILE")]
    builtin: Option<PathBuf>,
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout());
    let ran = Command::parse().run(&mut out);
    match ran.and(out.flush().map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as in `list | head`.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

impl Command {
    fn run(self, out: &mut impl Write) -> Result {
        match self {
            Self::Keygen { secret } => {
                let key = SecretKey::generate()?;
                key.save(secret)?;
                writeln!(out, "{}", key.public())?;
            }
            Self::Publish(publish) => publish.run(out)?,
            Self::Pack { src, file } => {
                let packed = watch("packing", sortie_bundle::pack(src, file))?;
                let (source, file) = (Size(packed.source_size), Size(packed.file_size));
                writeln!(out, "packed {} assets: {source} into {file}", packed.assets)?;
            }
            Self::Update(update) => update.run(out)?,
            Self::Extract {
                release,
                out: folder,
                variant,
            } => {
                extract::run(&release.open()?.variants(variant), &folder, out)?;
            }
            Self::List(release) => {
                for name in release.open()?.list("")? {
                    writeln!(out, "{name}")?;
                }
            }
            Self::Verify(release) => {
                let bundle = release.open()?;
                let faults = watch("verifying", bundle.verify())?;
                faults.iter().for_each(|fault| eprintln!("{fault}"));
                if !faults.is_empty() {
                    return Err(format!("faults found: {}", faults.len()).into());
                }
                writeln!(out, "release {} is sound", bundle.release())?;
            }
            Self::Prune { site, keep } => {
                let pruned = sortie_bundle::prune(site, keep)?;
                let (files, size) = (pruned.removed_files, Size(pruned.removed_size));
                writeln!(
                    out,
                    "kept releases {:?}; removed {files} files, {size}",
                    pruned.kept
                )?;
            }
            Self::Scene { file } => scene_json::run(&file, out)?,
        }
        Ok(())
    }
}

impl Publish {
    fn run(self, out: &mut impl Write) -> Result {
        let key = SecretKey::load(self.key)?;
        let options = PublishOptions {
            release: self.release,
            min_app: self.min_app,
            builtin: self.builtin,
        };
        let job = sortie_bundle::publish(self.src, self.site, &key, options);
        let published = watch("publishing", job)?;
        let (release, assets) = (published.release, published.assets);
        if !published.added {
            return Ok(writeln!(
                out,
                "nothing has changed since release {release}"
            )?);
        }
        let upload = Size(published.upload_size);
        writeln!(
            out,
            "published release {release}: {assets} assets, {upload} to upload"
        )?;
        if published.new_key {
            writeln!(
                out,
                "another key signed the last release: only apps that hold this one can update"
            )?;
        }
        if let Some(size) = published.update_size {
            writeln!(
                out,
                "a player on the last release will download {}",
                Size(size)
            )?;
        }
        Ok(())
    }
}

impl Update {
    fn run(self, out: &mut impl Write) -> Result {
        let builtin = self.builtin.map(Bundle::open).transpose()?;
        // This program stands in for an app that is new enough for any release.
        let updater = Updater::new(builtin, &self.store, &self.url, self.public_key, u64::MAX)?
            .variants(self.variant);
        let head = watch("checking", updater.check())?;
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
        if is_empty {
            writeln!(out, "release {release} is up to date")?;
        } else {
            writeln!(
                out,
                "installed release {release}: downloaded {size} of assets"
            )?;
        }
        Ok(())
    }
}

impl Release {
    fn open(self) -> Result<Bundle> {
        if self.from.is_dir() {
            let builtin = self.builtin.map(Bundle::open).transpose()?;
            return Ok(Bundle::open_store(self.from, builtin)?);
        }
        let bundle = Bundle::open(&self.from)?;
        match self.builtin {
            Some(_) => Err(at(
                &self.from,
                "--builtin goes with a store, and this is a file",
            )),
            None => Ok(bundle),
        }
    }
}

/// An error that names its file.
fn at(path: &Path, cause: impl std::fmt::Display) -> Box<dyn Error> {
    format!("{}: {cause}", path.display()).into()
}
