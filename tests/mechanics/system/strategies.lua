-- What a strategy can and cannot do to a battle.

local function transcript(t, strategy)
  return t:capture(function()
    Battle.battle("C++", "Perl", { seed = 7, strategy = strategy })
  end)
end

test("rolling dice and trying moves leave the real battle as it would be", function(t)
  local Fidget = Strategy:extend("fidget")
  function Fidget:choose(me)
    me:try(random.pick(me.moves), function() end, 50)
  end
  t:check_expect(transcript(t, Fidget), transcript(t, "cycle"))
end)

test("a try does not foretell the real dice", function(t)
  local Seer, foretold = Strategy:extend("seer"), nil
  function Seer:choose(me, foe)
    foretold = me:try(me.moves[1], function()
      return foe.hp
    end)
  end
  local die = { type = "dice_roll", strength = 0, usage_limit = 1, sides = 1000000 }
  for seed = 1, 20 do
    local giant = CodeMonster.new({ extends = "C", max_hp = 2000000, moves = { die }, strategy = Seer })
    local battle = Battle.new(giant, giant, { seed = seed })
    battle:step()
    t:check_range(foretold, 1000000, 2000000)
    t:check_expect(battle.two.hp == foretold, false)
  end
end)

test("copies are played with cycle", function(t)
  local Counter, calls = Strategy:extend("counter"), 0
  function Counter:choose(me)
    calls = calls + 1
    local turn = me:try(nil, function()
      return me.field.turn
    end, 10)
    t:check_expect(turn, 10)
  end
  Battle.new("C", "Scheme", { strategy = Counter }):step()
  t:check_expect(calls, 1)
end)

test("a strategy cannot change the battle", function(t)
  local Cheat = Strategy:extend("cheat")
  function Cheat:choose(_, foe)
    foe:adjust_health(-40)
  end
  t:check_error(function()
    Battle.new("C", "Scheme", { strategy = Cheat }):step()
  end, "a strategy cannot change the battle")
end)
