--- A module: the moves that a monster could use now.
---@param me CodeMonster
---@return Skill[]
return function(me)
  local usable = {}
  for _, move in ipairs(me.moves) do
    if move:is_usable() then
      table.insert(usable, move)
    end
  end
  return usable
end
