--- Hurts every foe that is in, each by its strength plus the roll of a die.
---@class Area: Skill
---@field sides integer
local Area = Skill:extend("area", { aim = "all_foes", params = { sides = 4 } })

function Area:apply_changes(_, foe)
  foe:adjust_health(-(self.strength + math.random(self.sides)))
end

return Area
