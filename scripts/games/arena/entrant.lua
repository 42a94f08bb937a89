--- A monster or a team, as Arena enters it in a fight.
local look = require("games/look")

---@class Entrant
---@field name string
---@field is_team boolean
---@field members CodeMonster[]
---@field active integer How many are in at once.
---@field max_hp integer Of all its members.
local Entrant = {}
Entrant.__index = Entrant

--- A monster or a team of the packs, with a share of its usual health.
---@param name string
---@param is_team boolean
---@param health? number
---@return Entrant
function Entrant.new(name, is_team, health)
  local team = is_team and Battle.new(name, name, { seed = 0 }).one
  local entrant =
    { name = name, is_team = is_team, members = {}, active = team and #team.actives or 1, max_hp = 0 }
  for index, member in ipairs(team and team.members or { { name = name } }) do
    local monster = CodeMonster.named(member.name)
    if health then
      monster = CodeMonster.new({
        extends = member.name,
        max_hp = math.min(math.ceil(monster.max_hp * health), 2 ^ 31 - 1),
      })
    end
    entrant.members[index], entrant.max_hp = monster, entrant.max_hp + monster.max_hp
  end
  return setmetatable(entrant, Entrant)
end

--- What `Battle.new` takes for it.
function Entrant:side()
  local side = table.clone(self.members) --[[@as table]]
  side.name, side.active = self.name, self.active
  return self.is_team and side or self.members[1]
end

--- Gives each member an effect for the battle that it is in, and returns the first's.
---@param effect string
---@return Effect?
function Entrant:attach(effect)
  for index = 2, #self.members do
    self.members[index]:attach(effect)
  end
  return self.members[1]:attach(effect)
end

--- Its picture, or those of its first four members, as large as fits in a square.
---@return Image
function Entrant:sprite(size)
  if #self.members == 1 then
    return look.sprite(self.members[1], size)
  end
  local group, count = Image.rectangle(size, size, "#00000000"), math.min(#self.members, 4)
  for index = count, 1, -1 do
    local x, y = index % 2 == 1 and 0.7 or 0.3, count == 2 and 1.2 - index * 0.2 or index <= 2 and 1 or 0.6
    group = group:place(look.sprite(self.members[index], size * 0.6), size * x, size * y, "bottom")
  end
  return group
end

return Entrant
