//! The console on Windows.

use std::io::IsTerminal;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleOutputCP, SetConsoleMode,
};

const UTF8_CODE_PAGE: u32 = 65001;

/// Whether whoever reads this stream takes it for UTF-8.
///
/// A console shows any character. But PowerShell, `more` and `type` read redirected output in the
/// console's code page, which is seldom UTF-8. Git Bash and the like say what they read in `LANG`.
pub fn takes_utf8(stream: &impl IsTerminal) -> bool {
    let locale = std::env::var("LC_ALL").or(std::env::var("LANG")).unwrap_or_default();
    // SAFETY: the call takes nothing and changes nothing.
    let code_page = unsafe { GetConsoleOutputCP() };
    stream.is_terminal() || code_page == UTF8_CODE_PAGE || locale.to_uppercase().ends_with("UTF-8")
}

/// Whether escape codes on stdout show as colours. The classic console must be asked to do that.
pub fn shows_colours() -> bool {
    let console = std::io::stdout().as_raw_handle();
    let mut mode = 0;
    // SAFETY: only `mode` is written to, and both calls fail cleanly if stdout is no console.
    unsafe {
        GetConsoleMode(console, &mut mode) != 0
            && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0
    }
}

/// Calls the handler, on a thread of its own, at Ctrl-C and Ctrl-Break.
#[cfg(feature = "cli")]
pub fn on_interrupt(handler: impl Fn() + Copy + Send + 'static) {
    // Without the handler these keys only leave temporary files, which the next run removes.
    ctrlc::set_handler(handler).ok();
}
