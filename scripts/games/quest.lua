--- Lead a party across the land to the lair of Segfault. Wounds carry over, and the game saves itself.
local BattleScreen = require("games/battle_screen")
local Party = require("games/quest/party")
local Walker = require("games/quest/walker")
local music = require("games/quest/music")
local panels = require("games/quest/panels")
local places = require("games/quest/places")
local sounds = require("games/sounds")

--- All that is saved.
---@class Progress
---@field place number[] Where the walker is.
---@field camp number[] Where the party wakes if it falls.
---@field done table<integer, boolean> The map's objects that are beaten or opened, by their ids.
---@field has_key? boolean
---@field members table<string, table> Each one's wounds and gifts.

---@class Quest: World
---@field progress Progress
---@field party Party
---@field walker Walker Missing until the player has started.
---@field map TileMap
---@field met? Foe
local Quest = World:extend("quest", {
  params = { map_file = "quest.tmx", speed = 1.5, heroes = {}, monsters = {}, foes = {} },
})

function Quest:on_start()
  local saved = self:load()
  self.map, self.saved = TileMap.file(self.map_file), saved and saved.place and saved
  local start = self.map:objects("start")[1]
  self.start = { start.x, start.y }
  self:center_camera(start.x, start.y, self.map)
  self:play_music(music.land)
end

function Quest:on_key_event(key)
  local position = self:key_position(key)
  if self.walker then
    return
  elseif position == "n" and self.saved then
    self.is_asking = true
  elseif position == "escape" then
    self.is_asking = false
  elseif position == "enter" or position == "space" then
    self:set_out(not self.is_asking and self.saved or nil)
  end
end

function Quest:on_mouse_clicked()
  if not self.walker and not self.is_asking then
    self:set_out(self.saved)
  end
end

---@param progress? Progress
function Quest:set_out(progress)
  self.progress = progress or { place = self.start, camp = self.start, done = {}, members = {} }
  self.party = Party.new(self.heroes, self.progress.members)
  for _, object in ipairs(self.map:objects()) do
    places.add(self, object)
  end
  self.walker = self:add(Walker.new({ x = self.progress.place[1], y = self.progress.place[2] })) --[[@as Walker]]
  self:play_sound(sounds.confirm)
  self:say("Find Segfault in the cave to the north.")
end

function Quest:on_tick()
  if self.walker then
    self:center_camera(self.walker.x, self.walker.y, self.map)
    return self.met and self:fight(self.met)
  end
end

--- Saves the game as it stands.
function Quest:note_progress()
  self.progress.place = { self.walker.x, self.walker.y }
  self:save(self.progress)
end

--- Shows words for a few seconds.
function Quest:say(words)
  self.words, self.silent_at = words, self.tick + 3 / self.tick_seconds
end

---@param foe Foe
function Quest:fight(foe)
  local heroes, monsters = self.party:gather(), { name = foe.band.name, active = #foe.band.members }
  for index, name in ipairs(foe.band.members) do
    monsters[index] = Party.monster(name, self.monsters[name])
  end
  self.met, self.words = nil, nil
  self:play_music(music.fight:speed(foe.properties.is_boss and 1.15 or 1))
  local battle = Battle.new(heroes, monsters, { carry = true, rules = "rounds", strategy = "random" })
  return BattleScreen.open(self, {
    battle = battle,
    backdrop = self.map:tile_at(foe.x, foe.y) == "cave" and "quest/cave.png" or "quest/meadow.png",
    leave = "Run away",
    after = function(has_won)
      self.party:note_wounds(heroes)
      self:settle(foe, has_won, battle.one:is_alive())
    end,
  })
end

---@param foe Foe
function Quest:settle(foe, has_won, has_survived)
  local progress, walker = self.progress, self.walker
  self:play_music(music.land)
  if has_won then
    progress.done[foe.id], progress.has_key = true, progress.has_key or foe.properties.has_key
    self.has_won = foe.properties.is_boss
    self:remove(foe)
    self:say(foe.properties.has_key and "It drops a heavy key." or nil)
  elseif has_survived then
    walker:step_back(foe, self.map)
    self:say("You got away.")
  else
    walker.x, walker.y = progress.camp[1], progress.camp[2]
    self.party:rest()
    self:say("The party has fallen, and wakes where it last rested.")
  end
  self:note_progress()
end

function Quest:stop_when()
  if self.has_won then
    self:save({})
    self:play_sound(sounds.win)
    return "Segfault is beaten, and the land runs again!"
  end
end

function Quest:draw(canvas)
  self.map:draw(canvas)
  World.draw(self, canvas)
  if not self.walker then
    return panels.title(self, canvas.screen)
  end
  panels.party(self, canvas.screen)
  if self.words and self.tick < self.silent_at then
    panels.words(self.words, canvas.screen)
  end
end

return Quest
