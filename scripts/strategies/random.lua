--- Picks any usable move.
---@class Random: Strategy
local Random = Strategy:extend("random")
local usable_moves = require("strategies/usable_moves")

function Random:choose(me)
  local moves = usable_moves(me)
  return #moves > 0 and random.pick(moves) or nil
end

return Random
