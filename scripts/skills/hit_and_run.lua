--- Hurts the foe, and then switches to the next member of its user's team.
---@class HitAndRun: Skill
local HitAndRun = Skill:extend("hit_and_run")

function HitAndRun:apply_changes(me, foe)
  foe:adjust_health(-self.strength)
  me.side:switch()
end

return HitAndRun
