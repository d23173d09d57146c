//! A disk that can fail at any call, that keeps only what was synced when the power goes, and on
//! which other programs replace and delete the file.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use fastrand::Rng;

use crate::file::blocks::BLOCK;
use crate::file::disk::{Access, Disk};
use crate::file::open::open_on;
use crate::{Error, Prefs};

#[derive(Clone, Default)]
pub(super) struct Simulated(Arc<(Mutex<Machine>, Condvar)>);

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

#[derive(Default)]
struct File {
    cached: Vec<u8>,
    durable: Vec<u8>,
    unsynced: Vec<(usize, Vec<u8>)>,
}

fn put(file: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    file.extend(vec![0; (at + bytes.len()).saturating_sub(file.len())]);
    file[at..][..bytes.len()].copy_from_slice(bytes);
}

impl Simulated {
    pub(super) fn holding(bytes: Vec<u8>) -> Self {
        let disk = Self::default();
        disk.put_file(bytes, false);
        disk
    }

    /// Another program writes over the file in place, or renames a new one over it.
    pub(super) fn put_file(&self, bytes: Vec<u8>, in_place: bool) {
        let mut machine = self.machine();
        let index = machine.named.filter(|_| in_place).unwrap_or_else(|| {
            machine.files.push(File::default());
            machine.files.len() - 1
        });
        machine.files[index] = File {
            cached: bytes.clone(),
            durable: bytes,
            unsynced: Vec::new(),
        };
        (machine.named, machine.durably_named) = (Some(index), Some(index));
    }

    pub(super) fn delete_file(&self) {
        let mut machine = self.machine();
        (machine.named, machine.durably_named) = (None, None);
    }

    pub(super) fn machine(&self) -> MutexGuard<'_, Machine> {
        self.0.0.lock().unwrap()
    }

    pub(super) fn open(&self) -> Result<Prefs, Error> {
        self.machine().draft = None;
        open_on(self.clone(), "simulated".as_ref()).map(Prefs::new)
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
        self.0.1.notify_all();
    }

    /// The disk as it might be found after a power cut now. Each write that was not synced is
    /// dropped, kept, cut off, garbled, or kept in some of its sectors, whatever became of the
    /// rest.
    pub(super) fn after_power_cut(&self, rng: &mut Rng) -> Self {
        let machine = self.machine();
        let Some(named) = (if rng.bool() {
            machine.named
        } else {
            machine.durably_named
        }) else {
            return Self::default();
        };
        let file = &machine.files[named];
        let mut bytes = file.durable.clone();
        for (at, written) in &file.unsynced {
            match rng.u8(..5) {
                0 => {}
                1 => put(&mut bytes, *at, written),
                2 => put(&mut bytes, *at, &written[..rng.usize(..written.len())]),
                3 => {
                    for (at, &new) in (*at..).zip(written) {
                        if bytes.get(at).is_some_and(|&old| old != new) {
                            bytes[at] = if rng.u8(..8) == 0 { rng.u8(..) } else { new };
                        }
                    }
                }
                _ => {
                    let sectors = (*at..).step_by(512).zip(written.chunks(512));
                    sectors
                        .filter(|_| rng.bool())
                        .for_each(|(at, new)| put(&mut bytes, at, new));
                }
            }
        }
        Self::holding(bytes)
    }

    /// Runs `call`, telling it whether it is to succeed.
    fn call(&self, name: &'static str, call: impl FnOnce(&mut Machine, bool)) -> io::Result<()> {
        let mut machine = self
            .0
            .1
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
        error.map_or(Ok(()), |kind| Err(kind.into()))
    }
}

impl Machine {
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
            let File {
                durable, unsynced, ..
            } = &mut machine.files[file.index];
            unsynced
                .drain(..)
                .filter(|_| succeeds)
                .for_each(|(at, new)| put(durable, at, &new));
        })
    }

    fn create_draft(&self) -> io::Result<OpenFile> {
        self.call("create", |machine, _| {
            machine.draft = Some(machine.files.len());
            machine.files.push(File::default());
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

    fn keep_conflict_copy(&self) -> io::Result<()> {
        let bytes = self.bytes();
        self.call("copy", |machine, succeeds| {
            machine.conflict_copies.extend(succeeds.then_some(bytes));
        })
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
            if succeeds {
                let replaced = std::mem::replace(&mut machine.durably_named, machine.named);
                if let Some(gone) = replaced.filter(|_| replaced != machine.named) {
                    machine.files[gone] = File::default();
                }
            }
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
        let (machine, at) = (self.disk.machine(), self.position);
        if machine.unreadable_blocks.contains(&(at / BLOCK)) {
            return Err(io::Error::other("bad sector"));
        }
        let rest = machine.files[self.index]
            .cached
            .get(at..)
            .unwrap_or_default();
        let len = rest.take((BLOCK - at % BLOCK) as u64).read(buffer)?;
        self.position += len;
        Ok(len)
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.disk.call("write", |machine, succeeds| {
            let len = bytes.len().div_ceil(if succeeds { 1 } else { 2 });
            let file = &mut machine.files[self.index];
            put(&mut file.cached, self.position, &bytes[..len]);
            file.unsynced.push((self.position, bytes[..len].into()));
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
