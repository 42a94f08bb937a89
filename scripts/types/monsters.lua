---@meta
--- Skills, monsters, and the sides and field that they stand on.

--- A move. The base class is the plain attack; a subclass overrides `apply_changes`.
--- Its params, its state and the stats that the packs declare are fields too.
---@class Skill: Class
---@field name string
---@field description string Its own, or else the first line of its script.
---@field type string The name of its class.
---@field strength integer As `stat` hooks make it. For `self` it is settled when the hook starts.
---@field usage_limit integer
---@field usage_left integer Writable.
---@field targets CodeMonster[] Those that its `aim` lets its owner choose among now. If it is aimed at all, the first of them.
Skill = {}

--- Makes a skill from the same keys as TOML, and `name`.
---@param keys table
---@return Skill
function Skill.new(keys) end

--- Hook: what the skill does to one target, which is its `foe`. The base class takes its strength from the foe's health.
---@param me CodeMonster
---@param foe CodeMonster
function Skill:apply_changes(me, foe) end

--- Hook: spends a use and calls `apply_changes` for each target, or does nothing if there is no use left.
---@param me CodeMonster
---@param foe CodeMonster
function Skill:use_skill(me, foe) end

--- Hook: gives back all its uses. It is called before each battle.
function Skill:refresh() end

--- Hook: how the transcript shows it, such as `recursion 3/4`. It may only look.
---@return string
function Skill:tostring() end

--- Whether it has uses left and a target, and no `before_skill` hook is sure to cancel it.
---@return boolean
function Skill:is_usable() end

--- Whether its `tags` include this one.
---@param tag string
---@return boolean
function Skill:has_tag(tag) end

--- What can hold effects: a monster, a side or the field.
---@class Holder
---@field effects Effect[] Those that it holds itself, in the order that their hooks run.
local Holder = {}

--- Attaches an effect, by name or class, with keys as in TOML such as `turns`.
--- Returns the effect that is now held, or nil if a `before_effect` hook refused it.
---@param effect string|Effect
---@param params? table
---@return Effect?
function Holder:attach(effect, params) end

--- Ends one effect, or all of that name. Returns whether there were any.
---@param effect string|Effect
---@return boolean
function Holder:detach(effect) end

--- The first effect of that name that it holds, with its state writable; or nil. The field finds rules too.
---@param name string|Effect
---@return Effect?
function Holder:effect(name) end

--- Adds a line to the transcript: its name and then `words`; for the field, just the words.
---@param words string
function Holder:narrate(words) end

--- A monster. The stats that the packs declare are fields too, as `stat` hooks make them.
---@class CodeMonster: Holder
---@field name string
---@field description string Empty if it has none.
---@field hp integer Change it with `adjust_health`.
---@field max_hp integer
---@field speed_score number The time between its turns, as `stat` hooks make it. Smaller is faster.
---@field next_turn_time number Writable.
---@field moves Skill[]
---@field last_skill? Skill The last of its moves that acted.
---@field is_summoned boolean If so it cannot switch, and no one takes its place.
---@field image? string The name of its picture in `content/images`.
---@field side Side
---@field field Field
CodeMonster = {}

--- Makes a monster from the same keys as TOML, and `name`. Its moves may also be skills made with
--- `new`: it takes over one that has no owner, and copies one that has. And its effects and strategy may be classes.
---@param keys table
---@return CodeMonster
function CodeMonster.new(keys) end

--- A fresh copy of a monster in the packs.
---@param name string
---@return CodeMonster
function CodeMonster.named(name) end

--- The names of all the monsters in the packs, in the order that they are written, but for those tagged `team_only`.
---@return string[]
function CodeMonster.names() end

--- Those of them that are in your own packs.
---@return string[]
function CodeMonster.own_names() end

--- Heals by a whole number, or hurts by a negative one, between 0 and `max_hp`.
--- Returns the change that it really made, after all hooks.
---@param amount number
---@return integer
function CodeMonster:adjust_health(amount) end

--- Raises it with this health if it has fallen, as healing that hooks can change. Returns whether it rose.
---@param hp integer
---@return boolean
function CodeMonster:revive(hp) end

--- Sets its health, with no hook and no event. A hook cannot call it.
---@param hp integer
function CodeMonster:set_health(hp) end

--- Whether its health is above 0.
---@return boolean
function CodeMonster:is_alive() end

--- Puts off its next turn by `time`, or brings it forward by a negative one.
---@param time number
function CodeMonster:delay(time) end

--- Applies another's skill, or one in `[skills]` by name, as its own and without spending a use.
--- Casting nil does nothing, nor does a cast from inside a cast. Returns whether it was cast.
---@param skill Skill|string|nil
---@param foe? CodeMonster Whom the skill's `aim` picks, if left out.
---@return boolean
function CodeMonster:cast(skill, foe) end

--- For a strategy: plays `choice` on a copy of the battle, and returns what `judge` returns, which it
--- calls while all handles show the copy. The copy has dice of its own. The options are a number of
--- `turns` to play in all (1 if left out; a round is played whole), or a table of `turns`, the
--- choice's `target`, and the name of the `strategy` by which all play on (`cycle` if left out).
---@generic T
---@param choice Skill|CodeMonster|nil
---@param judge fun(): T
---@param options? number|table
---@return T
function CodeMonster:try(choice, judge, options) end

--- Whether its `tags` include this one.
---@param tag string
---@return boolean
function CodeMonster:has_tag(tag) end

--- Moves its clock on by its speed score, and returns its next move in order, spent or not.
---@return Skill
function CodeMonster:take_turn() end

--- Puts it as it is at the start of a battle.
function CodeMonster:prep_for_battle() end

--- Such as `C 38/40`.
---@return string
function CodeMonster:tostring() end

--- One side of a battle: a monster or a team.
---@class Side: Holder
---@field name string
---@field hp integer Of all its members together.
---@field max_hp integer Of all its members together.
---@field active CodeMonster The first that is in.
---@field actives CodeMonster[] Those that are in and alive.
---@field members CodeMonster[]
---@field field Field
local Side = {}

--- Whether any member is.
---@return boolean
function Side:is_alive() end

--- Brings in `member`, or else the next that is alive, for the hook's `me` or `foe` if that is in
--- on this side, or else for the first. Returns whether one came in.
---@param member? CodeMonster
---@return boolean
function Side:switch(member) end

--- Adds a monster of the packs as a member, which comes in at once beside the others. Returns it.
---@param name string
---@return CodeMonster
function Side:summon(name) end

--- Such as `Functional 70/120`.
---@return string
function Side:tostring() end

--- The whole battle, as a hook sees it. Weather is an effect that it holds.
---@class Field: Holder
---@field turn integer The turn that is being played, from 1.
---@field round? integer The round that is being played, from 1. Nil on the clock.
---@field rules Rules[] Those that apply. Only a rule can change one.
---@field outcome? "win"|"draw" Nil until the battle ends.
---@field winner? Side
local Field = {}
