--- Hurts the foe and takes no time, so its user goes again.
---@class Fast: Skill
local Fast = Skill:extend("fast")

function Fast:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  me:delay(-me.speed_score)
end

return Fast
