--- How Arena shows each type of a battle's events.
local look = require("games/arena/look")
local particles = require("games/arena/particles")

--- Each takes the fight and the event, and returns how many ticks to wait before the next.
---@type table<string, fun(fight: ArenaFight, event: table): integer>
local playback = {}

function playback.use(fight, event)
  fight:fighter(event.user):attack()
  fight:log(event.user.name .. " uses " .. event.skill.name, look.sides[event.user.side])
  return 2
end

function playback.health(fight, event)
  local fighter, is_hurt = fight:fighter(event.monster), event.change < 0
  local color = is_hurt and look.bad or look.good
  fighter.hp, fighter.flinch = event.monster.hp, is_hurt and 7 or 0
  particles.burst(fight.world, fighter.x, fighter.y, is_hurt and "white" or color, 8)
  local is_heavy = math.abs(event.change) >= event.monster.max_hp / 7
  fight:say(event.monster, string.format("%+d", event.change), is_heavy and 34 or 24, color)
  fight:log(event.text or string.format("  %s %+d HP", event.monster.name, event.change))
  return 7
end

local function remark(fight, event, status, words, color)
  fight:say(status, look.words(words), 15, color)
  fight:log(event.text)
  return 9
end

function playback.attach(fight, event)
  fight:read_effects()
  return remark(fight, event, event.holder, "+ " .. event.effect, look.gold)
end

function playback.detach(fight, event)
  fight:read_effects()
  fight:log(event.text)
  return 0
end

function playback.modify(fight, event)
  local words = string.format("%s %+.3g", event.effect, event.to - event.from)
  return remark(fight, event, event.monster, words, look.sides[1])
end

function playback.cancel(fight, event)
  return remark(fight, event, event.monster, event.effect .. "!", look.gold)
end

function playback.cast(fight, event)
  return remark(fight, event, event.user, event.skill, "white")
end

function playback.narration(fight, event)
  return remark(fight, event, event.subject, event.words, "white")
end

function playback.draw(fight, event)
  fight:log(event.text, look.gold)
  return 0
end

return playback
