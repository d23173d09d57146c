//! A disk that can fail at any call, that keeps only what was synced when the power goes, and on
//! which other programs replace and delete the file.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use fastrand::Rng;

use crate::file::blocks::BLOCK;
use crate::file::disk::{Access, Disk};
use crate::file::open::open_on;
use crate::{Error, Prefs};

/// The unit that a disk writes whole.
const SECTOR: usize = 512;

#[derive(Clone, Default)]
pub(super) struct Simulated {
    machine: Arc<Mutex<Machine>>,
    /// Wakes the calls that a stall has held up.
    stall_changed: Arc<Condvar>,
}

#[derive(Default)]
pub(super) struct Machine {
    files: Vec<File>,
    /// Which file has the store's name now, and which had it at the folder's last sync.
    named: Option<usize>,
    durably_named: Option<usize>,
    draft: Option<usize>,
    pub(super) calls: Vec<&'static str>,
    pub(super) fault: Option<Fault>,
    /// Holds every call up.
    stalled: bool,
    pub(super) unreadable_blocks: Vec<usize>,
    pub(super) conflict_copies: Vec<Vec<u8>>,
    pub(super) lock: Lock,
    /// Neither the file nor its folder may be written.
    pub(super) read_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lock {
    #[default]
    Held,
    Deleted,
    TakenByAnother,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    /// This call and all later ones do nothing, as when the process or the power is gone.
    DeadFrom(usize),
    /// This one call fails half done.
    FailsAt(usize),
    /// Every write fails half done.
    Full,
}

/// How another program puts its file under the store's name.
#[derive(Clone, Copy, Debug)]
pub(super) enum Placement {
    /// It writes over the file that is there.
    InPlace,
    /// It renames a new file over that one.
    Renamed,
}

#[derive(Default)]
struct File {
    /// What a read gives.
    cached: Vec<u8>,
    /// What was there at the last sync.
    durable: Vec<u8>,
    unsynced: Vec<UnsyncedWrite>,
}

struct UnsyncedWrite {
    at: usize,
    bytes: Vec<u8>,
}

impl UnsyncedWrite {
    /// Leaves in `file` what a power cut might leave of this write.
    fn survive_power_cut(&self, file: &mut Vec<u8>, rng: &mut Rng) {
        match rng.u8(..5) {
            0 => {}
            1 => put(file, self.at, &self.bytes),
            2 => {
                let kept_len = rng.usize(..self.bytes.len());
                put(file, self.at, &self.bytes[..kept_len]);
            }
            3 => self.put_garbled(file, rng),
            _ => self.put_some_sectors(file, rng),
        }
    }

    /// One in eight of the bytes that change is random.
    fn put_garbled(&self, file: &mut [u8], rng: &mut Rng) {
        for (old, &new) in file.iter_mut().skip(self.at).zip(&self.bytes) {
            if *old != new {
                let is_garbled = rng.u8(..8) == 0;
                *old = if is_garbled { rng.u8(..) } else { new };
            }
        }
    }

    fn put_some_sectors(&self, file: &mut Vec<u8>, rng: &mut Rng) {
        for (index, sector) in self.bytes.chunks(SECTOR).enumerate() {
            if rng.bool() {
                put(file, self.at + index * SECTOR, sector);
            }
        }
    }
}

/// Writes into `file`, which grows if it must.
fn put(file: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    let end = at + bytes.len();
    if end > file.len() {
        file.extend(vec![0; end - file.len()]);
    }
    file[at..end].copy_from_slice(bytes);
}

impl Simulated {
    pub(super) fn holding(bytes: Vec<u8>) -> Self {
        let disk = Self::default();
        disk.put_file(bytes, Placement::Renamed);
        disk
    }

    /// Another program replaces the file.
    pub(super) fn put_file(&self, bytes: Vec<u8>, placement: Placement) {
        let mut machine = self.machine();
        let index = match (placement, machine.named) {
            (Placement::InPlace, Some(named)) => named,
            _ => machine.add_file(),
        };
        machine.files[index] = File {
            cached: bytes.clone(),
            durable: bytes,
            unsynced: Vec::new(),
        };
        machine.named = Some(index);
        machine.durably_named = Some(index);
    }

    pub(super) fn delete_file(&self) {
        let mut machine = self.machine();
        machine.named = None;
        machine.durably_named = None;
    }

    pub(super) fn machine(&self) -> MutexGuard<'_, Machine> {
        self.machine.lock().unwrap()
    }

    pub(super) fn open(&self) -> Result<Prefs, Error> {
        self.machine().draft = None;
        open_on(self.clone(), "simulated".as_ref()).and_then(Prefs::new)
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        self.bytes_if_any().unwrap()
    }

    pub(super) fn bytes_if_any(&self) -> Option<Vec<u8>> {
        let machine = self.machine();
        Some(machine.files[machine.named?].cached.clone())
    }

    pub(super) fn stall(&self, stalled: bool) {
        self.machine().stalled = stalled;
        self.stall_changed.notify_all();
    }

