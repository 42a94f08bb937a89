//! The base classes `Skill`, `Effect`, `Rules` and `Strategy`.

use std::rc::Rc;

use mlua::Table;
use strum::EnumCount;

use super::constructors::{Blueprint, new_skill};
use super::members::{Method, is_reserved};
use super::methods::method_function;
use super::trace::Builtin;
use crate::api::Api;
use crate::api::class::{Family, Params};
use crate::battle::{Form, Hook, Kind, Owner};
use crate::diagnostic::Result;
use crate::pack::Section;

/// The names of the hooks of a base class.
macro_rules! hooks_of {
    ($owner:ident) => {{
        static NAMES: ([&str; Hook::COUNT], usize) = Hook::names(Owner::$owner);
        NAMES.0.split_at(NAMES.1).0
    }};
}

static SKILL: Family = Family {
    name: "Skill",
    noun: "skill type",
    base_type: Some("attack"),
    summary: "Takes its strength from the foe's health.",
    hooks: hooks_of!(Skill),
    is_reserved: |name| is_reserved(Kind::Skill, name),
    params: Params::Keys(Section::Skills),
    is_pure: true,
};

static EFFECT: Family = Family {
    name: "Effect",
    noun: "effect",
    base_type: None,
    summary: "",
    hooks: hooks_of!(Effect),
    is_reserved: |name| name == "judge" || is_reserved(Kind::Effect, name),
    params: Params::Keys(Section::Effects),
    is_pure: true,
};

static RULES: Family = Family {
    name: "Rules",
    noun: "rule",
    base_type: Some("classic"),
    summary: "The usual rules: the last side standing wins.",
    hooks: hooks_of!(Rules),
    is_reserved: |name| is_reserved(Kind::Effect, name),
    params: Params::Keys(Section::Rules),
    is_pure: true,
};

static STRATEGY: Family = Family {
    name: "Strategy",
    noun: "strategy",
    base_type: Some("cycle"),
    summary: "The usual strategy: each move in its turn, spent or not.",
    hooks: hooks_of!(Strategy),
    is_reserved: |name| is_reserved(Kind::Strategy, name),
    params: Params::Keys(Section::Strategies),
    is_pure: true,
};

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let lua = api.sandbox.lua();
    let skill = lua.create_table()?;
    for method in [Method::UseSkill, Method::ApplyChanges, Method::Refresh, Method::Tostring] {
        skill.raw_set(<&str>::from(method), method_function(api, method, Form::Base)?)?;
    }
    api.define_family(&SKILL, skill, new_skill)?;

    // The other base classes' hooks do nothing, and are there so that a subclass can always call up.
    let nothing = api.sandbox.native(|_| Ok(0))?;
    api.bridge.constants.add_builtin(&nothing, Builtin::Nothing);
    for family in [&EFFECT, &RULES, &STRATEGY] {
        let hooks: Table = lua.create_table_from(family.hooks.iter().map(|&hook| (hook, &nothing)))?;
        api.define_family(family, hooks, Blueprint::construct)?;
    }
    Ok(())
}
