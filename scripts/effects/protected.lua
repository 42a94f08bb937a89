--- Stops the damage and effects of the foes' skills, until the round ends or its holder's next turn.
---@class Protected: Effect
local Protected = Effect:extend("protected", { priority = 1 })

function Protected:before_taking(me, _, event)
  if event.skill and event.source.side ~= me.side then
    event:cancel()
  end
end

function Protected:before_turn()
  self:detach()
end

Protected.before_effect = Protected.before_taking
Protected.after_round = Protected.before_turn

return Protected
