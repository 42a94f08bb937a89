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
Skill = {}

--- Makes a skill from the same keys as TOML, and `name`.
---@param keys table
---@return Skill
function Skill.new(keys) end

--- Hook: what the skill does. The base class takes its strength from the foe's health.
---@param me CodeMonster
---@param foe CodeMonster
function Skill:apply_changes(me, foe) end

--- Hook: spends a use and calls `apply_changes`, or does nothing if there is no use left.
---@param me CodeMonster
---@param foe CodeMonster
function Skill:use_skill(me, foe) end

--- Hook: gives back all its uses. It is called before each battle.
function Skill:refresh() end

--- Hook: how the transcript shows it, such as `recursion 3/4`. It may only look.
---@return string
function Skill:tostring() end

--- Whether it has uses left, and no `before_skill` hook is sure to cancel it.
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

--- The first effect of that name that it holds, with its state writable; or nil.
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
---@field image? string The name of its picture in `content/images`.
---@field side Side
---@field field Field
CodeMonster = {}

--- Makes a monster from the same keys as TOML, and `name`. Its moves may also be skills made with
--- `new`, of which it gets copies, and its effects and strategy may be classes.
---@param keys table
---@return CodeMonster
function CodeMonster.new(keys) end

--- A fresh copy of a monster in the packs.
---@param name string
---@return CodeMonster
function CodeMonster.named(name) end

--- The names of all the monsters in the packs, in the order that they are written.
---@return string[]
function CodeMonster.names() end

--- The names of the monsters in your own packs: those that `codemon list --own` shows.
---@return string[]
function CodeMonster.own_names() end

--- Heals by a whole number, or hurts by a negative one, between 0 and `max_hp`.
--- Returns the change that it really made, after all hooks.
---@param amount number
---@return integer
function CodeMonster:adjust_health(amount) end

--- Whether its health is above 0.
---@return boolean
function CodeMonster:is_alive() end

--- Puts off its next turn by `time`, or brings it forward by a negative one.
---@param time number
function CodeMonster:delay(time) end

--- Applies another's skill, or one in `[skills]` by name, as its own and without spending a use.
--- Casting nil does nothing, nor does a cast from inside a cast. Returns whether it was cast.
---@param skill Skill|string|nil
---@param foe? CodeMonster The one that faces it, if left out.
---@return boolean
function CodeMonster:cast(skill, foe) end

--- For a strategy: plays `choice` on a copy of the battle, and more turns with `cycle` up to
--- `turns` in all (1 if left out). Returns what `judge` returns, which it calls while all
--- handles show the copy. The copy has dice of its own.
---@generic T
---@param choice Skill|CodeMonster|nil
---@param judge fun(): T
---@param turns? number
---@return T
function CodeMonster:try(choice, judge, turns) end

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
---@field active CodeMonster The one that is in.
---@field members CodeMonster[]
---@field field Field
local Side = {}

--- Whether any member is.
---@return boolean
function Side:is_alive() end

--- Brings in `member`, or else the next that is alive. Returns whether one came in.
---@param member? CodeMonster
---@return boolean
function Side:switch(member) end

--- Such as `Functional 70/120`.
---@return string
function Side:tostring() end

--- The whole battle, as a hook sees it. Weather is an effect that it holds.
---@class Field: Holder
---@field turn integer The turn that is being played, from 1.
---@field outcome? "win"|"draw" Nil until the battle ends.
---@field winner? Side
local Field = {}
