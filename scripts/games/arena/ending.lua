--- Arena's last page, for a champion or for a monster with no lives left.
local look = require("games/look")
local particles = require("games/particles")
local sounds = require("games/sounds")

---@class ArenaEnding: GameObject
---@field climb Climb
local Ending = GameObject:extend("arena_ending", { state = { age = 0 } })

---@param world Arena
function Ending:open(world)
  local climb = world.climb
  self.climb, self.has_won = climb, climb.lives > 0
  local name = look.short(climb.hero.name)
  self.message = self.has_won and name .. " is the champion!"
    or string.format("%s fell on rung %d of %d", name, climb.rung, #climb.foes)
end

function Ending:update(world)
  self.age = self.age + 1
  self.is_last = self.age >= (self.has_won and 70 or 20)
  if self.has_won and self.age % 6 == 0 and self.age < 50 then
    local color = string.format("hsl(%d, 90%%, 70%%)", self.age * 23 % 360)
    world:play_sound(sounds.pop:speed(1 + self.age / 60))
    particles.burst(
      world,
      360 + (self.age % 12 == 0 and 1 or -1) * math.random(150, 280),
      math.random(50, 150),
      color,
      20
    )
  end
end

--- An image and not a drawing, so that the game can end on it.
---@return Image
function Ending:scene()
  local climb, sprite = self.climb, self.climb.hero:sprite(180)
  local scene = Image.rectangle(720, 450, look.ink)
    :place(Image.fade("arena.svg", self.has_won and 1 or 0.3), 360, 160)
    :place(Image.ellipse(160, 26, "#1d183840"), 360, 290)
    :place(self.has_won and sprite or sprite:flip_y(), 360, 296, "bottom")
    :place(
      Image.text(self.message, { size = 28, bold = true, color = self.has_won and look.gold or look.bad }),
      360,
      348
    )
  if self.has_won then
    scene = scene:place(
      Image.file("crown.svg", { width = 72 }),
      360,
      math.min(self.age * 5 - 30, 276 - sprite.height)
    )
  end
  local count = math.min(#climb.foes, 14)
  for rung = 1, count do
    local foe = climb.foes[rung].entrant:sprite(42):fade(rung < climb.rung and 1 or 0.4)
    scene = scene:place(foe, 360 + (rung - (count + 1) / 2) * 50, 394)
  end
  return scene
end

function Ending:draw(canvas)
  canvas:image(self:scene(), 360, 225)
end

return Ending
