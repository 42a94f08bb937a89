--- Heals its holder after each of its turns.
---@class Regeneration: Effect
---@field amount integer
local Regeneration = Effect:extend("regeneration", { params = { amount = 2 } })

function Regeneration:after_turn(me)
  me:adjust_health(self.amount)
end

return Regeneration
