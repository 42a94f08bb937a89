--- Keeps out a monster whose numbers are too good, and caps what a side can gain by any means.
---@class FairPlay: Rules
---@field most_hp integer
---@field least_speed_score number
---@field most_moves integer
---@field most_strength integer
---@field most_uses integer
---@field most_members integer
local FairPlay = Rules:extend("fair_play", {
  turn_limit = 1000,
  max_per_turn = { damage = 50, healing = 40, time = 2, uses = 5 },
  max_per_battle = { healing = 150, time = 12, uses = 30, summons = 2 },
  params = {
    most_hp = 150,
    least_speed_score = 2,
    most_moves = 6,
    most_strength = 30,
    most_uses = 1000,
    most_members = 1,
  },
})

---@param what string
---@param value number
---@param most number
---@return string?
local function above(what, value, most)
  return value > most and string.format("%s is %d, and may be %s at most", what, value, most) or nil
end

function FairPlay:admit(monster)
  if monster.speed_score < self.least_speed_score then
    return string.format(
      "speed_score is %s, and must be %s at least",
      monster.speed_score,
      self.least_speed_score
    )
  end
  local members = monster.side.members
  local reason = above("max_hp", monster.max_hp, self.most_hp)
    or above("the number of its moves", #monster.moves, self.most_moves)
    or monster == members[1] and above("the size of its team", #members, self.most_members)
  for _, move in ipairs(monster.moves) do
    reason = reason
      or above("the strength of " .. move.name, move.strength, self.most_strength)
      or above("the usage_limit of " .. move.name, move.usage_limit, self.most_uses)
  end
  return reason or nil
end

return FairPlay
