--- How the battle screen shows each type of a battle's events.
local look = require("games/look")
local particles = require("games/particles")
local sounds = require("games/sounds")

--- Each takes the screen and the event, and returns how many steps to wait before the next.
---@type table<string, fun(screen: BattleScreen, event: table): integer>
local playback = {}

local function name_of(status)
  return status.label or status.name
end

function playback.use(screen, event)
  local has_choice = #screen.lineups[event.target.side].shown > 1 and not event.other_targets
  local words = name_of(event.user) .. " uses " .. event.skill.name
  screen:fighter(event.user):attack()
  screen:log(words .. (has_choice and " on " .. name_of(event.target) or ""), look.sides[event.user.side])
  screen:play_sound(sounds.swish)
  return #screen.lineups[event.user.side].shown > 1 and 6 or 2
end

function playback.health(screen, event)
  local fighter, is_hurt = screen:fighter(event.monster), event.change < 0
  local color = is_hurt and look.bad or look.good
  local is_heavy = math.abs(event.change) >= event.monster.max_hp / 7
  fighter.hp, fighter.flinch = event.monster.hp, is_hurt and 7 or 0
  fighter:say(string.format("%+d", event.change), is_heavy and 30 or 22, color)
  particles.burst(screen, fighter.x, fighter.y - fighter.sprite.height / 2, is_hurt and "white" or color, 8)
  screen:log(event.text or string.format("  %s %+d HP", name_of(event.monster), event.change))
  screen:play_sound(is_hurt and sounds.hit or sounds.heal, is_heavy and 1 or 0.6)
  return 7
end

--- Words on a monster. Those about a side go on its first, and those about the field only in the log.
local function remark(screen, event, status, words, color)
  local lineup = status and screen.lineups[status.side]
  local fighter = lineup and (status.member and lineup:fighter(status.member) or lineup.shown[1])
  if fighter then
    fighter:say(look.words(words), 15, color)
  end
  screen:log(event.text)
  return 9
end

function playback.attach(screen, event)
  screen:read_effects()
  return remark(screen, event, event.holder, "+ " .. event.effect, look.gold)
end

function playback.detach(screen, event)
  screen:read_effects()
  screen:log(event.text)
  return 0
end

function playback.modify(screen, event)
  local words = string.format("%s %+.3g", event.effect, event.to - event.from)
  return remark(screen, event, event.monster, words, look.sides[1])
end

function playback.cancel(screen, event)
  return remark(screen, event, event.monster, event.effect .. "!", look.gold)
end

function playback.cast(screen, event)
  return remark(screen, event, event.user, event.skill, "white")
end

function playback.no_target(screen, event)
  return remark(screen, event, event.user, "no target", "white")
end

function playback.narration(screen, event)
  return remark(screen, event, event.subject, event.words, "white")
end

function playback.faint(screen, event)
  screen:play_sound(sounds.fall)
  if event.text then
    screen:log(event.text)
  end
  return event.text and 10 or 0
end

function playback.switch(screen, event)
  local fighter = screen:fighter(event.monster)
  fighter.hp = event.monster.hp
  screen.lineups[event.monster.side]:bring_in(fighter, event.type == "summon")
  screen:read_effects()
  screen:log(event.text, look.sides[event.monster.side])
  screen:play_sound(sounds.pop)
  return 12
end

playback.summon = playback.switch

function playback.draw(screen, event)
  screen:log(event.text, look.gold)
  return 0
end

return playback
