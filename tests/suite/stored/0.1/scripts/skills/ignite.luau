--- Hurts the foe, and may set it burning.
---@class Ignite: Skill
---@field odds number
local Ignite = Skill:extend("ignite", { params = { odds = 0.3 } })

function Ignite:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  if random.chance(self.odds) then
    me:narrate("throws sparks")
    foe:attach("burning")
  end
end

return Ignite
