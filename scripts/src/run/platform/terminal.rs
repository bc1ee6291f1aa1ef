//! A terminal whose screen is ours to read.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{FromRawFd, OwnedFd};
use std::{mem, ptr};

/// What is written to a terminal, to the byte. It ends once all writers have gone.
pub struct Screen(File);

/// Like [`io::pipe`], but a program takes the writing end for a terminal.
pub fn terminal_pipe() -> io::Result<(Screen, OwnedFd)> {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` writes two descriptors that nothing else owns, and takes null for the rest.
    // `termios` is plain data, which the calls only fill in and read.
    let (ours, theirs) = unsafe {
        let name = ptr::null_mut();
        let size = ptr::null_mut();
        if libc::openpty(&mut ours, &mut theirs, name, ptr::null_mut(), size) != 0 {
            return Err(io::Error::last_os_error());
        }
        let mut modes: libc::termios = mem::zeroed();
        if libc::tcgetattr(theirs, &mut modes) == 0 {
            modes.c_oflag &= !libc::OPOST;
            libc::tcsetattr(theirs, libc::TCSANOW, &modes);
        }
        (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
    };
    // Unlike the first two, their copies are not inherited.
    Ok((Screen(ours.try_clone()?), theirs.try_clone()?))
}

impl Read for Screen {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            // So Linux tells that the last writer has gone.
            Err(error) if error.raw_os_error() == Some(libc::EIO) => Ok(0),
            result => result,
        }
    }
}
