--- Hurts the foe, and then cannot be used for some turns.
---@class Cooldown: Skill
---@field turns integer
local Cooldown = Skill:extend("cooldown", { params = { turns = 2 } })

function Cooldown:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  if self.turns > 0 then
    me:attach("cooling", { move = self.name, turns = self.turns })
  end
end

return Cooldown
