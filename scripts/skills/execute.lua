--- Hits much harder when the foe is down to a share of its health.
---@class Execute: Skill
---@field threshold number
---@field multiplier number
local Execute = Skill:extend("execute", { params = { threshold = 0.3, multiplier = 3 } })

function Execute:apply_changes(me, foe)
  local damage = self.strength
  if foe.hp / foe.max_hp <= self.threshold then
    me:narrate("goes for the finish")
    damage = math.floor(math.snap(damage * self.multiplier))
  end
  foe:adjust_health(-damage)
end

return Execute
