//! The desktop window: a fixed tick, the keyboard and the mouse. It sleeps between ticks.

mod screen;
mod session;

use std::fmt::Display;
use std::num::NonZeroU32;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key as Logical, NamedKey, PhysicalKey};
use winit::window::{Window, WindowId};

use screen::{Fit, fault_screen};
pub(crate) use session::{Host, Session};

use crate::diagnostic::{Diagnostic, Result, printable};
use crate::pack::watch::Watcher;
use crate::world::{Input, Key};

/// A game that is further behind than this slows down, and does not rush to make it up.
const MOST_LAG: Duration = Duration::from_millis(100);

/// Plays `session` in a window until that is closed.
pub(crate) fn show(session: &mut Session, watcher: Watcher) -> Result<()> {
    let event_loop = connect()?;
    let now = Instant::now();
    let mut app = App {
        session,
        watcher,
        surface: None,
        size: [0; 2],
        failure: None,
        next_tick: now,
        next_look: now,
        is_paused: false,
        title: String::new(),
        keys: FxHashMap::default(),
        pointer: [0.0; 2],
        has_pointer_moved: false,
    };
    // If the display goes away, the game is over like any other, and its recording is kept.
    let outcome = event_loop.run_app(&mut app);
    app.failure.or(outcome.err().filter(|_| app.surface.is_none()).map(no_window)).map_or(Ok(()), Err)
}

fn connect() -> Result<EventLoop<()>> {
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

fn no_window(cause: impl Display) -> Diagnostic {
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

struct App<'a, 'host> {
    session: &'a mut Session<'host>,
    watcher: Watcher,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    /// In real pixels. Asking the window for it panics once something else has destroyed the window.
    size: [u32; 2],
    failure: Option<Diagnostic>,
    next_tick: Instant,
    next_look: Instant,
    is_paused: bool,
    title: String,
    /// What each key was called when it went down, since Shift can change before it comes up.
    keys: FxHashMap<PhysicalKey, Key>,
    /// On the canvas. The game hears of at most one move a tick.
    pointer: [f64; 2],
    has_pointer_moved: bool,
}

impl ApplicationHandler for App<'_, '_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            self.failure = self.open(event_loop).err();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                if let Err(fault) = self.present() {
                    // A window that has shown something and then fails has been taken away.
                    self.failure = self.title.is_empty().then_some(fault);
                    event_loop.exit();
                }
            }
            WindowEvent::Resized(size) => {
                self.size = size.into();
                self.refresh();
            }
            WindowEvent::Focused(false) => self.release_all(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                self.on_key(event_loop, &event)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Fit::new(self.session.game().size(), self.size).on_canvas(position.into());
                self.has_pointer_moved |= std::mem::replace(&mut self.pointer, pointer) != pointer;
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.send(if state.is_pressed() {
                    Input::MouseDown(self.pointer)
                } else {
                    Input::MouseUp(self.pointer)
                });
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.next_look {
            self.next_look = now + Watcher::INTERVAL;
            if self.watcher.has_changed() {
                self.reload(Session::reload);
            }
        }
        let is_ticking = self.session.is_running() && !self.is_paused;
        let tick = Duration::from_secs_f64(self.session.game().tick_seconds());
        self.next_tick = if is_ticking {
            self.next_tick.max(now.checked_sub(MOST_LAG).unwrap_or(now))
        } else {
            now + tick
        };
        while self.next_tick <= now && now.elapsed() < MOST_LAG {
            if std::mem::take(&mut self.has_pointer_moved) {
                self.session.send(Input::MouseMove(self.pointer));
            }
            self.session.tick();
            self.next_tick += tick;
            self.refresh();
        }
        if self.failure.is_some() || self.session.is_over() {
            event_loop.exit();
        }
        let wake = if is_ticking { self.next_tick.min(self.next_look) } else { self.next_look };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }
}

