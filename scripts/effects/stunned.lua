--- Its holder loses its next turn.
---@class Stunned: Effect
local Stunned = Effect:extend("stunned", { turns = 1, stacking = "ignore", tags = { "ailment" } })

function Stunned:before_turn(_, _, event)
  event:cancel()
end

return Stunned
