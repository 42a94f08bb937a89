//! The base classes `Skill`, `Effect`, `Rules` and `Strategy`.

use std::rc::Rc;

use mlua::Table;

use super::constructors::{Blueprint, new_skill};
use super::members::{Method, is_reserved};
use super::methods::method_function;
use crate::api::Api;
use crate::api::class::{Family, Params};
use crate::battle::Kind;
use crate::diagnostic::Result;
use crate::pack::Section;

pub(crate) static SKILL: Family = Family {
    name: "Skill",
    noun: "skill type",
    base_type: Some("attack"),
    summary: "Takes its strength from the foe's health.",
    hooks: &["apply_changes", "use_skill", "refresh", "tostring"],
    is_reserved: |name| is_reserved(Kind::Skill, name),
    params: Params::Keys(Section::Skills),
    is_pure: true,
};

/// The hooks of rules. All but the first are the hooks of effects.
const HOOKS: &[&str] = &[
    "judge",
    "on_attach",
    "on_detach",
    "before_turn",
    "after_turn",
    "before_skill",
    "after_skill",
    "before_dealing",
    "after_dealing",
    "before_taking",
    "after_taking",
    "before_healing",
    "after_healing",
    "before_effect",
    "on_faint",
    "on_switch_in",
    "on_switch_out",
    "stat",
];

pub(crate) static EFFECT: Family = Family {
    name: "Effect",
    noun: "effect",
    base_type: None,
    summary: "",
    hooks: HOOKS.split_at(1).1,
    is_reserved: |name| name == "judge" || is_reserved(Kind::Effect, name),
    params: Params::Keys(Section::Effects),
    is_pure: true,
};

pub(crate) static RULES: Family = Family {
    name: "Rules",
    noun: "rule",
    base_type: Some("classic"),
    summary: "The handout's rules: the last side standing wins.",
    hooks: HOOKS,
    is_reserved: |name| is_reserved(Kind::Effect, name),
    params: Params::Keys(Section::Rules),
    is_pure: true,
};

pub(crate) static STRATEGY: Family = Family {
    name: "Strategy",
    noun: "strategy",
    base_type: Some("cycle"),
    summary: "The handout's strategy: each move in its turn, spent or not.",
    hooks: &["choose"],
    is_reserved: |name| is_reserved(Kind::Strategy, name),
    params: Params::Keys(Section::Strategies),
    is_pure: true,
};

pub(super) fn install(api: &Rc<Api>) -> Result<()> {
    let lua = api.sandbox.lua();
    let skill = lua.create_table()?;
    for method in [Method::UseSkill, Method::ApplyChanges, Method::Refresh, Method::Tostring] {
        skill.raw_set(<&str>::from(method), method_function(api, method, true)?)?;
    }
    api.define_family(&SKILL, skill, new_skill)?;

    // The other base classes' hooks do nothing, and are there so that a subclass can always call up.
    let nothing = api.sandbox.native(|_| Ok(0))?;
    for family in [&EFFECT, &RULES, &STRATEGY] {
        let hooks: Table = lua.create_table_from(family.hooks.iter().map(|&hook| (hook, &nothing)))?;
        api.define_family(family, hooks, Blueprint::construct)?;
    }
    Ok(())
}
