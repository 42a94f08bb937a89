--- One monster in Arena's ring. It shows the battle as far as its events have been played.
local look = require("games/arena/look")

---@class ArenaFighter: GameObject
---@field monster CodeMonster
---@field side 1|2
local Fighter = GameObject:extend("arena_fighter", { state = { lunge = 0, flinch = 0, fallen = 0, age = 0 } })

local LUNGE = { 0, 30, 90, 150, 70, -14 }

--- Takes its place, on its side of the ring.
function Fighter:enter()
  local hp = self.monster.hp
  self.facing = self.side == 1 and 1 or -1
  self.sprite, self.icon = look.sprite(self.monster, 150), look.sprite(self.monster, 26)
  self.x, self.y = 360 - self.facing * 150, 297 - self.sprite.height / 2
  self.hp, self.bar, self.trail = hp, hp, hp
  return self
end

function Fighter:attack()
  self.lunge = #LUNGE
end

--- Moves the animations on by a step.
function Fighter:animate()
  local step = self.monster.max_hp / 100
  self.age, self.lunge, self.flinch = self.age + 1, math.max(self.lunge - 1, 0), math.max(self.flinch - 1, 0)
  self.bar = self.bar + math.max(-4 * step, math.min(self.hp - self.bar, 4 * step))
  self.trail = math.max(self.bar, self.trail - (self.flinch > 0 and 0 or step))
  self.fallen = self.hp > 0 and 0 or math.min(self.fallen + 1, 6)
end

function Fighter:draw(canvas)
  local x = self.x + self.facing * ((LUNGE[self.lunge] or 0) - math.floor(self.flinch / 4) * 14)
  local y = self.y + (self.hp > 0 and look.bob(self.age + self.side * 8) or 0)
  canvas:ellipse(x, 292, 124, 22, "#1d183840")
  canvas:image(self.sprite, x, y, {
    flip_x = self.side == 2,
    rotation = -self.facing * self.fallen * 30,
    opacity = self.fallen == 6 and 0.55 or 1,
  })

  local left, most = self.side == 1 and 10 or 460, self.monster.max_hp
  local share = self.bar / most
  look.box(canvas, left, 10, 250, 52, look.ink, look.sides[self.side])
  look.title(canvas, self.monster.name, left + 12, 27, 17, most < 1e4 and 150 or 90)
  look.title(canvas, math.ceil(self.bar) .. " / " .. most, left + 238, 28, 13, 136, look.dim, "right")
  look.bar(canvas, left + 12, 42, 226, 11, 1, look.card)
  look.bar(canvas, left + 12, 42, 226, 11, self.trail / most, "white")
  look.bar(
    canvas,
    left + 12,
    42,
    226,
    11,
    share,
    share > 0.5 and look.good or share > 0.25 and look.gold or look.bad
  )
end

return Fighter
