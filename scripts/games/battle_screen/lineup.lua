--- One side on the battle screen: who stands where, and the card with its health.
local Fighter = require("games/battle_screen/fighter")
local look = require("games/look")

---@class Lineup
---@field side Side
---@field number 1|2
---@field fighters Fighter[] By their places in the side.
---@field shown Fighter[] Those that are in, and the fallen whom no one has replaced.
local Lineup = {}
Lineup.__index = Lineup

local MOST_SHOWN, MOST_ON_CARD = 12, 9

---@param entrant CodeMonster|Side As the battle gives it.
---@param number 1|2
---@return Lineup
function Lineup.new(entrant, number)
  local is_side = pcall(function()
    return entrant.members
  end)
  local side = is_side and entrant or entrant.side
  local lineup = setmetatable({ side = side, number = number, fighters = {}, shown = {} }, Lineup)
  local living = 0
  for _, member in ipairs(side.members) do
    living = living + (member:is_alive() and 1 or 0)
  end
  -- A party with no one on the bench shows its fallen too.
  for place = 1, living == #side.actives and #side.members <= 4 and #side.members or 0 do
    lineup.shown[place] = lineup:fighter(place)
  end
  lineup:catch_up()
  return lineup
end

---@param place integer
---@return Fighter
function Lineup:fighter(place)
  if not self.fighters[place] then
    self.fighters[place] = Fighter.of(self.side.members[place], self.number == 1 and 1 or -1)
    self.fighters[place]:stand(self.number == 1 and 210 or 510, 297, 60)
  end
  return self.fighters[place]
end

---@param monster CodeMonster
---@return Fighter
function Lineup:fighter_of(monster)
  return self:fighter(table.find(self.side.members, monster) --[[@as integer]])
end

--- Puts a fighter in the place of one that has fallen or left, or else beside the others.
---@param fighter Fighter
function Lineup:bring_in(fighter, is_added)
  if table.find(self.shown, fighter) then
    return
  end
  local fallen, gone
  for index, other in ipairs(self.shown) do
    fallen = fallen or other.hp <= 0 and index
    gone = gone or not is_added and not table.find(self.side.actives, other.monster) and index
  end
  self.shown[fallen or gone or math.min(#self.shown + 1, MOST_SHOWN)] = fighter
  self:arrange()
end

--- Makes sure, once a turn's events have been played, that it shows the side as it is.
function Lineup:catch_up()
  for place, member in ipairs(self.side.members) do
    self:fighter(place).hp = member.hp
  end
  for _, member in ipairs(self.side.actives) do
    self:bring_in(self:fighter_of(member))
  end
  self:arrange()
end

--- Stands them in a zigzag, the first in front.
function Lineup:arrange()
  local count, facing = #self.shown, self.number == 1 and 1 or -1
  local size, gap =
    count == 1 and 150 or count <= 3 and 96 or count <= 5 and 80 or 48, math.min(96, 250 / (count - 1))
  for index, fighter in ipairs(self.shown) do
    local x = 360 - facing * (count == 1 and 150 or (count <= 3 and 92 or 62) + (index - 1) * gap)
    fighter:stand(x, count == 1 and 297 or index % 2 == 1 and 292 or 226, size)
  end
end

--- What can have effects to show.
---@return (CodeMonster|Side)[]
function Lineup:holders()
  local holders = { self.side } ---@type (CodeMonster|Side)[]
  for index, fighter in ipairs(self.shown) do
    holders[index + 1] = fighter.monster
  end
  return holders
end

function Lineup:animate()
  for _, fighter in ipairs(self.fighters) do
    fighter:animate()
  end
end

function Lineup:draw(canvas)
  for row = 2, 1, -1 do
    for index = row, #self.shown, 2 do
      self.shown[index]:draw(canvas)
    end
  end
  for _, fighter in ipairs(#self.shown > 1 and self.shown or {}) do
    fighter:draw_plate(canvas)
  end
  self:draw_card(canvas)
end

--- The health of the one that is in, or of all that are; and the faces of the bench.
function Lineup:draw_card(canvas)
  local left, bar, trail, most = self.number == 1 and 10 or 460, 0, 0, 0
  for _, fighter in ipairs(self.shown) do
    bar, trail, most = bar + fighter.bar, trail + fighter.trail, most + fighter.monster.max_hp
  end
  local name = #self.shown == 1 and self.shown[1].monster.name or self.side.name
  look.box(canvas, left, 10, 250, 52, look.ink, look.sides[self.number])
  look.title(canvas, name, left + 12, 27, 17, most < 1e4 and 150 or 90)
  look.title(canvas, math.ceil(bar) .. " / " .. most, left + 238, 28, 13, 136, look.dim, "right")
  look.health(canvas, left + 12, 42, 226, 11, bar / most, trail / most)
  local count = 0
  for _, fighter in ipairs(self.fighters) do
    if count < MOST_ON_CARD and not table.find(self.shown, fighter) then
      local x, y =
        self.number == 1 and 24 + count % 3 * 32 or 696 - count % 3 * 32, 130 + math.floor(count / 3) * 36
      canvas:circle(x, y, 15, look.ink)
      canvas:image(fighter.icon, x, y, { flip_x = self.number == 2, opacity = fighter.hp > 0 and 1 or 0.25 })
      look.health(canvas, x - 12, y + 14, 24, 4, fighter.hp / fighter.monster.max_hp, 0)
      count = count + 1
    end
  end
end

function Lineup:draw_remarks(canvas)
  for _, fighter in ipairs(self.shown) do
    fighter:draw_remarks(canvas)
  end
end

return Lineup
