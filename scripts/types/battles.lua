---@meta
--- Battles, for `run` scripts, tests and games. A battle's own hooks cannot use these.

--- What a battle takes besides its sides.
---@class BattleOptions
---@field seed? integer Drawn from the script's own dice, if left out.
---@field carry? boolean Whether the monsters that are given keep their health, uses and effects.
---@field rules? string|Rules|table A name, a class, a table of keys with a `type`, or a list of these.
---@field strategy? string|Strategy|table The same for every monster's strategy; a list of two is one for each side.

--- A side is a monster, the name of a monster or a team, or a list of monsters that may have a `name` and `active`.
--- The monsters that are given start afresh, and from then on show how they stand in this battle.
---@class Battle
---@field turn integer How many turns have been played.
---@field outcome? "win"|"draw" Nil until it ends.
---@field winner? CodeMonster|Side
---@field events table[] What has happened, as in `battle --format json`.
---@field seed integer
---@field one CodeMonster|Side The first side.
---@field two CodeMonster|Side The second side.
---@field actor? CodeMonster The monster that chooses next.
---@field field Field
Battle = {}

--- A battle at its start.
---@param one CodeMonster|string|table
---@param two CodeMonster|string|table
---@param options? BattleOptions
---@return Battle
function Battle.new(one, two, options) end

--- The names of all the teams in the packs, in the order that they are written.
---@return string[]
function Battle.teams() end

--- The names of the teams in your own packs.
---@return string[]
function Battle.own_teams() end

--- Makes a choice for `actor`, as a strategy would give it, and plays the turn; in rounds, the last
--- choice plays the round. Returns whether the battle goes on.
---@param choice? Skill|CodeMonster|integer|string
---@param target? CodeMonster
---@return boolean
function Battle:step(choice, target) end

--- Plays to the end, and returns the winner or nil.
---@return CodeMonster|Side|nil
function Battle:finish() end

--- A battle that stands as this one does, dice and all, and goes on by itself.
--- Its monsters are `==` to this one's.
---@return Battle
function Battle:copy() end

--- Plays a whole battle, prints its transcript, and returns the winner or nil.
---@param one CodeMonster|string|table
---@param two CodeMonster|string|table
---@param options? BattleOptions
---@return CodeMonster|Side|nil
function Battle.battle(one, two, options) end

--- Lets the monster whose time is earlier take one turn, and prints it.
---@param one CodeMonster
---@param two CodeMonster
function Battle.do_one_turn(one, two) end

--- A match-up of a contest's knockout. The first of its two goes on.
---@class Bout
---@field names string[] The two submissions'.
---@field champions string[] The names of the monsters or teams that they have entered.
---@field win_rate number The first's, from 0 to 1.
---@field battle? fun(): Battle Starts a battle of theirs that the first wins. Missing, if it has won none but by forfeit.

--- The rounds of the knockout that `contest --arena` shows, the final last. Anywhere else, there are none.
---@return Bout[][]
function Battle.knockout() end
