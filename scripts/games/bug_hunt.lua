--- Steer a rubber duck through the code, collect coins, and blow bubbles at the bugs.
local Duck = require("games/bug_hunt/duck")
local bugs = require("games/bug_hunt/bugs")
local screen = require("games/bug_hunt/screen")
local sounds = require("games/sounds")
local things = require("games/bug_hunt/things")

local MUSIC = Sound.mix(
  Sound.melody(
    "A4 . C5 E5 . C5 D5 . | G4 . B4 D5 . B4 C5 . | F4 . A4 C5 . A4 B4 . | E4 . G#4 B4 . E5 - .",
    0.16,
    "square"
  ),
  Sound.melody("A2 A3 A2 A3 | G2 G3 G2 G3 | F2 F3 F2 F3 | E2 E3 E2 E3", 0.32, "triangle")
):volume(0.35)

---@class BugHunt: World
---@field points table<string, integer> By an object's `kind`.
---@field duck GameObject Missing until the player starts.
local BugHunt = World:extend("bug_hunt", {
  params = {
    goal = 800,
    seconds = 60,
    lives = 3,
    duck_speed = 4.5,
    scroll_speed = 2.2,
    bubble_speed = 9,
    reload_ticks = 16,
    breath = 8,
    breath_ticks = { resting = 120, swimming = 8 },
    coins = 4,
    errors = 3,
    bug_ticks = 80,
    pick_up_ticks = 540,
    coffee_ticks = 360,
    points = { coin = 10, error = -15, beetle = 10, wasp = 15, moth = 40 },
  },
  state = { score = 0, played = 0, next_bug = 0 },
})

function BugHunt:on_mouse_clicked()
  if self.duck then
    return
  end
  for count = 1, self.coins + self.errors do
    local Kind = count <= self.coins and things.Coin or things.Error
    self:add(Kind.new({ x = math.random(self.width) + math.floor(self.width / 3), y = self:random_y() }))
  end
  self.duck = self:add(Duck.new({ x = 100, y = self.height / 2, breath = self.breath }))
  self:play_music(MUSIC)
end

function BugHunt:on_tick()
  if not self.duck then
    return
  end
  self.played = self.played + 1
  if self.played >= self.next_bug then
    self:send_in(random.pick({ bugs.Beetle, bugs.Beetle, bugs.Wasp, bugs.Wasp, bugs.Moth }))
    -- By the end they come twice as often.
    self.next_bug = self.played + self.bug_ticks * (1 + self:seconds_left() / self.seconds) / 2
  end
  if self.played % self.pick_up_ticks == 0 then
    self:send_in(random.pick({ things.Coffee, things.Heart }))
  end
end

function BugHunt:stop_when()
  local verdict = self.score >= self.goal and "Shipped!"
    or self.lives <= 0 and "The bugs got you at"
    or self:seconds_left() <= 0 and "Out of time at"
  if verdict then
    self:play_sound(self.score >= self.goal and sounds.win or sounds.lose)
    return string.format("%s %d points", verdict, self.score)
  end
end

function BugHunt:draw(canvas)
  screen.board(self, canvas)
  World.draw(self, canvas)
  if self.duck then
    screen.scores(self, canvas)
  else
    screen.title(self, canvas)
  end
end

-- What the objects ask of their world.

function BugHunt:seconds_left()
  return self.seconds - self.played * self.tick_seconds
end

function BugHunt:random_y()
  return math.random(60, self.height - 30)
end

---@param Kind GameObject A class.
function BugHunt:send_in(Kind)
  self:add(Kind.new({ x = self.width + 30, y = self:random_y() }))
end

--- Whether any of an object is on the canvas.
---@param object GameObject
function BugHunt:shows(object)
  return object:right_x() > 0
    and object:left_x() < self.width
    and object:bottom_y() > 0
    and object:top_y() < self.height
end

---@param object GameObject
---@param words string
---@param color string
function BugHunt:pop_up(object, words, color)
  self:add(things.PopUp.new({ x = object.x, y = object.y, words = words, color = color }))
end

--- Scores the points for an object's kind.
---@param object GameObject
function BugHunt:award(object)
  local points = self.points[object.kind] or 0
  self.score = math.max(self.score + points, 0)
  self:play_sound(points > 0 and sounds.coin or sounds.refuse)
  self:pop_up(object, string.format("%+d", points), points > 0 and "#5ff0a5" or "#ff7b72")
end

function BugHunt:hurt()
  if self.duck.safe <= 0 then
    self.lives, self.duck.safe = self.lives - 1, 90
    self:play_sound(sounds.hit)
    self:pop_up(self.duck, "Ouch!", "#ff7b72")
  end
end

return BugHunt
