--- Heals its user by its strength.
---@class Healing: Skill
local Healing = Skill:extend("healing")

function Healing:apply_changes(me)
  me:adjust_health(self.strength)
end

return Healing
