--- Heals its holder once, when damage leaves it with a share of its health or less.
---@class Berry: Effect
---@field amount integer
---@field threshold number
local Berry = Effect:extend("berry", { params = { amount = 15, threshold = 0.5 } })

function Berry:after_taking(me)
  if me:is_alive() and me.hp / me.max_hp <= self.threshold then
    me:adjust_health(self.amount)
    self:detach()
  end
end

return Berry
