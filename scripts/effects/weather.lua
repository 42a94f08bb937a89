--- On the field, hurts each monster after its turn, but for those of one element.
---@class Weather: Effect
---@field damage integer
---@field spares string
local Weather = Effect:extend("weather", {
  turns = 8,
  params = { damage = 2, spares = "water" },
  names = { spares = "element" },
})

function Weather:after_turn(me, foe)
  if me.element ~= self.spares and foe.side:is_alive() then
    me:adjust_health(-self.damage)
  end
end

return Weather
