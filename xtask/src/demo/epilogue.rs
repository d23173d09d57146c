//! The story that ends the game. It is a group of assets that downloads during the battle.

use anyhow::Result;
use sortie_bundle::{Bundle, Updater};
use sortie_procedure::Wait;

/// The name of the group, and of the folder that holds its assets.
pub(super) const GROUP: &str = "epilogue";

/// The state of the download.
#[derive(Default)]
pub(super) struct Epilogue {
    /// `None` if the download was never started.
    download: Option<Wait<Result<Download>>>,
    downloaded: u64,
}

/// A finished download.
struct Download {
    /// The game's assets, now with the epilogue.
    assets: Bundle,
    size: u64,
}

impl Epilogue {
    pub fn start_download(&mut self, updater: Updater) {
        self.download = Some(Wait::new(download(updater)));
    }

    /// Call this each frame. When the download finishes, it replaces `assets`.
    pub fn poll_download(&mut self, assets: &mut Bundle) {
        let Some(download) = &mut self.download else {
            return;
        };
        match download.poll() {
            Some(Ok(finished)) => {
                *assets = finished.assets;
                self.downloaded = finished.size;
            }
            // The game can do without its epilogue.
            Some(Err(error)) => println!("  the background download failed: {error}"),
            None => {}
        }
    }

    pub fn is_downloading(&self) -> bool {
        match &self.download {
            Some(download) => !download.is_done(),
            None => false,
        }
    }

    /// The size of the download in bytes, or 0 if it has not succeeded.
    pub fn downloaded(&self) -> u64 {
        self.downloaded
    }
}

async fn download(updater: Updater) -> Result<Download> {
    let plan = updater.plan_installed([GROUP]).await?;
    let size = plan.download_size();
    let assets = updater.download(plan).await?;
    Ok(Download { assets, size })
}

/// Prints the story, or the reason why the game does not have it.
pub(super) fn tell_story(assets: &Bundle) -> Result<()> {
    match assets.read("epilogue/story.txt") {
        Ok(bytes) => {
            let story = str::from_utf8(&bytes)?;
            println!("  {}", story.trim_end());
        }
        Err(error) => println!("  no story: {error}"),
    }
    Ok(())
}
