//! The attached effects in the order that their hooks run, and which hooks concern each monster.

use super::{Credit, Effect, Monster, Position};
use crate::battle::likelihood::rarely;
use crate::battle::{EffectId, EffectSpec, Holder, Hook, Hooks, MonsterId, ScriptId, Side, Stacking};

/// An attached effect, with all that it takes to tell whether a hook concerns it, and to run that.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    pub hooks: Hooks,
    pub audience: Audience,
    pub order: Order,
    pub effect: EffectId,
    pub script: ScriptId,
    pub credit: Credit,
    /// The turn in which it was attached.
    pub since: u32,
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

/// A holder in one word, which is quicker to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Audience(u32);

impl Audience {
    const FIELD: Self = Self(u32::MAX);
    const FIRST_SIDE: u32 = u32::MAX - 2;

    /// Whether a monster is the holder, or is under it.
    #[inline(always)]
    pub fn has(self, monster: MonsterId, side: Side) -> bool {
        self.0 == monster.0
            || (rarely!(self.0 >= Self::FIRST_SIDE)
                && (self == Self::FIELD || self == Holder::Side(side).into()))
    }
}

impl From<Holder> for Audience {
    #[inline(always)]
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Field => Self::FIELD,
            Holder::Side(side) => Self(Self::FIRST_SIDE + side as u32),
            Holder::Monster(monster) => Self(monster.0),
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

