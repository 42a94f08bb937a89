//! A game being played live: its input so far, from which it can be restarted, reloaded and recorded.

use crate::diagnostic::{Diagnostics, Result};
use crate::engine::games::Game;
use crate::render::Picture;
use crate::world::{Input, Replay};

/// What a session needs from the command.
pub(crate) struct Host<'a> {
    /// Loads the packs as they are now, and starts the game with a seed.
    pub start: &'a dyn Fn(u64) -> Result<Game, Diagnostics>,
    pub report: &'a dyn Fn(&Diagnostics),
    /// The seed for a restart, given the last.
    pub next_seed: &'a dyn Fn(u64) -> u64,
}

pub(crate) struct Session<'a> {
    host: Host<'a>,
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
}

impl<'a> Session<'a> {
    pub fn new(host: Host<'a>, log: Replay, last_tick: Option<u64>) -> Result<Self, Diagnostics> {
        let game = (host.start)(log.seed)?;
        let mut session = Self { host, game, fault: None, log, next: 0, moment: 0, last_tick, scale: 1.0 };
        session.attempt(Self::catch_up);
        Ok(session)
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

    /// Whether it has played the ticks that were asked for, or has ended before them.
    pub fn is_over(&self) -> bool {
        self.last_tick.is_some_and(|last| self.game.ticks() >= last || self.game.has_ended())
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
        self.fault = None;
        self.attempt(|session| {
            (session.game, session.next) = ((session.host.start)(session.log.seed)?, 0);
            session.game.set_scale(session.scale);
            session.catch_up()
        });
    }

    pub fn restart(&mut self) {
        (self.log, self.moment) =
            (Replay { seed: (self.host.next_seed)(self.log.seed), ..Replay::default() }, 0);
        self.reload();
    }

    /// The game's picture at about `scale`, unless there is a fault to show.
    pub fn picture(&mut self, scale: f64) -> Option<&Picture> {
        self.scale = scale;
        self.game.set_scale(scale);
        self.attempt(|session| Ok(session.game.picture().map(drop)?));
        self.fault.is_none().then(|| self.game.picture().ok()).flatten()
    }

    /// The replay of what was played, the game, and the fault that it stands at.
    pub fn finish(mut self) -> (Replay, Game, Option<Diagnostics>) {
        self.log.ticks = Some(self.moment);
        (self.log, self.game, self.fault)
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
            self.fault = work(self).err().inspect(self.host.report);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::{Engine, Limits, Options, Packs, Source};

    /// Plays a game whose `on_tick` is whatever the cell holds when it is loaded. It ends at a click.
    fn with_session(test: impl FnOnce(Session, &Cell<&str>)) {
        let on_tick = Cell::new("self.count += self:is_key_down('a') and 1 or 0");
        let start = |seed| {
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
            Engine::new(packs, Options::default())?.start_game("live", seed)
        };
        let host = Host { start: &start, report: &|_| {}, next_seed: &|seed| seed + 1 };
        let mut session = Session::new(host, Replay::default(), None).unwrap();
        session.tick();
        session.send(Input::KeyDown("a".parse().unwrap()));
        (0..3).for_each(|_| session.tick());
        test(session, &on_tick);
    }

    fn count_and_ticks(session: &mut Session) -> (String, u64) {
        session.send(Input::MouseDown([0.0; 2]));
        (session.game().message().unwrap().to_owned(), session.game().ticks())
    }

    #[test]
    fn edit_is_seen_at_the_same_moment_even_after_faults() {
        with_session(|mut session, on_tick| {
            for broken in ["not lua", "if self.tick == 2 then error('no') end"] {
                on_tick.set(broken);
                session.reload();
                session.tick();
                assert_eq!(session.fault().unwrap()[0].place().unwrap().to_string(), "live.lua:2");
                assert!(session.picture(1.0).is_none());
            }
            on_tick.set("self.count += self:is_key_down('a') and 10 or 0");
            session.reload();
            assert_eq!(count_and_ticks(&mut session), ("30".into(), 4));
        });
    }

    #[test]
    fn released_keys_are_up_in_the_game_and_in_its_recording() {
        with_session(|mut session, _| {
            session.release_all();
            session.tick();
            assert_eq!(count_and_ticks(&mut session), ("3".into(), 5));
            assert!(session.finish().0.to_string().contains("{ tick = 4, up = \"a\" }"));
        });
    }

    #[test]
    fn restart_forgets_the_input_and_takes_a_new_seed() {
        with_session(|mut session, _| {
            session.restart();
            (0..2).for_each(|_| session.tick());
            assert_eq!(count_and_ticks(&mut session), ("0".into(), 2));
            assert_eq!(session.finish().0.seed, 1);
        });
    }
}
