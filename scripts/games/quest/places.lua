--- What Quest's map has placed on it. Each has a `meet`, which runs while the walker touches it.
local look = require("games/look")
local sounds = require("games/sounds")

local TILES = Image.sheet("quest/tiles.png", 16, 16)
local SPRING, OPEN_CHEST = { TILES[17], TILES[18] }, TILES[21]

---@class Place: GameObject, MapObject
local Place = GameObject:extend("quest_place")

--- Sets it up as the game's progress has it.
---@type fun(self: Place, world: Quest)
Place.recall = function() end

---@class Sign: Place
local Sign = Place:extend("quest_sign")

---@param world Quest
function Sign:meet(world)
  world:say(self.properties.text)
end

---@class Spring: Place
local Spring = Place:extend("quest_spring")

function Spring:update(world)
  self.image = SPRING[math.floor(world.tick / 20) % 2 + 1]
end

---@param world Quest
function Spring:meet(world, is_new)
  if is_new then
    world.party:rest()
    world.progress.camp = { self.x, self.y }
    world:note_progress()
    world:play_sound(sounds.heal)
    world:say("The spring heals the party, and gives back all its moves.")
  end
end

---@class Chest: Place
local Chest = Place:extend("quest_chest")

function Chest:recall(world)
  self.image = world.progress.done[self.id] and OPEN_CHEST or self.image
end

---@param world Quest
function Chest:meet(world)
  if not world.progress.done[self.id] then
    local gift = self.properties
    world.progress.done[self.id], self.image = true, OPEN_CHEST
    world.party:give(gift.holder, gift.effect)
    world:note_progress()
    world:play_sound(sounds.coin)
    world:say(string.format("%s now has %s in every fight.", gift.holder, look.words(gift.effect)))
  end
end

--- It lies before the gate, which is a solid tile.
---@class Gate: Place
local Gate = Place:extend("quest_gate")

function Gate:recall(world)
  if world.progress.done[self.id] then
    world.map:set_tile(self.x, self.y - self.height, nil, "things")
  end
end

---@param world Quest
function Gate:meet(world)
  if not world.progress.has_key then
    world:say("It is locked.")
  elseif not world.progress.done[self.id] then
    world.progress.done[self.id] = true
    self:recall(world)
    world:note_progress()
    world:play_sound(sounds.confirm)
    world:say("The key turns.")
  end
end

---@class Foe: Place
---@field band { name: string, members: string[] }
local Foe = Place:extend("quest_foe")

function Foe:recall(world)
  self.band = world.foes[self.name]
  self.image = world.monsters[self.band.members[1]].image
  if world.progress.done[self.id] then
    world:remove(self)
  end
end

---@param world Quest
function Foe:meet(world, is_new)
  world.met = is_new and self or world.met
end

function Foe:update(world)
  self.hop, self.flip_x = math.floor(world.tick / 20 + self.id) % 2, world.walker.x < self.x
end

function Foe:draw(canvas)
  canvas:image(
    self.image,
    self.x,
    self:bottom_y() - (self.hop or 0),
    { anchor = "bottom", flip_x = self.flip_x }
  )
end

local CLASSES = { sign = Sign, spring = Spring, chest = Chest, gate = Gate, foe = Foe }

return {
  --- Adds the place for one of the map's objects, if its class has one.
  ---@param world Quest
  ---@param object MapObject
  add = function(world, object)
    if CLASSES[object.class] then
      world:add(CLASSES[object.class].new(object)):recall(world)
    end
  end,
}
