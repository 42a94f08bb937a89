--- Hurts whoever hits its holder with a skill.
---@class Thorns: Effect
---@field damage integer
---@field least_hit integer A smaller hit slips between the thorns.
local Thorns = Effect:extend("thorns", { params = { damage = 2, least_hit = 0 } })

function Thorns:after_taking(me, _, event)
  if event.skill and event.source ~= me and not event.is_reaction and event.amount >= self.least_hit then
    event.source:adjust_health(-self.damage)
  end
end

return Thorns