    /// The disk as it might be found after a power cut now. Each write that was not synced is
    /// dropped, kept, cut off, garbled, or kept in some of its sectors, whatever became of the
    /// rest.
    pub(super) fn after_power_cut(&self, rng: &mut Rng) -> Self {
        let machine = self.machine();
        let rename_survives = rng.bool();
        let named = if rename_survives {
            machine.named
        } else {
            machine.durably_named
        };
        let Some(named) = named else {
            return Self::default();
        };

        let file = &machine.files[named];
        let mut bytes = file.durable.clone();
        for write in &file.unsynced {
            write.survive_power_cut(&mut bytes, rng);
        }
        Self::holding(bytes)
    }

    /// Runs `call`, telling it whether it is to succeed.
    fn call(&self, name: &'static str, call: impl FnOnce(&mut Machine, bool)) -> io::Result<()> {
        let mut machine = self
            .stall_changed
            .wait_while(self.machine(), |machine| machine.stalled)
            .unwrap();
        let number = machine.calls.len();
        machine.calls.push(name);
        let error = match machine.fault {
            Some(Fault::DeadFrom(first)) if number >= first => return Err(ErrorKind::Other.into()),
            _ if machine.read_only => return Err(ErrorKind::PermissionDenied.into()),
            Some(Fault::FailsAt(only)) if number == only => Some(ErrorKind::Other),
            Some(Fault::Full) if name == "write" => Some(ErrorKind::StorageFull),
            _ => None,
        };
        call(&mut machine, error.is_none());
        match error {
            Some(kind) => Err(kind.into()),
            None => Ok(()),
        }
    }
}

impl Machine {
    /// Adds an empty file with no name, and gives its index.
    fn add_file(&mut self) -> usize {
        self.files.push(File::default());
        self.files.len() - 1
    }

    pub(super) fn has_draft(&self) -> bool {
        self.draft.is_some()
    }
}

impl Disk for Simulated {
    type File = OpenFile;

    fn holds_lock(&self) -> bool {
        self.machine().lock == Lock::Held
    }

    fn ensure_lock(&mut self) -> io::Result<()> {
        let mut machine = self.machine();
        if machine.lock == Lock::TakenByAnother {
            return Err(ErrorKind::WouldBlock.into());
        }
        machine.lock = Lock::Held;
        Ok(())
    }

    fn open(&self, access: Access) -> io::Result<OpenFile> {
        if access == Access::ReadWrite && self.machine().read_only {
            return Err(ErrorKind::PermissionDenied.into());
        }
        let index = self.machine().named.ok_or(ErrorKind::NotFound)?;
        Ok(OpenFile {
            disk: self.clone(),
            index,
            position: 0,
        })
    }

    /// As on Linux, a failed sync forgets its writes, and no later sync makes up for it.
    fn sync(&self, file: &OpenFile) -> io::Result<()> {
        self.call("sync", |machine, succeeds| {
            let file = &mut machine.files[file.index];
            let writes = mem::take(&mut file.unsynced);
            if succeeds {
                for write in writes {
                    put(&mut file.durable, write.at, &write.bytes);
                }
            }
        })
    }

    fn create_draft(&self) -> io::Result<OpenFile> {
        self.call("create", |machine, _| {
            let draft = machine.add_file();
            machine.draft = Some(draft);
        })?;
        let index = self.machine().draft.unwrap();
        Ok(OpenFile {
            disk: self.clone(),
            index,
            position: 0,
        })
    }

    fn delete_draft(&self) {
        let _ = self.call("delete", |machine, _| machine.draft = None);
    }

    fn keep_conflict_copy(&self, mut contents: impl Read) -> io::Result<PathBuf> {
        let mut bytes = Vec::new();
        contents.read_to_end(&mut bytes)?;
        self.call("copy", |machine, succeeds| {
            if succeeds {
                machine.conflict_copies.push(bytes);
            }
        })?;
        Ok("simulated copy".into())
    }

    fn rename_draft(&self) -> io::Result<()> {
        self.call("rename", |machine, succeeds| {
            if succeeds {
                machine.named = machine.draft.take();
            }
        })
    }

    fn sync_folder(&self) -> io::Result<()> {
        self.call("sync folder", |machine, succeeds| {
            if !succeeds {
                return;
            }
            // Nothing can bring the replaced file back now, so its memory is freed.
            if let Some(replaced) = machine.durably_named
                && machine.named != Some(replaced)
            {
                machine.files[replaced] = File::default();
            }
            machine.durably_named = machine.named;
        })
    }
}

pub(super) struct OpenFile {
    disk: Simulated,
    index: usize,
    position: usize,
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let machine = self.disk.machine();
        let at = self.position;
        if machine.unreadable_blocks.contains(&(at / BLOCK)) {
            return Err(io::Error::other("bad sector"));
        }
        let rest = machine.files[self.index]
            .cached
            .get(at..)
            .unwrap_or_default();
        let left_in_block = BLOCK - at % BLOCK;
        let len = rest.take(left_in_block as u64).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.disk.call("write", |machine, succeeds| {
            let half = &bytes[..bytes.len().div_ceil(2)];
            let written = if succeeds { bytes } else { half };
            let file = &mut machine.files[self.index];
            put(&mut file.cached, self.position, written);
            file.unsynced.push(UnsyncedWrite {
                at: self.position,
                bytes: written.into(),
            });
        })?;
        self.position += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(at) => at as usize,
            SeekFrom::End(0) => self.disk.machine().files[self.index].cached.len(),
            other => panic!("no save seeks to {other:?}"),
        };
        Ok(self.position as u64)
    }
}