    /// The effect that attaching `spec` would be a second of, unless it stacks.
    #[inline(always)]
    pub(in crate::battle) fn find_alike(&self, holder: Holder, spec: &EffectSpec) -> Option<EffectId> {
        // A second of a class has its hooks.
        if spec.stacking == Stacking::Stack || spec.script.hooks.without(self.hooks) != Hooks::NONE {
            return None;
        }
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

    /// Attaches an effect, which has this `holder`, `spec` and `credit`, and so many `turns` left.
    #[inline(always)]
    pub(in crate::battle) fn listen(
        &mut self,
        (id, credit): (EffectId, Credit),
        holder: Holder,
        spec: &EffectSpec,
        turns: u32,
    ) {
        let (turn, serial, audience) = (self.turn, self.next_serial, holder.into());
        self.next_serial = (serial + 1) % (1 << Order::SERIAL_BITS);
        let listener = Listener {
            hooks: spec.hooks_for(turns),
            audience,
            order: Order::new(spec.priority, holder, serial),
            effect: id,
            script: spec.script.id,
            credit,
            since: turn,
        };
        self.shared_hooks |= self.hooks & listener.hooks;
        self.hooks |= listener.hooks;
        self.for_each_concerned(audience, |position, id| position[id].hooks |= listener.hooks);
        self.insert(listener);
        if rarely!(listener.hooks.meets(Self::BEFORE_MOVES | Hooks::of(&[Hook::Stat, Hook::BeforeTargeting])))
        {
            self.take_note_of(listener.hooks, audience);
        }
    }

    /// Follows the coming of hooks under `holder` that have a say before a move.
    #[inline(never)]
    fn take_note_of(&mut self, hooks: Hooks, holder: Audience) {
        if hooks.has(Hook::Stat) {
            self.forget_stat_bases(holder);
        }
        let holder = if hooks.has(Hook::BeforeTargeting) { Audience::FIELD } else { holder };
        self.for_each_concerned(holder, |position, id| position[id].plain_basis = Monster::NEW_BASIS);
    }

    /// Whether nothing is there to hear or to choose before a move of `me`.
    #[inline(always)]
    pub(in crate::battle) fn is_plain(&self, me: MonsterId) -> bool {
        !self[me].hooks.meets(Self::BEFORE_MOVES)
            && !self[me].has_strategy
            && !self.hooks.has(Hook::BeforeTargeting)
    }

    /// Where an effect is among the listeners, if it is attached.
    #[inline(always)]
    pub(in crate::battle) fn listener_of(&self, id: EffectId) -> Option<usize> {
        self.listeners.iter().rposition(|listener| listener.effect == id)
    }

    /// Ends the effect of the listener at `index`.
    #[inline(always)]
    pub(in crate::battle) fn unlisten(&mut self, index: usize) -> Listener {
        let listener = self.listeners[index];
        // It is mostly one of the last two, which keeps the order with no call.
        if rarely!(index + 2 < self.listeners.len()) {
            self.listeners.remove(index);
        } else if let Some(last) = self.listeners.pop()
            && let Some(gap) = self.listeners.get_mut(index)
        {
            *gap = last;
        }
        let holder = listener.audience;
        self.drop_effect(listener.effect);
        // A countdown that is left over costs a turn only one look.
        let hooks = listener.hooks.without(Hooks::COUNTDOWN);
        if hooks.meets(self.shared_hooks) {
            self.gather_hooks(holder);
        } else {
            self.hooks = self.hooks.without(hooks);
            self.for_each_concerned(holder, |position, id| {
                position[id].hooks = position[id].hooks.without(hooks)
            });
        }
        if rarely!(listener.hooks.has(Hook::Stat)) {
            self.forget_stat_bases(holder);
        }
        listener
    }

    /// Follows a change of an effect's spec or duration.
    pub(in crate::battle) fn listen_again(&mut self, id: EffectId) {
        let Some(old) = self.listener_of(id).map(|index| self.listeners.remove(index)) else { return };
        let Effect { ref spec, holder, credit, turns_left, .. } = self[id];
        let (hooks, order) =
            (spec.hooks_for(turns_left), Order::new(spec.priority, holder, old.order.serial()));
        self.insert(Listener { hooks, order, script: spec.script.id, credit, ..old });
        if (old.hooks | hooks).has(Hook::Stat) {
            self.forget_stat_bases(old.audience);
        }
        if old.hooks != hooks {
            self.gather_hooks(old.audience);
            self.take_note_of(hooks, old.audience);
        }
    }

    #[inline(always)]
    fn insert(&mut self, listener: Listener) {
        let is_out_of_order = self.listeners.last().is_some_and(|last| last.order > listener.order);
        self.listeners.push(listener);
        if rarely!(is_out_of_order) {
            self.listeners.sort_by_key(|listener| listener.order);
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
            there if !rarely!(there != Some(order)) => index + 1,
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
    #[inline(never)]
    pub(super) fn gather_hooks(&mut self, holder: Audience) {
        self.for_each_concerned(holder, |position, id| {
            let monster = &mut position.monsters[id.0 as usize];
            let [mut all, mut shared, mut own] = [Hooks::NONE; 3];
            for listener in &position.listeners {
                shared |= all & listener.hooks;
                all |= listener.hooks;
                if listener.audience.has(id, monster.side) {
                    own |= listener.hooks;
                }
            }
            (position.hooks, position.shared_hooks, monster.hooks) = (all, shared, own);
        });
    }

    /// Follows a change to what the `stat` hooks of the monsters under `holder` go by.
    #[inline(never)]
    pub(super) fn forget_stat_bases(&mut self, holder: Audience) {
        self.for_each_concerned(holder, |position, id| position[id].forget_basis());
    }

    #[inline(always)]
    fn for_each_concerned(&mut self, holder: Audience, mut work: impl FnMut(&mut Self, MonsterId)) {
        if !rarely!(holder.0 >= Audience::FIRST_SIDE) {
            return work(self, MonsterId(holder.0));
        }
        for id in self.monster_ids() {
            if holder.has(id, self[id].side) {
                work(self, id);
            }
        }
    }
}

impl EffectSpec {
    #[inline(always)]
    fn hooks_for(&self, turns_left: u32) -> Hooks {
        self.script.hooks | if turns_left > 0 { Hooks::COUNTDOWN } else { Hooks::NONE }
    }
}
