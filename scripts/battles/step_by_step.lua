--- Builds two monsters in Lua, and steps their battle a turn at a time.

--- A skill can be defined right where it is needed. This one grows each time it is used.
---@class Snowball: Skill
---@field size integer
local Snowball = Skill:extend("snowball", { state = { size = 0 } })

function Snowball:apply_changes(_, foe)
  self.size = self.size + 1
  foe:adjust_health(-self.strength * self.size)
end

local forth = CodeMonster.new({
  name = "Forth",
  max_hp = 30,
  speed_score = 3,
  moves = { Snowball.new({ name = "stack up", strength = 2, usage_limit = 10 }) },
})

local pascal = CodeMonster.new({
  name = "Pascal",
  max_hp = 32,
  speed_score = 4,
  moves = { "recursion", { name = "strongly typed", type = "healing", strength = 4, usage_limit = 2 } },
})

local battle = Battle.new(forth, pascal)
while not battle.outcome do
  local actor = battle.actor
  battle:step()
  print(string.format("Turn %d, %s acts: %s, %s", battle.turn, actor and actor.name, forth, pascal))
end
print(battle.winner and battle.winner.name .. " wins." or "A draw.")
