---@meta
--- Effects, rules and strategies.

--- What set a hook off.
---@class Event
---@field amount number Damage or healing, always positive. Writable in the `before_` hooks, and rounded after them all. In the `after_` hooks it is the real change.
---@field source? CodeMonster Who is behind it: the skill's user, or whoever attached the effect.
---@field target? CodeMonster Who it is aimed at. Writable in `before_skill` and `before_targeting`.
---@field skill? Skill The skill behind it; an effect's damage has none. In `before_skill`, set it to another of `me.moves` to replace it.
---@field effect? Effect The effect behind it; in `before_effect`, the one that is about to be attached.
---@field is_reaction boolean Whether a hook that answers damage made it.
---@field stat? string In `stat`, which one is asked for: `speed_score`, `strength`, `max_hp` (once, at the start) or a declared one.
---@field value number In `stat`, its value so far. Writable.
---@field priority number In `order_action`: the skill's, or `math.huge` for a switch. The higher acts first. Writable.
---@field speed_score number In `order_action`: among equal priorities, the smaller acts first. Writable.
local Event = {}

--- In a `before_` hook, stops what is about to happen. No later hook hears of it.
function Event:cancel() end

--- A status, an item, a passive or weather. `me` is its holder or, on a side or the field, the
--- monster concerned; `foe` is the opponent in the event, or else the first that is in.
--- Its params and state are fields too. Every effect has the
--- params `turns` (0 for no end), `stacking` (`refresh`, `stack` or `ignore`), `priority` and `tags`.
---@class Effect: Class
---@field name string
---@field description string Its own, or else the first line of its script.
---@field type string The name of its class.
---@field turns? integer How many of its holder's turns are left, or nil for no end. Writable.
---@field source? CodeMonster Who attached it.
---@field holder CodeMonster|Side|Field
---@field is_attached boolean
---@field field Field
Effect = {}

--- An effect or a rule with these keys, to use wherever its name could stand.
---@param keys table
---@return Effect
function Effect.new(keys) end

--- Ends it. Returns whether it was attached.
---@return boolean
function Effect:detach() end

--- Whether its `tags` include this one.
---@param tag string
---@return boolean
function Effect:has_tag(tag) end

--- Hook: it has started. Refreshing it does not call this again.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:on_attach(me, foe, event) end

--- Hook: it has ended, by running out or by being detached.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:on_detach(me, foe, event) end

--- Hook: `me` is about to take a turn. Cancelling loses the turn, and keeps its place in the cycle of moves.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_turn(me, foe, event) end

--- Hook: `me` has taken a turn, and is alive. An effect gets none for the turn in which it was attached.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_turn(me, foe, event) end

--- Hook: `me` is about to use `event.skill`, spent or not. Cancelling costs the turn but no use.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_skill(me, foe, event) end

--- Hook: `foe` has aimed `event.skill` at `event.target`, on the side of `me`. Every effect on that
--- side or on a member that is in hears of it, and may set another target.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_targeting(me, foe, event) end

--- Hook: `event.skill` of `me` has acted.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_skill(me, foe, event) end

--- Hook: a skill of `me` is about to hurt another monster.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_dealing(me, foe, event) end

--- Hook: a skill of `me` has hurt another monster.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_dealing(me, foe, event) end

--- Hook: `me` is about to be hurt.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_taking(me, foe, event) end

--- Hook: `me` has been hurt.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_taking(me, foe, event) end

--- Hook: `me` is about to gain health.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_healing(me, foe, event) end

--- Hook: `me` has gained health.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_healing(me, foe, event) end

--- Hook: `event.effect` is about to be attached to `me`.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:before_effect(me, foe, event) end

--- Hook: `me` has fallen to 0. Here it can be healed, and elsewhere only by `revive`.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:on_faint(me, foe, event) end

--- Hook: `me` has come in, as the first member too.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:on_switch_in(me, foe, event) end

--- Hook: `me`, still alive, is about to leave.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:on_switch_out(me, foe, event) end

--- Hook: changes `event.value`, a stat of `me` or of its `event.skill`. It may only look, and the stats that it reads are unchanged.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:stat(me, foe, event) end

--- Hook: in a round, changes when `me` acts by `event.priority` and `event.speed_score`. `event.skill`
--- is its choice, or nil for a switch. It may only look.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:order_action(me, foe, event) end

--- Hook: a round is over. It runs once for each effect on the field, a side, or a monster that is in and alive.
---@param me CodeMonster
---@param foe CodeMonster
---@param event Event
function Effect:after_round(me, foe, event) end

--- An effect on the field for the whole battle, which can also end it. Its param `turn_limit`
--- (10,000 by default) is the turn at which the battle is a draw, and `in_rounds = true` has all choose at once.
---@class Rules: Effect
Rules = {}

--- Hook: runs after each turn. Returning a side, or one of its monsters, makes it the winner.
--- `reason` is nil unless the battle is about to be a draw.
---@param one Side
---@param two Side
---@param reason? "double_knockout"|"stalemate"|"turn_limit"
---@return Side|CodeMonster|nil
function Rules:judge(one, two, reason) end

--- Hook: returns a reason to keep a monster out of the battle, or nothing. It may only look, and
--- sees the numbers as they are written.
---@param monster CodeMonster
---@return string?
function Rules:admit(monster) end

--- How a monster chooses. It may look, roll dice of its own, keep `state` and use `me:try`.
---@class Strategy: Class
---@field name string
---@field type string The name of its class.
Strategy = {}

--- A strategy with these keys, to use wherever its name could stand.
---@param keys table
---@return Strategy
function Strategy.new(keys) end

--- Hook: returns one of `me.moves` (or its number or name), a member of the bench to switch to,
--- or nil for the next move in order. After a move it may return a target.
---@param me CodeMonster
---@param foe CodeMonster
---@return Skill|CodeMonster|integer|string|nil
---@return CodeMonster?
function Strategy:choose(me, foe) end
