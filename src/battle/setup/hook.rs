//! The one table of hooks: the points at which a battle calls a script.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use strum::{Display, EnumCount, IntoStaticStr, VariantArray};

/// The base class that has a hook. Rules have those of effects too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Skill,
    Effect,
    Rules,
    Strategy,
}

/// What a hook may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Acting,
    /// It may look, roll dice of its own and keep its own state.
    Choosing,
    /// It may only look.
    Asking,
}

/// How a hook has its say, besides by acting.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    Returning,
    WithEvent,
    Cancelling,
}

macro_rules! hooks {
    ($($hook:ident: $owner:ident, $form:ident, $mode:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumCount, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "snake_case", const_into_str)]
        pub(crate) enum Hook {
            $($hook,)*
        }

        impl Hook {
            #[inline(always)]
            const fn row(self) -> (Owner, Form, Mode) {
                match self {
                    $(Hook::$hook => (Owner::$owner, Form::$form, Mode::$mode),)*
                }
            }
        }
    };
}

hooks! {
    ApplyChanges:    Skill,    Plain,      Acting;
    UseSkill:        Skill,    Plain,      Acting;
    Refresh:         Skill,    Plain,      Acting;
    Tostring:        Skill,    Returning,  Asking;
    Choose:          Strategy, Returning,  Choosing;
    OnAttach:        Effect,   WithEvent,  Acting;
    OnDetach:        Effect,   WithEvent,  Acting;
    BeforeTurn:      Effect,   Cancelling, Acting;
    AfterTurn:       Effect,   WithEvent,  Acting;
    BeforeSkill:     Effect,   Cancelling, Acting;
    BeforeTargeting: Effect,   WithEvent,  Acting;
    AfterSkill:      Effect,   WithEvent,  Acting;
    BeforeDealing:   Effect,   Cancelling, Acting;
    AfterDealing:    Effect,   WithEvent,  Acting;
    BeforeTaking:    Effect,   Cancelling, Acting;
    AfterTaking:     Effect,   WithEvent,  Acting;
    BeforeHealing:   Effect,   Cancelling, Acting;
    AfterHealing:    Effect,   WithEvent,  Acting;
    BeforeEffect:    Effect,   Cancelling, Acting;
    OnFaint:         Effect,   WithEvent,  Acting;
    OnSwitchIn:      Effect,   WithEvent,  Acting;
    OnSwitchOut:     Effect,   WithEvent,  Acting;
    Stat:            Effect,   WithEvent,  Asking;
    OrderAction:     Effect,   WithEvent,  Asking;
    AfterRound:      Effect,   WithEvent,  Acting;
    Judge:           Rules,    Returning,  Acting;
    Admit:           Rules,    Returning,  Asking;
}

impl Hook {
    /// The names of the hooks of a base class.
    pub const fn names(owner: Owner) -> ([&'static str; Hook::COUNT], usize) {
        let (mut names, mut count, mut rest) = ([""; Hook::COUNT], 0, Hook::VARIANTS);
        while let [hook, later @ ..] = rest {
            let own = hook.row().0;
            if own as u8 == owner as u8 || matches!((own, owner), (Owner::Effect, Owner::Rules)) {
                names[count] = hook.into_str();
                count += 1;
            }
            rest = later;
        }
        (names, count)
    }

    #[inline(always)]
    pub fn mode(self) -> Mode {
        self.row().2
    }

    pub fn can_cancel(self) -> bool {
        self.row().1 == Form::Cancelling
    }

    /// Whether it is given an `event` after `me` and `foe`.
    pub fn has_event(self) -> bool {
        matches!(self.row().1, Form::WithEvent | Form::Cancelling)
    }

    /// Whether its event is about some health, or a stat.
    #[inline(always)]
    pub fn has_amount(self) -> bool {
        self.answers_damage() || matches!(self, Hook::BeforeHealing | Hook::AfterHealing | Hook::Stat)
    }

    /// How many arguments it has after `self`.
    pub fn argument_count(self) -> usize {
        if self.has_event() || self == Hook::Judge { 3 } else { 2 }
    }

    /// Whether what it returns is used.
    pub fn has_result(self) -> bool {
        self.row().1 == Form::Returning
    }

    #[inline(always)]
    pub fn answers_damage(self) -> bool {
        matches!(self, Hook::BeforeDealing | Hook::AfterDealing | Hook::BeforeTaking | Hook::AfterTaking)
    }
}

/// A set of hooks, and whether turns are to be counted down besides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Hooks(u32);

const _: () = assert!(Hook::COUNT < u32::BITS as usize);

impl Hooks {
    pub const NONE: Hooks = Hooks(0);
    pub const COUNTDOWN: Hooks = Hooks(1 << Hook::COUNT);

    #[inline(always)]
    pub const fn of(mut hooks: &[Hook]) -> Hooks {
        let mut bits = 0;
        while let [first, rest @ ..] = hooks {
            bits |= 1 << *first as u32;
            hooks = rest;
        }
        Hooks(bits)
    }

    #[inline(always)]
    pub fn has(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u32 != 0
    }

    #[inline(always)]
    pub fn has_any(self, hooks: &[Hook]) -> bool {
        self.meets(Hooks::of(hooks))
    }

    #[inline(always)]
    pub fn meets(self, other: Hooks) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub fn without(self, other: Hooks) -> Hooks {
        Hooks(self.0 & !other.0)
    }
}

impl BitAnd for Hooks {
    type Output = Hooks;

    #[inline(always)]
    fn bitand(self, other: Hooks) -> Hooks {
        Hooks(self.0 & other.0)
    }
}

impl BitOr for Hooks {
    type Output = Hooks;

    #[inline(always)]
    fn bitor(self, other: Hooks) -> Hooks {
        Hooks(self.0 | other.0)
    }
}

impl BitOrAssign for Hooks {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Hooks) {
        self.0 |= other.0;
    }
}
