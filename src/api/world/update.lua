-- Updates each object of a world's list, and returns how many gaps the list has.
-- This loop is Lua because a call from Lua to Lua costs half as much as one from Rust.

local replace, fetch_ahead, STRIDE = ...

return function(world, list)
  local gaps = 0
  local count = #list
  for first = 1, count, STRIDE do
    fetch_ahead(list, first)
    for place = first, math.min(first + STRIDE - 1, count) do
      local object = list[place]
      if object then
        local successor = object:update(world)
        if successor then
          replace(world, object, successor)
        end
      else
        gaps = gaps + 1
      end
    end
  end
  return gaps
end
