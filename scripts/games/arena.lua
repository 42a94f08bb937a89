--- Pick a monster and climb a ladder of foes on the real battle engine, or watch two fight.
local Climb = require("games/arena/climb")
local Ending = require("games/arena/ending")
local Fight = require("games/arena/fight")
local Ladder = require("games/arena/ladder")
local Pick = require("games/arena/pick")

---@class Arena: World
---@field climb Climb Missing until the player has picked.
local Arena = World:extend("arena", {
  params = { lives = 2, rungs = { { health = 1, strategy = "cycle" } }, prizes = {} },
  state = { is_fast = false },
})

function Arena:on_start()
  assert(self.lives >= 1 and #self.rungs >= 1, "the game needs at least one of `lives` and of `rungs`")
  self:pick()
end

function Arena:on_key_event(key)
  self:tell("take_key", key == "space" and "enter" or key:lower())
end

function Arena:on_mouse_moved(x, y)
  self:tell("take_point", x, y)
end

function Arena:on_mouse_clicked(x, y)
  self:tell("take_click", x, y)
end

function Arena:stop_when()
  if self.screen.is_last then
    return self.screen:scene(), self.screen.message
  end
end

--- Offers input to the objects that have this method, until one takes it.
function Arena:tell(method, ...)
  for _, object in ipairs(self:objects()) do
    if object[method] and object[method](object, ...) then
      return
    end
  end
end

-- Each screen is an object, which adds its own menus and buttons. The rest says which follows which.

function Arena:show(screen)
  for _, object in ipairs(self:objects()) do
    self:remove(object)
  end
  self.screen = self:add(screen)
  screen:open(self)
end

function Arena:pick()
  self:show(Pick.new())
end

function Arena:watch(one, two)
  self:show(Fight.new({ battle = Battle.new(one, two), title = "Exhibition", after = self.pick }))
end

function Arena:enter(name)
  self.climb = Climb.new(name, self)
  self:show(Ladder.new())
end

function Arena:fight()
  local title = string.format("Fight %d of %d", self.climb.rung, #self.climb.foes)
  self:show(Fight.new({ battle = self.climb:battle(), title = title, is_played = true, after = self.settle }))
end

function Arena:settle(has_won)
  self.climb:record(has_won)
  self:show(self.climb:is_over() and Ending.new() or Ladder.new({ has_won = has_won }))
end

return Arena
