--- Soaks up an amount of damage, and then breaks.
---@class Shield: Effect
---@field amount number
---@field soaked number
local Shield = Effect:extend("shield", {
  priority = -1, -- after the effects that multiply damage
  stacking = "stack",
  params = { amount = 10 },
  state = { soaked = 0 },
})

function Shield:before_taking(_, _, event)
  local share = math.min(event.amount, self.amount - self.soaked)
  event.amount = event.amount - share
  self.soaked = self.soaked + share
  if math.snap(self.amount - self.soaked) <= 0 then
    self:detach()
  end
end

return Shield
