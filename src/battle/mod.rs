//! Battles in plain Rust. All that changes in one is here, and is cheap to copy. A script reaches
//! it only by [`Request`]s, so what a hook does can be remembered (see `tree`) and done again
//! without it.

mod answer;
mod bench;
mod call;
mod dialogue;
mod effects;
mod entity;
mod event;
mod explain;
mod fire;
mod health;
mod hook;
mod host;
mod monster;
mod play;
mod property;
mod request;
mod skill;
mod spec;
mod sprint;
mod team;
mod tree;
mod trial;
mod turn;
mod value;
mod verdict;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub(crate) use bench::Relocation;
pub(crate) use dialogue::Dialogue;
use effects::{Effect, Listener};
pub use entity::Side;
pub(crate) use entity::{EffectId, Entity, Holder, Kind, MonsterId, Role, SkillId};
pub use event::{Event, Moment, SkillStatus, Status};
pub(crate) use hook::{Call, Cause, Hook, Hooks, Trigger};
pub use host::Pace;
pub(crate) use host::{Host, Scripts, SpecId};
pub use monster::Tally;
use monster::{Monster, Move};
pub use play::Fighter;
pub(crate) use request::{Castable, Property, Request, SkillMethod};
pub(crate) use spec::{EffectSpec, MonsterSpec, Script, ScriptId, Sheet, SkillSpec, Stacking, StrategySpec};
pub use spec::{Team, Terms};
pub use turn::Choice;
pub(crate) use value::{Answer, Name, Symbol, Value, Word};
pub use verdict::{DrawReason, Outcome};

use crate::random::Dice;

/// A battle between two sides, which can be stepped, copied, and played again on other dice.
#[derive(Clone)]
pub struct Battle {
    pub(crate) host: Rc<Host>,
    pub(crate) teams: Rc<[Team; 2]>,
    rules: Rc<[Rc<EffectSpec>]>,
    turn_limit: u32,
    is_bench: bool,

    /// The first side's members, then the second's.
    monsters: Vec<Monster>,
    /// The moves of each in turn, and after them those that have been cast.
    moves: Vec<Move>,
    pub(crate) active: [MonsterId; 2],
    turn: u32,
    /// The time of the turn that is being played.
    now: f64,
    outcome: Option<Outcome>,
    seed: u64,
    dice: Dice,
    strategy_dice: Option<Dice>,
    log: Option<Vec<Moment>>,

    /// Every slot for an effect; those that have ended in this turn; and those free for another.
    effects: Vec<Effect>,
    ended: Vec<u16>,
    free: Vec<u16>,
    /// The attached effects in the order that their hooks run, and all the hooks that they have.
    listeners: Vec<Listener>,
    hooks: Hooks,
    changes_to_listeners: u32,
    /// The list whose items a script is reading.
    listed: Vec<Entity>,

    /// Whether anything has changed in this turn, or been rolled or timed.
    is_stirred: bool,
    /// How many turns each side has had since then.
    calm_turns: [u32; 2],
    /// Whether the turn must end with more than a glance: someone has fallen, or there is a judge.
    needs_review: bool,
    /// Whether a choice has come from outside.
    is_steered: bool,

    // What is under way.
    mode: Mode,
    /// The move that gets the credit for damage.
    acting: Option<SkillId>,
    fainting: Option<MonsterId>,
    is_casting: bool,
    /// How many hooks that answer damage are running.
    reactions: u32,
    /// The entities that the running hooks have learnt of.
    roles: Vec<Entity>,
    /// The battle that this copy stands in for.
    real: Option<Box<Battle>>,

    /// Hooks and events to go, and the turn to reach, before the job is next charged.
    work_left: i32,
    next_review: u32,
    turns_charged: u32,
}

/// What the running script may do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Acting,
    /// A strategy may look, roll its own dice and keep its own state.
    Choosing,
    /// A query may only look.
    Asking,
}

