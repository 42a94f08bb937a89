--- Quest's heroes. Between fights they are only numbers, which is what gets saved.
---@class Party
---@field heroes table[] Each one's keys, as in TOML.
---@field members table<string, { hp: integer?, uses: integer[], gifts: string[] }> By name. What is left out is whole.
local Party = {}
Party.__index = Party

---@return Party
function Party.new(heroes, members)
  for _, hero in ipairs(heroes) do
    members[hero.name] = members[hero.name] or { uses = {}, gifts = {} }
  end
  return setmetatable({ heroes = heroes, members = members }, Party)
end

---@param name string
---@param keys table
---@param effects? string[] In place of its own.
---@return CodeMonster
function Party.monster(name, keys, effects)
  keys = table.clone(keys)
  keys.name, keys.effects = name, effects or keys.effects
  return CodeMonster.new(keys)
end

--- The heroes as a side of a battle, with their wounds.
---@return CodeMonster[]
function Party:gather()
  local side = { name = "The party", active = #self.heroes }
  for index, hero in ipairs(self.heroes) do
    local member = self.members[hero.name]
    local monster = Party.monster(hero.name, hero, member.gifts)
    monster:set_health(math.min(self:health(hero), monster.max_hp))
    for place, move in ipairs(monster.moves) do
      move.usage_left = math.min(member.uses[place] or move.usage_limit, move.usage_limit)
    end
    side[index] = monster
  end
  return side
end

---@param side CodeMonster[] What `gather` gave, after its fight.
function Party:note_wounds(side)
  for _, monster in ipairs(side) do
    local member = self.members[monster.name]
    member.hp = monster.hp
    for place, move in ipairs(monster.moves) do
      member.uses[place] = move.usage_left
    end
  end
end

function Party:health(hero)
  return self.members[hero.name].hp or hero.max_hp
end

function Party:rest()
  for _, member in pairs(self.members) do
    member.hp, member.uses = nil, {}
  end
end

--- Gives a hero an effect to hold in every fight.
function Party:give(name, effect)
  table.insert(self.members[name].gifts, effect)
end

return Party
