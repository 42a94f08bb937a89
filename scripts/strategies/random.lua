--- Picks any usable move, and any of its targets.
---@class Random: Strategy
local Random = Strategy:extend("random")
local targets_of = require("strategies/targets_of")
local usable_moves = require("strategies/usable_moves")

function Random:choose(me)
  local moves = usable_moves(me)
  if #moves > 0 then
    local move = random.pick(moves)
    local targets = targets_of(move)
    return move, targets and random.pick(targets)
  end
end

return Random
