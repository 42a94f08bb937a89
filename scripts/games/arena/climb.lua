--- One entrant's way up Arena's ladder: its foes, lives and prizes.
local Entrant = require("games/arena/entrant")

---@class Climb
---@field hero Entrant
---@field foes { entrant: Entrant, strategy: string, prizes: string[] }[] From the bottom.
---@field rung integer
---@field lives integer
---@field prizes string[] The effects that it has won.
local Climb = {}
Climb.__index = Climb

local TRIALS, TRIAL_TURNS = 6, 100

--- The share of health that the hero takes over the share that it loses, in unseen battles: 1 is even.
local function edge_over(hero, foe)
  local dealt, taken = 0.1, 0.1
  for _ = 1, TRIALS do
    local battle = Battle.new(hero:side(), foe:side(), { strategy = "cycle" })
    while battle.turn < TRIAL_TURNS * #hero.members and not battle.outcome do
      battle:step()
    end
    taken = taken + 1 - battle.one.hp / battle.one.max_hp
    dealt = dealt + 1 - battle.two.hp / battle.two.max_hp
  end
  return dealt / taken
end

--- Draws the foes by lot, and puts the easiest at the bottom.
---@param hero Entrant
---@param world Arena
---@return Climb
function Climb.new(hero, world)
  local others, drawn, foes = random.shuffle(hero.is_team and Battle.teams() or CodeMonster.names()), {}, {}
  for index, other in ipairs(others) do
    if other == hero.name and #others > 1 then
      table.remove(others, index)
    end
  end
  for index = 1, #world.rungs do
    local other = others[(index - 1) % #others + 1]
    drawn[index] = { name = other, edge = edge_over(hero, Entrant.new(other, hero.is_team)) }
  end
  table.sort(drawn, function(a, b)
    return a.edge > b.edge
  end)
  for index, rung in ipairs(world.rungs) do
    -- A foe that outclasses the hero is cut down to size, so that any hero has a chance.
    local foe = drawn[index]
    local entrant = Entrant.new(foe.name, hero.is_team, (rung.health or 1) * math.min(foe.edge, 1))
    foes[index] = { entrant = entrant, strategy = rung.strategy or "cycle", prizes = rung.prizes or {} }
  end
  local climb = { hero = hero, foes = foes, rung = 1, lives = world.lives, prizes = {} }
  return setmetatable(climb, Climb)
end

--- The battle on this rung, at its start.
---@return Battle
function Climb:battle()
  local foe = self.foes[self.rung]
  local strategies = { "cycle", foe.strategy } -- the hero's is for the turns that leave it no choice
  local battle = Battle.new(self.hero:side(), foe.entrant:side(), { strategy = strategies })
  for _, prize in ipairs(self.prizes) do
    self.hero:attach(prize)
  end
  for _, prize in ipairs(foe.prizes) do
    foe.entrant:attach(prize)
  end
  return battle
end

--- Up to three of these effects, which the hero lacks and can hold.
---@param prizes string[]
---@return Effect[]
function Climb:offer(prizes)
  local hero, offer = self.hero, {}
  self:battle()
  for _, name in ipairs(random.shuffle(prizes)) do
    if #offer < 3 and not hero.members[1]:effect(name) then
      offer[#offer + 1] = hero:attach(name)
    end
  end
  return offer
end

function Climb:record(has_won)
  if has_won then
    self.rung = self.rung + 1
  else
    self.lives = self.lives - 1
  end
end

function Climb:is_over()
  return self.lives <= 0 or self.rung > #self.foes
end

return Climb
