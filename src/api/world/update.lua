-- Updates each object of a world's list, and returns how many gaps the list has.
-- This loop is Lua because a call from Lua to Lua costs half as much as one from Rust.

local replace = ...

return function(world, list)
  local gaps = 0
  for place = 1, #list do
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
  return gaps
end