impl<'host> App<'_, 'host> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes =
            Window::default_attributes().with_inner_size(self.natural_size()).with_title(self.caption());
        let window = Rc::new(event_loop.create_window(attributes).map_err(no_window)?);
        self.size = window.inner_size().into();
        let context = Context::new(window.clone()).map_err(no_window)?;
        self.surface = Some(Surface::new(&context, window).map_err(no_window)?);
        self.next_tick = Instant::now() + Duration::from_secs_f64(self.session.game().tick_seconds());
        self.refresh();
        Ok(())
    }

    fn natural_size(&self) -> LogicalSize<u32> {
        self.session.game().size().into()
    }

    fn caption(&self) -> String {
        let state = if self.session.fault().is_some() {
            " (error)"
        } else if self.session.game().has_ended() {
            " (F5 plays again, Escape closes)"
        } else if self.is_paused {
            " (paused: F6 goes on)"
        } else {
            ""
        };
        format!("{:.200}{state}", printable(self.session.game().title()))
    }

    fn refresh(&self) {
        self.surface.iter().for_each(|surface| surface.window().request_redraw());
    }

    fn present(&mut self) -> Result<()> {
        let size = self.size;
        let (Some(surface), [Some(width), Some(height)]) = (&mut self.surface, size.map(NonZeroU32::new))
        else {
            return Ok(());
        };
        let (window, fit) = (surface.window().clone(), Fit::new(self.session.game().size(), size));
        surface.resize(width, height).map_err(no_window)?;
        let mut buffer = surface.buffer_mut().map_err(no_window)?;
        if let Some(picture) = self.session.picture(fit.scale) {
            fit.copy(picture, &mut buffer, size[0] as usize);
        } else if let Some(screen) =
            self.session.fault().and_then(|faults| fault_screen(faults, size, window.scale_factor()))
        {
            Fit::new(size, size).copy(&screen, &mut buffer, size[0] as usize);
        }
        buffer.present().map_err(no_window)?;
        let caption = self.caption();
        if self.title != caption {
            window.set_title(&caption);
            self.title = caption;
        }
        Ok(())
    }

    fn on_key(&mut self, event_loop: &ActiveEventLoop, event: &KeyEvent) {
        if event.state == ElementState::Released {
            if let Some(key) = self.keys.remove(&event.physical_key) {
                self.send(Input::KeyUp(key));
            }
            return;
        }
        match &event.logical_key {
            Logical::Named(NamedKey::F5) => self.reload(Session::restart),
            Logical::Named(NamedKey::F6) => {
                self.release_all();
                self.is_paused = !self.is_paused;
            }
            Logical::Named(NamedKey::Escape) if !self.session.is_running() => event_loop.exit(),
            logical if let Some(key) = key_for(logical) => {
                self.keys.insert(event.physical_key, key);
                self.send(Input::KeyDown(key));
            }
            _ => {}
        }
    }

    fn send(&mut self, input: Input) {
        if !self.is_paused {
            self.session.send(input);
            self.refresh();
        }
    }

    fn release_all(&mut self) {
        self.keys.clear();
        self.session.release_all();
        self.refresh();
    }

    fn reload(&mut self, reload: fn(&mut Session<'host>)) {
        let size = self.natural_size();
        reload(self.session);
        // Keys may have come up while a fault or the end kept the game from hearing it.
        if !self.is_paused {
            self.release_all();
        }
        if let Some(surface) = self.surface.as_ref().filter(|_| size != self.natural_size()) {
            self.size =
                surface.window().request_inner_size(self.natural_size()).map_or(self.size, Into::into);
        }
        self.refresh();
    }
}

fn key_for(logical: &Logical) -> Option<Key> {
    let name = match logical {
        Logical::Character(text) => text.as_str(),
        Logical::Named(NamedKey::ArrowLeft) => "left",
        Logical::Named(NamedKey::ArrowRight) => "right",
        Logical::Named(NamedKey::ArrowUp) => "up",
        Logical::Named(NamedKey::ArrowDown) => "down",
        Logical::Named(NamedKey::PageUp) => "page_up",
        Logical::Named(NamedKey::PageDown) => "page_down",
        // The rest have the same names as ours, in capitals.
        Logical::Named(other) => &format!("{other:?}"),
        _ => return None,
    };
    name.parse().ok()
}
