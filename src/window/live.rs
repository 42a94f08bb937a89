//! A game being played live: its input so far, from which it can be restarted, reloaded and recorded.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::engine::games::Game;
use crate::render::Picture;
use crate::sound::Playlist;
use crate::world::{Input, Replay, Save};

/// What a live game needs from the command.
pub(crate) struct Launcher<'a> {
    /// Loads the packs as they are now, and starts the game with a replay's seed and save.
    pub start: &'a dyn Fn(&Replay) -> Result<Game, Diagnostics>,
    pub report: &'a dyn Fn(&Diagnostics),
    /// The seed for a restart, given the last.
    pub next_seed: &'a dyn Fn(u64) -> u64,
    pub store: &'a dyn Fn(&Save) -> Result<()>,
    pub is_interrupted: &'a dyn Fn() -> bool,
}

pub(crate) struct LiveGame<'a> {
    launcher: Launcher<'a>,
    game: Game,
    /// What has stopped the game, until the next save or restart.
    fault: Option<Diagnostics>,
    /// All input: what has been sent, and from `next` on, what is still to be replayed.
    log: Replay,
    next: usize,
    /// The tick that a reload plays up to. A fault or an earlier end leaves it, for the next reload.
    moment: u64,
    last_tick: Option<u64>,
    scale: f64,
    /// What the player has saved last, and why it could not be stored.
    save: Option<Save>,
    save_fault: Option<Diagnostic>,
    /// The game's save when it was last looked at. What a reload saves on its way is not the player's doing.
    seen_save: Option<Rc<Save>>,
}

impl<'a> LiveGame<'a> {
    /// `game` has been started with the seed and the save of `log`.
    pub fn new(launcher: Launcher<'a>, game: Game, log: Replay, last_tick: Option<u64>) -> Self {
        let save = log.save.clone().flatten();
        let mut live = Self {
            launcher,
            game,
            fault: None,
            log,
            next: 0,
            moment: 0,
            last_tick,
            scale: 1.0,
            save,
            save_fault: None,
            seen_save: None,
        };
        live.attempt(Self::catch_up);
        live
    }

    pub fn playlist(&mut self) -> &mut Playlist {
        self.game.playlist()
    }

    pub fn save_fault(&self) -> Option<&Diagnostic> {
        self.save_fault.as_ref()
    }

