//! What the window does: a fixed tick, the keyboard and the mouse. It sleeps between ticks.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key as Logical, NamedKey, PhysicalKey};
use winit::window::{Fullscreen, Window, WindowId};

use super::display::{connect, no_window};
use super::keyboard::key_of;
use super::live::LiveGame;
use super::screen::{Fit, fault_screen, opening_scale, show_caption};
use super::speaker::Speaker;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, printable};
use crate::pack::watch::Watcher;
use crate::world::{Input, Key};

/// A game that is further behind than this slows down, and does not rush to make it up.
const MOST_LAG: Duration = Duration::from_millis(100);
/// A touchpad scrolls by pixels.
const PIXELS_TO_A_NOTCH: f64 = 40.0;

/// Plays `live` in a window until that is closed, and then lets `finish` keep what it will.
/// `scale` takes the place of the game's own.
pub(crate) fn show(
    live: LiveGame,
    watcher: Watcher,
    scale: Option<f64>,
    finish: impl FnOnce(&LiveGame) -> Result<(), Diagnostics>,
) -> Result<(), Diagnostics> {
    let (event_loop, now) = (connect()?, Instant::now());
    let mut app = App {
        live,
        finish: Some(Box::new(finish)),
        outcome: Ok(()),
        watcher,
        speaker: Speaker::default(),
        surface: None,
        scale,
        size: [0; 2],
        failure: None,
        next_tick: now,
        next_look: now,
        is_paused: false,
        title: String::new(),
        keys: FxHashMap::default(),
        pointer: [0.0; 2],
        has_pointer_moved: false,
        notches: 0.0,
    };
    // If the display goes away, the game is over like any other, and its recording is kept.
    if let Some(error) = event_loop.run_app(&mut app).err().filter(|_| app.surface.is_none()) {
        app.failure.get_or_insert(no_window(error));
    }
    app.finish();
    app.outcome
}

type Finish<'a> = Box<dyn FnOnce(&LiveGame) -> Result<(), Diagnostics> + 'a>;

struct App<'a, 'launcher> {
    live: LiveGame<'launcher>,
    finish: Option<Finish<'a>>,
    outcome: Result<(), Diagnostics>,
    watcher: Watcher,
    speaker: Speaker,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    scale: Option<f64>,
    /// In real pixels. Asking the window for it panics once something else has destroyed the window.
    size: [u32; 2],
    failure: Option<Diagnostic>,
    next_tick: Instant,
    next_look: Instant,
    is_paused: bool,
    title: String,
    /// What each key was called when it went down, since Shift can change before it comes up.
    keys: FxHashMap<PhysicalKey, Key>,
    /// On the canvas. The game hears of at most one move a tick, and of whole notches of the wheel.
    pointer: [f64; 2],
    has_pointer_moved: bool,
    notches: f64,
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
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.on_key(event_loop, &event),
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = self.fit().on_canvas(position.into());
                self.has_pointer_moved |= std::mem::replace(&mut self.pointer, pointer) != pointer;
            }
            WindowEvent::MouseInput { state, button, .. } => match (button, state.is_pressed()) {
                (MouseButton::Left, true) => self.send(Input::MouseDown(self.pointer)),
                (MouseButton::Left, false) => self.send(Input::MouseUp(self.pointer)),
                (MouseButton::Right, true) => self.send(Input::RightDown(self.pointer)),
                (MouseButton::Right, false) => self.send(Input::RightUp(self.pointer)),
                _ => {}
            },
            WindowEvent::MouseWheel { delta, .. } => self.on_wheel(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_TO_A_NOTCH,
            }),
            _ => {}
        }
    }

    /// Quitting on macOS ends the process after this, and never returns from the event loop.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if cfg!(target_os = "macos") {
            self.finish();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let now = Instant::now();
        if now >= self.next_look {
            self.next_look = now + Watcher::INTERVAL;
            self.live.store_save();
            if self.watcher.has_changed() {
                self.reload(event_loop, LiveGame::reload);
            }
        }
        let is_ticking = self.live.is_running() && !self.is_paused;
        let tick = Duration::from_secs_f64(self.live.game().tick_seconds());
        self.next_tick = if is_ticking {
            self.next_tick.max(now.checked_sub(MOST_LAG).unwrap_or(now))
        } else {
            now + tick
        };
        while self.next_tick <= now && now.elapsed() < MOST_LAG {
            if std::mem::take(&mut self.has_pointer_moved) {
                self.live.send(Input::MouseMove(self.pointer));
            }
            self.live.tick();
            self.next_tick += tick;
            self.refresh();
        }
        let is_silent = self.is_paused || self.live.fault().is_some();
        self.speaker.follow(self.live.playlist(), is_silent);
        if self.failure.is_some() || self.live.is_over() {
            event_loop.exit();
        }
        let wake = if is_ticking { self.next_tick.min(self.next_look) } else { self.next_look };
        event_loop.set_control_flow(ControlFlow::WaitUntil(wake));
    }
}

