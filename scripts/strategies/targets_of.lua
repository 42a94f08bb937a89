--- A module: the targets of a move, if there are several to choose among.
---@param move Skill
---@return CodeMonster[]?
return function(move)
  local targets = move.targets
  -- A pack may have given that name to a param or a stat of its own.
  return type(targets) == "table" and #targets > 1 and type(targets[1]) == "userdata" and targets or nil
end
