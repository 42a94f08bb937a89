--- Goes first in a round, and keeps the foes' skills off its user. It never works twice running.
---@class Protect: Skill
---@field has_worked boolean
local Protect = Skill:extend("protect", {
  aim = "self",
  priority = 4,
  strength = 0,
  state = { has_worked = false },
})

function Protect:apply_changes(me)
  self.has_worked = not (self.has_worked and me.last_skill == self)
  if self.has_worked then
    me:attach("protected")
  else
    me:narrate("cannot keep it up")
  end
end

return Protect
