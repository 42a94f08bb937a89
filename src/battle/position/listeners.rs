//! The attached effects in the order that their hooks run, and which hooks concern each monster.

use super::{Credit, Effect, Monster, Position};
use crate::battle::likelihood::rarely;
use crate::battle::{EffectId, EffectSpec, Holder, Hook, Hooks, MonsterId, ScriptId, Side};

/// An attached effect, with all that it takes to tell whether a hook concerns it, and to run that.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub hooks: Hooks,
    pub audience: Audience,
    pub order: Order,
    pub effect: EffectId,
    pub script: ScriptId,
    pub credit: Credit,
}

/// Hooks run by priority, then field before side before monster, then in the order of attaching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Order(u64);

impl Order {
    const SERIAL_BITS: u32 = 30;

    #[inline(always)]
    fn new(priority: i32, holder: Holder, serial: u32) -> Self {
        let level = match holder {
            Holder::Field => 0,
            Holder::Side(_) => 1,
            Holder::Monster(_) => 2,
        };
        let rank = u64::from(i32::MAX.abs_diff(priority)) << 2 | level;
        Self(rank << Self::SERIAL_BITS | u64::from(serial))
    }

    /// How many effects were attached before this one.
    #[inline(always)]
    pub fn serial(self) -> u32 {
        self.0 as u32 % (1 << Self::SERIAL_BITS)
    }
}

/// The monsters under a holder: those whose id and side have these bits under the mask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Audience {
    mask: u32,
    bits: u32,
}

impl Audience {
    #[inline(always)]
    pub fn has(self, monster: MonsterId, side: Side) -> bool {
        (monster.0 << 1 | side as u32) & self.mask == self.bits
    }
}

impl From<Holder> for Audience {
    #[inline(always)]
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Field => Self { mask: 0, bits: 0 },
            Holder::Side(side) => Self { mask: 1, bits: side as u32 },
            Holder::Monster(monster) => Self { mask: !1, bits: monster.0 << 1 },
        }
    }
}

impl Position {
    const BEFORE_MOVES: Hooks = Hooks::of(&[Hook::BeforeTurn, Hook::BeforeSkill]);

    /// What a holder has attached, in the order that their hooks run. The field has the rules too.
    #[inline(always)]
    pub(in crate::battle) fn held_by(&self, holder: Holder) -> impl Iterator<Item = EffectId> {
        let audience = holder.into();
        self.listeners
            .iter()
            .filter(move |listener| listener.audience == audience)
            .map(|listener| listener.effect)
    }

    /// The effect that attaching `spec` would be a second of.
    #[inline(always)]
    pub(in crate::battle) fn find_alike(&self, holder: Holder, spec: &EffectSpec) -> Option<EffectId> {
        // Two classes of one name, as a test may define, have different state.
        let is_alike = |held: &EffectSpec| {
            held.sheet.name.symbol == spec.sheet.name.symbol
                && (held.script.class, held.is_rule, &held.affects)
                    == (spec.script.class, false, &spec.affects)
        };
        let audience = holder.into();
        let is_it =
            |listener: &&Listener| listener.audience == audience && is_alike(&self[listener.effect].spec);
        self.listeners.iter().find(is_it).map(|listener| listener.effect)
    }

    /// The effects from this serial on have been attached in this turn.
    #[inline(always)]
    pub(in crate::battle) fn first_serial_of_turn(&self) -> u32 {
        if self.first_of_turn.0 == self.turn { self.first_of_turn.1 } else { self.next_serial }
    }

    #[inline(always)]
    pub(in crate::battle) fn listen(&mut self, id: EffectId) {
        let (turn, serial) = (self.turn, self.next_serial);
        self.first_of_turn = (turn, self.first_serial_of_turn());
        self.next_serial = (serial + 1) % (1 << Order::SERIAL_BITS);
        let effect = &mut self[id];
        (effect.is_attached, effect.timed_in) = (true, turn);
        let (holder, listener) = (effect.holder, effect.listener(id, serial));
        self.insert(listener);
        self.hooks |= listener.hooks;
        self.for_each_concerned(holder, |position, id| position[id].hooks |= listener.hooks);
        if rarely!(listener.hooks.meets(Self::BEFORE_MOVES | Hooks::of(&[Hook::Stat, Hook::BeforeTargeting])))
        {
            self.take_note_of(listener.hooks, holder);
        }
    }

    /// Follows the coming of hooks under `holder` that have a say before a move.
    #[inline(never)]
    fn take_note_of(&mut self, hooks: Hooks, holder: Holder) {
        if hooks.has(Hook::Stat) {
            self.forget_stat_bases(holder);
        }
        let holder = if hooks.has(Hook::BeforeTargeting) { Holder::Field } else { holder };
        self.for_each_concerned(holder, |position, id| position[id].plain_basis = Monster::NEW_BASIS);
    }

