--- Hurts its holder after each of its turns.
---@class Burning: Effect
---@field damage integer
local Burning = Effect:extend("burning", { turns = 3, params = { damage = 2 } })

function Burning:after_turn(me, foe)
  if foe:is_alive() then -- so that a win does not turn into a draw
    me:adjust_health(-self.damage)
  end
end

return Burning