impl<'launcher> App<'_, 'launcher> {
    fn finish(&mut self) {
        self.speaker.hush();
        if let Some(finish) = self.finish.take() {
            self.live.store_save();
            self.outcome = self.failure.take().map_or_else(|| finish(&self.live), |fault| Err(fault.into()));
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = Window::default_attributes().with_inner_size(self.natural_size(event_loop));
        let window =
            Rc::new(event_loop.create_window(attributes.with_title(self.title())).map_err(no_window)?);
        self.size = window.inner_size().into();
        let context = Context::new(window.clone()).map_err(no_window)?;
        self.surface = Some(Surface::new(&context, window).map_err(no_window)?);
        self.next_tick = Instant::now() + Duration::from_secs_f64(self.live.game().tick_seconds());
        self.refresh();
        Ok(())
    }

    fn natural_size(&self, event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()).into());
        let settings = self.live.game().settings();
        let scale = opening_scale(settings.size, screen, self.scale.or(settings.scale));
        settings.size.map(|side| side * scale).into()
    }

    fn fit(&self) -> Fit {
        Fit::new(self.live.game().size(), self.size, self.live.game().settings().is_pixel_art)
    }

    /// What the player should know that the game itself does not show.
    fn caption(&self) -> Option<&str> {
        let ended = self.live.game().has_ended().then_some("F5 plays again, Escape closes");
        self.live
            .save_fault()
            .map(Diagnostic::message)
            .or(ended)
            .or(self.is_paused.then_some("Paused: F6 goes on"))
    }

    fn title(&self) -> String {
        let state = if self.live.fault().is_some() { Some("error") } else { self.caption() };
        let state = state.map(|state| format!(" ({})", printable(state))).unwrap_or_default();
        format!("{:.200}{state}", printable(self.live.game().title()))
    }

    fn refresh(&self) {
        self.surface.iter().for_each(|surface| surface.window().request_redraw());
    }

    fn present(&mut self) -> Result<()> {
        let (size, fit, caption) = (self.size, self.fit(), self.caption().map(str::to_owned));
        let (Some(surface), [Some(width), Some(height)]) = (&mut self.surface, size.map(NonZeroU32::new))
        else {
            return Ok(());
        };
        let window = surface.window().clone();
        surface.resize(width, height).map_err(no_window)?;
        let mut buffer = surface.buffer_mut().map_err(no_window)?;
        if let Some(picture) = self.live.picture(fit.scale) {
            fit.copy(picture, &mut buffer, size[0] as usize);
            caption.inspect(|caption| show_caption(caption, &mut buffer, size[0], window.scale_factor()));
        } else if let Some(screen) =
            self.live.fault().and_then(|faults| fault_screen(faults, size, window.scale_factor()))
        {
            Fit::new(size, size, false).copy(&screen, &mut buffer, size[0] as usize);
        }
        buffer.present().map_err(no_window)?;
        let title = self.title();
        if self.title != title {
            window.set_title(&title);
            self.title = title;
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
        // The key that opens a text box must not be typed into it.
        let typed =
            event.text.iter().flat_map(|text| text.chars()).filter(|character| !character.is_control());
        if self.live.game().takes_text() {
            typed.for_each(|character| self.send(Input::Text(character)));
        }
        match &event.logical_key {
            _ if event.repeat => {}
            Logical::Named(NamedKey::F5) => self.reload(event_loop, LiveGame::restart),
            Logical::Named(NamedKey::F6) => {
                self.release_all();
                self.is_paused = !self.is_paused;
            }
            Logical::Named(NamedKey::F11) => self.surface.iter().map(Surface::window).for_each(|window| {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }),
            Logical::Named(NamedKey::Escape) if !self.live.is_running() => event_loop.exit(),
            _ if let Some(key) = key_of(event) => {
                self.keys.insert(event.physical_key, key);
                self.send(Input::KeyDown(key));
            }
            _ => {}
        }
    }

    fn on_wheel(&mut self, notches: f64) {
        let whole = (self.notches + notches).trunc();
        self.notches += notches - whole;
        if whole.is_normal() {
            self.send(Input::Wheel(whole));
        }
    }

    fn send(&mut self, input: Input) {
        if !self.is_paused {
            self.live.send(input);
            self.refresh();
        }
    }

    fn release_all(&mut self) {
        self.keys.clear();
        self.live.release_all();
        self.refresh();
    }

    fn reload(&mut self, event_loop: &ActiveEventLoop, reload: fn(&mut LiveGame<'launcher>)) {
        let before = self.natural_size(event_loop);
        reload(&mut self.live);
        self.speaker.hush();
        // Keys may have come up while a fault or the end kept the game from hearing it.
        if !self.is_paused {
            self.release_all();
        }
        let size = self.natural_size(event_loop);
        if let Some(surface) = self.surface.as_ref().filter(|_| size != before) {
            self.size = surface.window().request_inner_size(size).map_or(self.size, Into::into);
        }
        self.refresh();
    }
}
