--- Hits only with the given odds. A miss still spends a use.
---@class Accuracy: Skill
---@field odds number
local Accuracy = Skill:extend("accuracy", { params = { odds = 0.75 } })

function Accuracy:apply_changes(me, foe)
  if random.chance(self.odds) then
    foe:adjust_health(-self.strength)
  else
    me:narrate("misses")
  end
end

return Accuracy
