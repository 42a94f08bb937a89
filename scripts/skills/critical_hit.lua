--- Sometimes lands a critical hit, which multiplies its damage.
---@class CriticalHit: Skill
---@field odds number
---@field multiplier number
local CriticalHit = Skill:extend("critical_hit", { params = { odds = 0.25, multiplier = 2 } })

function CriticalHit:apply_changes(me, foe)
  local damage = self.strength
  if random.chance(self.odds) then
    me:narrate("lands a critical hit")
    damage = math.floor(math.snap(damage * self.multiplier))
  end
  foe:adjust_health(-damage)
end

return CriticalHit
