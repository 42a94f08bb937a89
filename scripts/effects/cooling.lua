--- Stops its holder from using one move.
---@class Cooling: Effect
---@field move string
local Cooling = Effect:extend("cooling", { turns = 2, stacking = "stack", params = { move = "" } })

function Cooling:before_skill(_, _, event)
  if event.skill.name == self.move then
    event:cancel()
  end
end

return Cooling
