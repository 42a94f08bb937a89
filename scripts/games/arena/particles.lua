--- What flies about in Arena: numbers, words, sparks and confetti.
local look = require("games/arena/look")

local particles = {}

---@class ArenaParticle: GameObject
local Particle = GameObject:extend("arena_particle", { state = { dx = 0, dy = 0, gravity = 0, life = 24 } })

function Particle:update(world)
  self.x, self.y, self.dy = self.x + self.dx, self.y + self.dy, self.dy + self.gravity
  self.life = self.life - 1
  if self.life <= 0 then
    world:remove(self)
  end
end

function Particle:draw(canvas)
  canvas:image(self.image, self.x, self.y, { opacity = math.min(self.life / 4, 1) })
end

--- Words that rise from a point.
function particles.say(world, x, y, words, size, color)
  local text = Image.text(words, { size = size, bold = true, color = color, width = 220, height = size })
  local plate = Image.rectangle(text.width + 14, text.height, { color = look.ink, radius = 9 })
  world:add(Particle.new({ x = x, y = y, dy = -6, gravity = 0.25, image = text:overlay(plate) }))
end

--- A ring of stars. It rolls no dice, so that looks have no bearing on the next battle.
function particles.burst(world, x, y, color, life)
  for index = 1, 8 do
    local angle, speed = index * math.pi / 4 + world.tick, 6 + index % 2 * 3
    local dx, dy, star =
      math.cos(angle) * speed, math.sin(angle) * speed, Image.star(5 + index % 3 * 2, color)
    world:add(Particle.new({ x = x, y = y, dx = dx, dy = dy, gravity = 0.3, life = life, image = star }))
  end
end

return particles
