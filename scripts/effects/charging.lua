--- Makes its holder use its last move again, whatever it chooses.
---@class Charging: Effect
local Charging = Effect:extend("charging", { priority = 1 })

function Charging:before_skill(me, _, event)
  event.skill = me.last_skill or event.skill
end

function Charging:on_switch_out()
  self:detach()
end

return Charging
