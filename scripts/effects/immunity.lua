--- Keeps off every effect that has a name or a tag.
---@class Immunity: Effect
---@field against string
local Immunity = Effect:extend("immunity", {
  stacking = "stack",
  params = { against = "ailment" },
  names = { against = "effect or tag" },
})

function Immunity:before_effect(_, _, event)
  if event.effect.name == self.against or event.effect:has_tag(self.against) then
    event:cancel()
  end
end

return Immunity
