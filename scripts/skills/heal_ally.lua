--- Heals an ally, or its user, by its strength.
---@class HealAlly: Skill
local HealAlly = Skill:extend("heal_ally", { aim = "ally" })

function HealAlly:apply_changes(_, ally)
  ally:adjust_health(self.strength)
end

return HealAlly
