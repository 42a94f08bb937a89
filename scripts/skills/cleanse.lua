--- Rids its user of every effect that has a tag, and heals it by its strength.
---@class Cleanse: Skill
---@field removes string
local Cleanse = Skill:extend("cleanse", { params = { removes = "ailment" }, names = { removes = "tag" } })

function Cleanse:apply_changes(me)
  for _, effect in ipairs(me.effects) do
    if effect:has_tag(self.removes) then
      effect:detach()
    end
  end
  me:adjust_health(self.strength)
end

return Cleanse
