--- Which way the player steers, with the arrows or WASD: -1, 0 or 1 across, and the same down.
---@param world World
---@return number, number
return function(world)
  local function pushed(arrow, letter)
    return (world:is_key_down(arrow) or world:is_key_down_at(letter)) and 1 or 0
  end
  return pushed("right", "d") - pushed("left", "a"), pushed("down", "s") - pushed("up", "w")
end
