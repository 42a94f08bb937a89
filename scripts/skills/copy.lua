--- Copies the foe's last move, unless that must be charged or is cooling.
---@class Copy: Skill
---@field fallback integer Its damage when there is nothing to copy.
local Copy = Skill:extend("copy", { strength = 0, params = { fallback = 0 } })

--- A copy skips neither the charging nor the cooling that its original must wait for.
---@param me CodeMonster
---@param foe CodeMonster
---@param skill Skill
local function needs_time(me, foe, skill)
  for _, effect in ipairs(me.effects) do
    ---@cast effect Cooling
    if effect.type == "cooling" and effect.move == skill.name then
      return true
    end
  end
  return skill.type == "charge_up" or skill:has_tag("charged") or foe:effect("charging") ~= nil
end

function Copy:apply_changes(me, foe)
  local last = foe.last_skill
  if not last or last.type == self.type or needs_time(me, foe, last) or not me:cast(last) then
    me:narrate("finds nothing to copy")
    foe:adjust_health(-self.fallback)
  end
end

return Copy
