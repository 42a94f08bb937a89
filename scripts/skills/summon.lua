--- Brings a new monster in beside its user, if there is room.
---@class Summon: Skill
---@field monster string
---@field room integer How many its side may have in.
local Summon = Skill:extend("summon", {
  aim = "self",
  strength = 0,
  params = { monster = "Hack", room = 4 },
  names = { monster = "monster" },
})

function Summon:apply_changes(me)
  if #me.side.actives < self.room then
    me.side:summon(self.monster)
  else
    me:narrate("has no room for another")
  end
end

return Summon
