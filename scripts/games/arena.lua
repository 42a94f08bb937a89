--- Pick a monster or a team and climb a ladder of foes on the real battle engine, or watch two fight.
local BattleScreen = require("games/battle_screen")
local Bracket = require("games/arena/bracket")
local Climb = require("games/arena/climb")
local Ending = require("games/arena/ending")
local Ladder = require("games/arena/ladder")
local Pick = require("games/arena/pick")
local Screen = require("games/screen")

---@class Arena: Screen
---@field climb Climb Missing until the player has picked.
local Arena = Screen:extend("arena", {
  params = { lives = 2, rungs = { { health = 1, strategy = "cycle" } }, prizes = {}, opens_on = "" },
})

function Arena:on_start()
  assert(self.lives >= 1 and #self.rungs >= 1, "the game needs at least one of `lives` and of `rungs`")
  local rounds = Battle.knockout()
  self:show(#rounds > 0 and Bracket.new({ rounds = rounds }) or Pick.new())
end

function Arena:stop_when()
  if self.page.is_last then
    return self.page:scene():scale((select(3, self:fit()))), self.page.message
  end
end

-- Each page is an object, which adds its own menus and buttons. The rest says which follows which.

function Arena:show(page)
  for _, object in ipairs(self:objects()) do
    self:remove(object)
  end
  self.page = self:add(page)
  page:open(self)
end

function Arena:pick()
  self:show(Pick.new())
end

---@param one Entrant
---@param two Entrant
function Arena:watch(one, two)
  local options = { battle = Battle.new(one:side(), two:side()), title = "Exhibition", is_watched = true }
  self:pick()
  self:hand_over(BattleScreen.open(self, options))
end

---@param hero Entrant
function Arena:enter(hero)
  self.climb = Climb.new(hero, self)
  self:show(Ladder.new())
end

function Arena:fight()
  self:hand_over(BattleScreen.open(self, {
    battle = self.climb:battle(),
    title = string.format("Fight %d of %d", self.climb.rung, #self.climb.foes),
    leave = "Give up",
    warning = "Give up this fight? It costs a life.",
    after = function(has_won)
      self.climb:record(has_won)
      self:show(self.climb:is_over() and Ending.new() or Ladder.new({ has_won = has_won }))
    end,
  }))
end

return Arena
