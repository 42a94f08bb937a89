--- Hurts the foe and heals its user, each by its strength.
---@class Vampiric: Skill
local Vampiric = Skill:extend("vampiric")

function Vampiric:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  me:adjust_health(self.strength)
end

return Vampiric