impl Battle {
    /// A battle that is ready to `start`.
    pub(crate) fn new(host: Rc<Host>, teams: [Team; 2], terms: &Terms, keeps_events: bool) -> Self {
        let mut battle = Self {
            host,
            monsters: Vec::with_capacity(teams.iter().map(|team| team.members.len()).sum()),
            moves: Vec::with_capacity(
                teams.iter().flat_map(|team| &team.members).map(|spec| spec.moves.len()).sum(),
            ),
            active: [MonsterId(0), MonsterId(teams[Side::One].members.len() as u32)],
            teams: Rc::new(teams),
            rules: terms.rules.iter().filter(|rule| rule.script.hooks != Hooks::default()).cloned().collect(),
            turn_limit: terms.turn_limit(),
            is_bench: false,
            turn: 0,
            now: 0.0,
            outcome: None,
            seed: 0,
            dice: Dice::new(0),
            strategy_dice: None,
            log: keeps_events.then(Vec::new),
            effects: Vec::new(),
            ended: Vec::new(),
            free: Vec::new(),
            listeners: Vec::new(),
            hooks: Hooks::default(),
            changes_to_listeners: 0,
            listed: Vec::new(),
            is_stirred: false,
            calm_turns: [0; 2],
            needs_review: false,
            is_steered: false,
            mode: Mode::Acting,
            acting: None,
            fainting: None,
            is_casting: false,
            reactions: 0,
            roles: Vec::new(),
            real: None,
            work_left: 0,
            next_review: 0,
            turns_charged: 0,
        };
        for (side, team) in Side::BOTH.into_iter().zip(&*battle.teams.clone()) {
            for spec in &team.members {
                let strategy =
                    terms.forced[side].as_ref().or(spec.strategy.as_ref()).or(terms.fallback.as_ref());
                battle.add_monster(spec.clone(), side, strategy);
            }
        }
        battle
    }

    pub(crate) fn is_fighting(&self) -> bool {
        !self.is_bench && self.outcome.is_none()
    }

    pub(crate) fn is_bench(&self) -> bool {
        self.is_bench
    }

    /// Adds an event, which is made only if someone will read it.
    #[inline]
    fn record(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.log.is_some() {
            let moment = Moment { turn: self.turn, event: event(self) };
            self.log.get_or_insert_default().push(moment);
            self.work_left -= 1;
        }
    }

    #[inline]
    fn in_mode<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = work(self);
        self.mode = outer;
        result
    }

    /// Roughly the bytes that it takes.
    pub(crate) fn size(&self) -> usize {
        let values = |state: &Vec<Value>| state.len() * size_of::<Value>();
        size_of::<Self>()
            + self.monsters.len() * size_of::<Monster>()
            + self
                .moves
                .iter()
                .map(|skill| {
                    size_of::<Move>()
                        + size_of::<SkillSpec>()
                        + 32 * skill.spec.sheet.stats.len()
                        + values(&skill.state)
                })
                .sum::<usize>()
            + self.effects.iter().map(|effect| 2 * size_of::<Effect>() + values(&effect.state)).sum::<usize>()
            + self.log_size()
    }

    fn log_size(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.capacity() * size_of::<Moment>())
    }
}

macro_rules! index_by {
    ($id:ty => $output:ty, |$battle:ident, $name:ident| $place:expr) => {
        impl Index<$id> for Battle {
            type Output = $output;

            #[inline(always)]
            fn index(&self, $name: $id) -> &$output {
                let $battle = self;
                &$place
            }
        }

        impl IndexMut<$id> for Battle {
            #[inline(always)]
            fn index_mut(&mut self, $name: $id) -> &mut $output {
                let $battle = self;
                &mut $place
            }
        }
    };
}

index_by!(MonsterId => Monster, |battle, id| battle.monsters[id.0 as usize]);
index_by!(SkillId => Move, |battle, id| battle.moves[id.index() as usize]);
index_by!(EffectId => Effect, |battle, id| battle.effects[usize::from(id.slot())]);
