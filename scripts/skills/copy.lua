--- Copies the foe's last move.
---@class Copy: Skill
local Copy = Skill:extend("copy", { strength = 0 })

function Copy:apply_changes(me, foe)
  local last = foe.last_skill
  if not last or last.type == self.type or not me:cast(last) then
    me:narrate("finds nothing to copy")
  end
end

return Copy
