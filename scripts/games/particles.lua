--- Sparks and confetti, which move at the same speed whatever a game's tick.
local particles = {}

---@class Particle: GameObject
local Particle = GameObject:extend("spark", { state = { dx = 0, dy = 0, gravity = 0, life = 24 } })

function Particle:update(world)
  local steps = world.tick_seconds / 0.03
  self.x, self.y, self.dy = self.x + self.dx * steps, self.y + self.dy * steps, self.dy + self.gravity * steps
  self.life = self.life - steps
  if self.life <= 0 then
    world:remove(self)
  end
end

function Particle:draw(canvas)
  canvas:image(self.image, self.x, self.y, { opacity = math.min(self.life / 4, 1) })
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
