//! Tests of battles, packs and scripts, through the command and the library.

mod arithmetic;
mod command;
mod content_errors;
mod identity;
mod packs;
mod remembering;
mod script_errors;
mod side_by_side;
mod testing;
mod transcripts;
mod values;

use crate::support::Scratch;

/// A pack whose monster `Hero` has one move, of the skill type `mine` that `script` defines.
pub fn with_skill(script: &str) -> Scratch {
    let hero = "[monsters.Hero]\nmax_hp = 30\nspeed_score = 1\nmoves = [{ type = 'mine', strength = 4, usage_limit = 50 }]";
    Scratch::pack().with("content/hero.toml", hero).with("scripts/mine.lua", script)
}

/// Such a pack, whose skill's `apply_changes` has `body` on line 3.
pub fn with_hook(body: &str) -> Scratch {
    with_skill(&format!(
        "local Mine = Skill:extend('mine', {{ params = {{ spread = 2 }}, state = {{ count = 0 }} }})\n\
         function Mine:apply_changes(me, foe)\n{body}\nend\nreturn Mine\n"
    ))
}
