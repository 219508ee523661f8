//! Files on Windows.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_INVALID_FUNCTION, ERROR_INVALID_PARAMETER, ERROR_LOCK_VIOLATION,
    ERROR_NOT_SUPPORTED, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FILE_SHARE_DELETE, FileBasicInfo,
    GetFileInformationByHandleEx,
};

const RENAME_ATTEMPTS: u32 = 40;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// Windows counts from 1601, this long before `UNIX_EPOCH`.
const HEAD_START: Duration = Duration::from_secs(11_644_473_600);
/// It counts in units of 100 ns.
const UNITS_IN_SECOND: u64 = 10_000_000;

/// Whether a name stands for a device, as `CON` and `aux.csv` do in any folder.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(port) => port.chars().count() == 1 && "123456789¹²³".contains(port),
        None => ["CON", "CONIN$", "CONOUT$", "PRN", "AUX", "NUL"].contains(&stem.as_str()),
    }
}

/// Why a file cannot have this name here, if it cannot.
pub fn fault_of_name(name: &str) -> Option<&'static str> {
    if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("Windows allows none of < > : \" | ? * in a file's name")
    } else if name.ends_with(['.', ' ']) {
        Some("Windows allows no dot or space at the end of a file's name")
    } else if is_device(name) {
        Some("Windows keeps that name for a device")
    } else {
        None
    }
}

/// The absolute path, with links followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    // It comes as `\\?\C:\…`, a form that neither people nor all programs understand.
    match real.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(usual) if Path::new(usual).is_absolute() => Ok(usual.into()),
        _ => Ok(real),
    }
}

/// Renames a file or a folder. A file at the destination is replaced in one step.
///
/// That fails while another program has one of the files open. A virus scanner does so for a moment
/// with each new file, so we keep trying for a while.
pub fn rename(path: &Path, destination: &Path) -> io::Result<()> {
    for _ in 1..RENAME_ATTEMPTS {
        match fs::rename(path, destination) {
            Err(cause) if is_held_open(&cause) => std::thread::sleep(RENAME_PAUSE),
            outcome => return outcome,
        }
    }
    fs::rename(path, destination)
}

fn is_among(cause: &io::Error, codes: &[u32]) -> bool {
    cause.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// Whether an error may mean that another program has the file open.
pub fn is_held_open(cause: &io::Error) -> bool {
    is_among(cause, &[ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION])
}

/// Makes `open_if_unused` fail for as long as this file stays open.
///
/// Being open is enough for that. A lock would do harm: here it also keeps out readers, who may
/// come as soon as the file has its final name.
pub fn mark_as_used(_file: &File) {}

/// Opens a file unless a live process has it open. It can be removed while it is open.
pub fn open_if_unused(path: &Path) -> Option<File> {
    File::options().write(true).share_mode(FILE_SHARE_DELETE).open(path).ok()
}

/// When a file was last written, or put in its place by a move or a copy.
pub fn last_change(path: &Path) -> Option<SystemTime> {
    let file = File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).ok()?;
    let mut about = FILE_BASIC_INFO::default();
    // SAFETY: the handle is open, and the record is of the kind and the size that are named.
    let outcome = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut about).cast(),
            size_of_val(&about) as u32,
        )
    };
    if outcome == 0 {
        return None;
    }

    // Not every kind of disk keeps all three times.
    let units = about.ChangeTime.max(about.LastWriteTime).max(about.CreationTime).max(0) as u64;
    let age = Duration::new(units / UNITS_IN_SECOND, (units % UNITS_IN_SECOND * 100) as u32);
    SystemTime::UNIX_EPOCH.checked_add(age.saturating_sub(HEAD_START))
}

/// Whether an error of `File::sync_data` means "I do not do that" and not "the data is lost".
pub fn is_refusal_to_sync(cause: &io::Error) -> bool {
    is_among(cause, &[ERROR_INVALID_FUNCTION, ERROR_INVALID_PARAMETER, ERROR_NOT_SUPPORTED])
}