    /// Stores what the game has saved since the last call, or what could not be stored then.
    pub fn store_save(&mut self) {
        let before = std::mem::replace(&mut self.seen_save, self.game.save().cloned());
        let is_new = |now: &&Rc<Save>| {
            before.is_none_or(|before| !Rc::ptr_eq(&before, now)) && Some(&***now) != self.save.as_ref()
        };
        let new = self.seen_save.as_ref().filter(is_new).map(|save| Save::clone(save));
        if let Some(save) = new.or(self.save.clone().filter(|_| self.save_fault.is_some())) {
            self.save_fault = (self.launcher.store)(&save).err();
            self.save = Some(save);
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn fault(&self) -> Option<&Diagnostics> {
        self.fault.as_ref()
    }

    pub fn is_running(&self) -> bool {
        self.fault.is_none() && !self.game.has_ended()
    }

    /// Whether it has played the ticks that were asked for, has ended before them, or is to stop.
    pub fn is_over(&self) -> bool {
        (self.launcher.is_interrupted)()
            || self.last_tick.is_some_and(|last| self.game.ticks() >= last || self.game.has_ended())
    }

    pub fn tick(&mut self) {
        if self.is_running() && !self.is_over() {
            self.moment = self.game.ticks() + 1;
            self.attempt(Self::catch_up);
        }
    }

    /// Sends what the player does, unless a replay is still playing.
    pub fn send(&mut self, input: Input) {
        let is_replaying = self.next < self.log.events.len();
        if self.is_running() && !is_replaying {
            self.log.events.push((self.game.ticks(), input));
            self.attempt(Self::catch_up);
        }
    }

    /// Lets go of every key and the mouse's button.
    pub fn release_all(&mut self) {
        self.game
            .controls()
            .iter()
            .flat_map(|controls| controls.releases())
            .for_each(|input| self.send(input));
    }

    /// Loads the packs again, and plays the input so far.
    pub fn reload(&mut self) {
        self.store_save();
        self.start_again();
        self.seen_save = self.game.save().cloned();
        self.game.playlist().skip();
    }

    /// Starts afresh, with what has been saved.
    pub fn restart(&mut self) {
        self.store_save();
        let seed = (self.launcher.next_seed)(self.log.seed);
        (self.log, self.moment) = (Replay { seed, save: Some(self.save.clone()), ..Replay::default() }, 0);
        self.start_again();
    }

    fn start_again(&mut self) {
        self.fault = None;
        self.attempt(|live| {
            (live.game, live.next) = ((live.launcher.start)(&live.log)?, 0);
            live.game.set_scale(live.scale);
            live.catch_up()
        });
    }

    /// The game's picture at about `scale`, unless there is a fault to show.
    pub fn picture(&mut self, scale: f64) -> Option<&Picture> {
        self.scale = scale;
        self.game.set_scale(scale);
        self.attempt(|live| Ok(live.game.picture().map(drop)?));
        self.fault.is_none().then(|| self.game.picture().ok()).flatten()
    }

    /// The replay of what has been played.
    pub fn recording(&self) -> Replay {
        Replay { ticks: Some(self.moment), ..self.log.clone() }
    }

    fn catch_up(&mut self) -> Result<(), Diagnostics> {
        loop {
            self.game.send_due(&self.log, &mut self.next)?;
            if self.game.ticks() >= self.moment || self.game.has_ended() {
                return Ok(());
            }
            self.game.tick()?;
        }
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Diagnostics>) {
        if self.fault.is_none() {
            self.fault = work(self).err().inspect(self.launcher.report);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::{Engine, Limits, Options, Packs, Source};

    /// Plays a game whose `on_tick` is whatever the cell holds when it is loaded. It ends at a click.
    fn with_live_game(test: impl FnOnce(LiveGame, &Cell<&str>)) {
        let on_tick = Cell::new("self.count += self:is_key_down('a') and 1 or 0");
        let start = |replay: &Replay| {
            let script = format!(
                "local Live = World:extend('live', {{ state = {{ count = 0 }} }})
                function Live:on_tick() {} end
                function Live:stop_when() return self:is_mouse_down() and tostring(self.count) end
                return Live",
                on_tick.get()
            );
            let base = Packs::load(&[] as &[&str], Limits::default())?;
            let packs =
                base.with(Source::new("live.lua", script))?.with(Source::new("live.toml", "[games.live]"))?;
            Engine::new(packs, Options::default())?.resume_game(
                "live",
                replay.seed,
                replay.save.clone().flatten(),
            )
        };
        let launcher = Launcher {
            start: &start,
            report: &|_| {},
            next_seed: &|seed| seed + 1,
            store: &|_| Ok(()),
            is_interrupted: &|| false,
        };
        let mut live = LiveGame::new(launcher, start(&Replay::default()).unwrap(), Replay::default(), None);
        live.tick();
        live.send(Input::KeyDown("a".parse().unwrap()));
        (0..3).for_each(|_| live.tick());
        test(live, &on_tick);
    }

    fn count_and_ticks(live: &mut LiveGame) -> (String, u64) {
        live.send(Input::MouseDown([0.0; 2]));
        (live.game().message().unwrap().to_owned(), live.game().ticks())
    }

    #[test]
    fn edit_is_seen_at_the_same_moment_even_after_faults() {
        with_live_game(|mut live, on_tick| {
            for broken in ["not lua", "if self.tick == 2 then error('no') end"] {
                on_tick.set(broken);
                live.reload();
                live.tick();
                assert_eq!(live.fault().unwrap()[0].place().unwrap().to_string(), "live.lua:2");
                assert!(live.picture(1.0).is_none());
            }
            on_tick.set("self.count += self:is_key_down('a') and 10 or 0");
            live.reload();
            assert_eq!(count_and_ticks(&mut live), ("30".into(), 4));
        });
    }

    #[test]
    fn released_keys_are_up_in_the_game_and_in_its_recording() {
        with_live_game(|mut live, _| {
            live.release_all();
            live.tick();
            assert_eq!(count_and_ticks(&mut live), ("3".into(), 5));
            assert!(live.recording().to_string().contains("{ tick = 4, up = \"a\" }"));
        });
    }

    #[test]
    fn restart_goes_on_from_what_was_saved_in_play_and_not_in_a_reload() {
        with_live_game(|mut live, on_tick| {
            on_tick.set("self:save({ 7 })");
            live.reload();
            live.tick();
            on_tick.set("self:save({ 8 })");
            live.reload();
            on_tick.set("self.count = self:load()[1]");
            live.restart();
            live.tick();
            assert_eq!(count_and_ticks(&mut live), ("7".into(), 1));
        });
    }

    #[test]
    fn restart_forgets_the_input_and_takes_a_new_seed() {
        with_live_game(|mut live, _| {
            live.restart();
            (0..2).for_each(|_| live.tick());
            assert_eq!(count_and_ticks(&mut live), ("0".into(), 2));
            assert_eq!(live.recording().seed, 1);
        });
    }
}
