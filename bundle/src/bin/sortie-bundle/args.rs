//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser};
use sortie_bundle::PublishOptions;

/// Packs a game's assets, publishes updates to a static site, and fetches them as a player would.
#[derive(Parser)]
#[command(name = "sortie-bundle", version)]
pub enum Command {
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
pub struct Publish {
    /// The folder of assets.
    pub src: PathBuf,
    /// The folder that the host serves.
    pub site: PathBuf,
    /// The file that `keygen` wrote.
    #[arg(long, value_name = "SECRET")]
    pub key: PathBuf,
    #[command(flatten)]
    pub options: PublishOptions,
}

#[derive(Args)]
pub struct Update {
    /// The site: an http:// or https:// address, or a folder.
    pub url: String,
    /// The folder that holds the downloaded assets.
    pub store: PathBuf,
    /// What `keygen` printed. Repeat for a spare key.
    #[arg(long, value_name = "TEXT", required = true)]
    pub public_key: Vec<String>,
    /// The app's built-in assets. What they hold is not fetched.
    #[arg(long, value_name = "FILE")]
    pub builtin: Option<PathBuf>,
    /// A group to fetch, besides those already installed. Repeat for more. [default: all]
    #[arg(long, value_name = "NAME")]
    pub group: Vec<String>,
    /// A variant to fetch. Repeat in order of preference.
    #[arg(long, value_name = "NAME")]
    pub variant: Vec<String>,
    /// Act as this version of the app would. [default: one that is new enough for any release]
    #[arg(long, value_name = "N")]
    pub app: Option<u64>,
}

#[derive(Args)]
pub struct Release {
    /// A store or a built-in file. For `verify`, also a site's folder.
    pub from: PathBuf,
    /// The built-in assets that the store was updated with.
    #[arg(long, value_name = "FILE")]
    pub builtin: Option<PathBuf>,
}
