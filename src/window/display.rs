//! Reaches the system's display, or says why it cannot.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

use winit::event_loop::EventLoop;

use crate::diagnostic::{Diagnostic, Result};

pub(super) fn connect() -> Result<EventLoop<()>> {
    let has = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(has)
    {
        return Err(Diagnostic::new("cannot open a window: there is no display")
            .hint("use --headless to play without one"));
    }
    // winit panics when it cannot load libxkbcommon.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let event_loop = panic::catch_unwind(AssertUnwindSafe(EventLoop::new));
    panic::set_hook(usual_hook);
    event_loop.map_err(|_| no_window("a system library is missing"))?.map_err(no_window)
}

pub(super) fn no_window(cause: impl Display) -> Diagnostic {
    // winit starts its messages with a line of its own source.
    let cause = cause.to_string();
    let cause = cause
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*cause, |parts| parts.1);
    let libraries = "on Debian and Ubuntu, a window needs `apt install libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0`";
    let fault =
        Diagnostic::new(format!("cannot open a window: {cause}")).hint("use --headless to play without one");
    if cfg!(target_os = "linux") { fault.note(libraries) } else { fault }
}
