--- One monster on the battle screen. It shows the battle as far as its events have been played.
local look = require("games/look")

---@class Fighter: GameObject
---@field monster CodeMonster
---@field facing 1|-1
---@field y number Of its feet.
---@field remarks { image: Image, life: integer }[] The latest first.
local Fighter = GameObject:extend("battle_fighter", {
  state = { lunge = 0, flinch = 0, fallen = 0, age = 0, cursor = 1, remarks = {} },
})

local LUNGE = { 0, 30, 90, 150, 70, -14 }
local REMARK_LIFE, MOST_REMARKS = 30, 3
--- Remarks stay below the effects' labels.
local CEILING = 112

---@param monster CodeMonster
---@param facing 1|-1
---@return Fighter
function Fighter.of(monster, facing)
  local hp, icon = monster.hp, look.sprite(monster, 26)
  local fields = { monster = monster, facing = facing, hp = hp, bar = hp, trail = hp, icon = icon }
  return Fighter.new(fields) --[[@as Fighter]]
end

function Fighter:stand(x, y, size)
  self.x, self.y, self.sprite = x, y, look.sprite(self.monster, size)
end

function Fighter:attack()
  self.lunge = #LUNGE
end

--- Shows words on it for a while. Each new remark pushes the others up.
function Fighter:say(words, size, color)
  local text = Image.text(words, { size = size, bold = true, color = color, width = 220, height = size })
  local plate = Image.rectangle(text.width + 14, text.height, { color = look.ink, radius = 9 })
  table.insert(self.remarks, 1, { image = text:overlay(plate), life = REMARK_LIFE })
  self.remarks[MOST_REMARKS + 1] = nil
end

--- Moves the animations on by a step.
function Fighter:animate()
  local step = self.monster.max_hp / 100
  self.age, self.lunge, self.flinch = self.age + 1, math.max(self.lunge - 1, 0), math.max(self.flinch - 1, 0)
  self.bar = self.bar + math.max(-4 * step, math.min(self.hp - self.bar, 4 * step))
  self.trail = math.max(self.bar, self.trail - (self.flinch > 0 and 0 or step))
  self.fallen = self.hp > 0 and 0 or math.min(self.fallen + 1, 6)
  for index, remark in ipairs(self.remarks) do
    remark.life = remark.life - 1
    self.remarks[index] = remark.life > 0 and remark or nil
  end
end

function Fighter:draw(canvas)
  local x = self.x + self.facing * ((LUNGE[self.lunge] or 0) - math.floor(self.flinch / 4) * 14)
  local y = self.y - self.sprite.height / 2 + (self.hp > 0 and look.bob(self.age + self.x) or 0)
  canvas:ellipse(x, self.y - 4, self.sprite.width * 0.8, self.sprite.width * 0.15, "#1d183840")
  canvas:image(self.sprite, x, y, {
    flip_x = self.facing < 0,
    rotation = -self.facing * self.fallen * 30,
    opacity = self.fallen == 6 and 0.45 or 1,
  })
end

--- Its name and its health under its feet, for a side that has several in.
function Fighter:draw_plate(canvas)
  local left, top = self.x - 42, self.y - 3
  look.box(canvas, left, top, 84, 24, look.ink)
  look.title(canvas, self.monster.name, left + 5, top + 9, 11, 54)
  look.title(canvas, math.ceil(self.bar), left + 79, top + 9, 11, 34, look.dim, "right")
  look.health(
    canvas,
    left + 5,
    top + 16,
    74,
    5,
    self.bar / self.monster.max_hp,
    self.trail / self.monster.max_hp
  )
end

function Fighter:draw_remarks(canvas)
  local bottom = self.y - self.sprite.height * 0.3
  for _, remark in ipairs(self.remarks) do
    local drop = math.max(remark.life - REMARK_LIFE + 4, 0) * 3
    if bottom - remark.image.height >= CEILING then
      local style = { anchor = "bottom", opacity = math.min(remark.life / 4, 1) }
      canvas:image(remark.image, self.x, bottom + drop, style)
    end
    bottom = bottom - remark.image.height - 2
  end
end

return Fighter
