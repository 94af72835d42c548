//! Starting a program in Linux namespaces that are there already, and hiding files in them.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsStr};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::null;
use std::{env, io};

use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_RDONLY, MS_REMOUNT, c_int, c_ulong};

use super::task::Task;

/// What would let root look under a mount: `CAP_DAC_READ_SEARCH`, `CAP_SYS_PTRACE` and
/// `CAP_SYS_ADMIN`. Any other user loses all capabilities when the program starts.
const CAPABILITIES: [c_ulong; 3] = [2, 19, 21];

/// Has the command start in the task's namespaces, if it names any.
pub(super) fn enter(command: &mut Command, task: &Task) -> io::Result<()> {
    let Some([user, mounts]) = &task.namespaces else { return Ok(()) };
    let (user, mounts) = (File::open(user)?, File::open(mounts)?);
    let text = |path: &OsStr| CString::new(path.as_bytes());
    let folder = text(&task.folder.clone().unwrap_or(env::current_dir()?.into()))?;
    let hidden = task.files_to_hide.iter().map(|it| text(it)).collect::<Result<Vec<_>, _>>()?;
    // SAFETY: between fork and exec the closure only makes system calls, on what it owns.
    unsafe {
        command.pre_exec(move || {
            // This fails where it is ours, as it is for root. Any other failure shows in the next.
            libc::setns(user.as_raw_fd(), libc::CLONE_NEWUSER);
            checked(libc::setns(mounts.as_raw_fd(), libc::CLONE_NEWNS))?;
            checked(libc::chdir(folder.as_ptr()))?;
            hidden.iter().try_for_each(|file| hide(file))?;
            CAPABILITIES.iter().try_for_each(|&it| checked(libc::prctl(libc::PR_CAPBSET_DROP, it)))
        });
    }
    Ok(())
}

/// Puts a device over a file and forbids devices there, so that even root cannot open it.
fn hide(file: &CStr) -> io::Result<()> {
    let closed = MS_REMOUNT | MS_BIND | MS_NODEV | MS_NOEXEC | MS_NOSUID | MS_RDONLY;
    [MS_BIND, closed].into_iter().try_for_each(|flags| {
        // SAFETY: both texts end in a zero, and these flags take no type and no data.
        checked(unsafe { libc::mount(c"/dev/null".as_ptr(), file.as_ptr(), null(), flags, null()) })
    })
}

fn checked(result: c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
