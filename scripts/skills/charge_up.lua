--- Spends one turn charging, and strikes on the next.
---@class ChargeUp: Skill
local ChargeUp = Skill:extend("charge_up", { tags = { "charged" } })

function ChargeUp:use_skill(me, foe)
  if me:detach("charging") then
    Skill.use_skill(self, me, foe)
  elseif self.usage_left > 0 then
    me:attach("charging")
  end
end

return ChargeUp