    /// Whether nothing is there to hear or to choose before a move of `me`.
    #[inline(always)]
    pub(in crate::battle) fn is_plain(&self, me: MonsterId) -> bool {
        !self[me].hooks.meets(Self::BEFORE_MOVES)
            && !self[me].has_strategy
            && !self.hooks.has(Hook::BeforeTargeting)
    }

    #[inline(always)]
    pub(in crate::battle) fn unlisten(&mut self, id: EffectId) {
        let effect = &mut self[id];
        effect.is_attached = false;
        let holder = effect.holder;
        if self.remove(id).is_some_and(|listener| rarely!(listener.hooks.has(Hook::Stat))) {
            self.forget_stat_bases(holder);
        }
        self.drop_effect(id);
        self.gather_hooks(holder);
    }

    /// Follows a change of an effect's spec or duration.
    pub(in crate::battle) fn listen_again(&mut self, id: EffectId) {
        if let Some(old) = self.remove(id) {
            let new = self[id].listener(id, old.order.serial());
            self.insert(new);
            if (old.hooks | new.hooks).has(Hook::Stat) {
                self.forget_stat_bases(self[id].holder);
            }
            if old.hooks != new.hooks {
                self.gather_hooks(self[id].holder);
                self.take_note_of(new.hooks, self[id].holder);
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, listener: Listener) {
        self.changes = self.changes.wrapping_add(1);
        if self.listeners.last().is_none_or(|last| last.order < listener.order) {
            self.listeners.push(listener);
        } else {
            std::hint::cold_path();
            self.listeners.insert(self.listener_after(listener.order), listener);
        }
    }

    #[inline(always)]
    fn remove(&mut self, id: EffectId) -> Option<Listener> {
        self.changes = self.changes.wrapping_add(1);
        let index = self.listeners.iter().rposition(|listener| listener.effect == id)?;
        if index + 1 == self.listeners.len() {
            self.listeners.pop()
        } else {
            Some(self.listeners.remove(index))
        }
    }

    /// The index of the first listener that comes after `order`.
    #[inline(never)]
    fn listener_after(&self, order: Order) -> usize {
        self.listeners.partition_point(|other| other.order <= order)
    }

    /// The same for a listener that was at `index`, before hooks that may have changed the listeners.
    #[inline(always)]
    pub(in crate::battle) fn next_listener(&self, order: Order, index: usize) -> usize {
        let order_at = |index: usize| self.listeners.get(index).map(|listener| listener.order);
        match order_at(index) {
            Some(there) if there == order => index + 1,
            // The usual change is that it has ended.
            there
                if there.is_none_or(|there| there > order)
                    && order_at(index.wrapping_sub(1)).is_some_and(|before| before < order) =>
            {
                index
            }
            _ => self.listener_after(order),
        }
    }

    /// Works out again which hooks concern the monsters under `holder`, so that the others cost them nothing.
    #[inline(always)]
    pub(super) fn gather_hooks(&mut self, holder: Holder) {
        self.for_each_concerned(holder, |position, id| {
            let monster = &mut position.monsters[id.0 as usize];
            let (mut all, mut own) = (Hooks::NONE, Hooks::NONE);
            for listener in &position.listeners {
                all |= listener.hooks;
                if listener.audience.has(id, monster.side) {
                    own |= listener.hooks;
                }
            }
            (position.hooks, monster.hooks) = (all, own);
        });
    }

    /// Follows a change to what the `stat` hooks of the monsters under `holder` go by.
    #[inline(never)]
    pub(super) fn forget_stat_bases(&mut self, holder: Holder) {
        self.for_each_concerned(holder, |position, id| position[id].forget_basis());
    }

    #[inline(always)]
    fn for_each_concerned(&mut self, holder: Holder, mut work: impl FnMut(&mut Self, MonsterId)) {
        if let Holder::Monster(id) = holder {
            return work(self, id);
        }
        for id in self.monster_ids() {
            if Audience::from(holder).has(id, self[id].side) {
                work(self, id);
            }
        }
    }
}

impl Effect {
    #[inline(always)]
    fn listener(&self, effect: EffectId, serial: u32) -> Listener {
        let countdown = if self.turns_left > 0 { Hooks::COUNTDOWN } else { Hooks::NONE };
        Listener {
            hooks: self.spec.script.hooks | countdown,
            audience: self.holder.into(),
            order: Order::new(self.spec.priority, self.holder, serial),
            effect,
            script: self.spec.script.id,
            credit: self.credit,
        }
    }
}
