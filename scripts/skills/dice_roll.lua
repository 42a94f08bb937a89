--- Deals its strength plus the roll of a die.
---@class DiceRoll: Skill
---@field sides integer
local DiceRoll = Skill:extend("dice_roll", { params = { sides = 6 } })

function DiceRoll:apply_changes(_, foe)
  foe:adjust_health(-(self.strength + math.random(self.sides)))
end

return DiceRoll
