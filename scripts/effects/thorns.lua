--- Hurts whoever hits its holder with a skill.
---@class Thorns: Effect
---@field damage integer
local Thorns = Effect:extend("thorns", { params = { damage = 2 } })

function Thorns:after_taking(me, _, event)
  if event.skill and event.source ~= me and not event.is_reaction then
    event.source:adjust_health(-self.damage)
  end
end

return Thorns
