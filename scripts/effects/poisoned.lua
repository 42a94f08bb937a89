--- Hurts its holder after each of its turns. Doses stack.
---@class Poisoned: Effect
---@field damage integer
local Poisoned = Effect:extend("poisoned", {
  turns = 3,
  stacking = "stack",
  tags = { "ailment" },
  params = { damage = 2 },
})

function Poisoned:after_turn(me, foe)
  if foe.side:is_alive() then -- so that a win does not turn into a draw
    me:adjust_health(-self.damage)
  end
end

return Poisoned
