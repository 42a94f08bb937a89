-- The values that the course's own testers check.

local function monster(max_hp, moves)
  return CodeMonster.new({ name = "Tester", max_hp = max_hp, speed_score = 10, moves = moves })
end

local function skill(type, strength, usage_limit)
  return Skill.new({ name = type, type = type, strength = strength, usage_limit = usage_limit or 9 })
end

--- Two monsters at 50 of 100, and how they stand after each of two applications of `move`.
local function apply_twice(move)
  local me, foe, seen = monster(100), monster(100), {}
  me:adjust_health(-50)
  foe:adjust_health(-50)
  for round = 1, 2 do
    move:apply_changes(me, foe)
    seen[round] = { me.hp, foe.hp, me.next_turn_time }
  end
  return seen
end

test("health stays between 0 and the maximum, and can rise from 0", function(t)
  local subject, seen = monster(103), {}
  for index, amount in ipairs({ -10, -10, -30, -100, 60, 60, -100 }) do
    subject:adjust_health(amount)
    seen[index] = subject.hp
    t:check_expect(subject:is_alive(), subject.hp > 0)
  end
  t:check_expect(seen, { 93, 83, 53, 0, 60, 103, 3 })
end)

test("a skill stops at its usage limit until it is refreshed", function(t)
  local hit, me, foe, seen = skill("attack", 5, 3), monster(10), monster(140), {}
  for index = 1, 5 do
    hit:use_skill(me, foe)
    seen[index] = foe.hp
  end
  t:check_expect(seen, { 135, 130, 125, 125, 125 })
  t:check_expect(tostring(hit), "attack 0/3")
  hit:refresh()
  hit:use_skill(me, foe)
  t:check_expect({ foe.hp, hit.usage_left, hit.usage_limit, hit.strength }, { 120, 2, 3, 5 })
end)

test("healing heals its user", function(t)
  t:check_expect(apply_twice(skill("healing", 6)), { { 56, 50, 10 }, { 62, 50, 10 } })
end)

test("vampiric hurts and heals", function(t)
  t:check_expect(apply_twice(skill("vampiric", 3)), { { 53, 47, 10 }, { 56, 44, 10 } })
end)

test("fast hurts and refunds the time", function(t)
  t:check_expect(apply_twice(skill("fast", 6)), { { 50, 44, 0 }, { 50, 38, -10 } })
end)

test("vampiric heals its full strength when the foe had less left", function(t)
  local me, foe = monster(20), monster(2)
  me:adjust_health(-15)
  skill("vampiric", 9):use_skill(me, foe)
  t:check_expect({ me.hp, foe.hp }, { 14, 0 })
end)

test("a spent fast skill costs the turn and refunds nothing", function(t)
  local me, foe = monster(20, { skill("fast", 6, 0) }), monster(20, { "iteration" })
  local lines = t:capture(function()
    Battle.do_one_turn(me, foe)
  end)
  t:check_expect(lines, { "Tester 20/20 uses fast 0/0 on Tester 20/20" })
  t:check_expect({ me.next_turn_time, foe.hp }, { 20, 20 })
end)

test("take_turn goes round the moves and moves the clock on", function(t)
  local scheme, seen = CodeMonster.named("Scheme"), {}
  for index = 1, 3 do
    seen[index] = scheme:take_turn().name
  end
  t:check_expect(seen, { "recursion", "immutable", "recursion" })
  t:check_expect(scheme.next_turn_time, 20)
end)

test("prep_for_battle puts everything back", function(t)
  local scheme, c = CodeMonster.named("Scheme"), CodeMonster.named("C")
  scheme:take_turn():use_skill(scheme, c)
  scheme:adjust_health(-7)
  scheme.next_turn_time = 99
  scheme:prep_for_battle()
  t:check_expect(scheme, CodeMonster.named("Scheme"))
  t:check_expect(scheme:take_turn().name, "recursion")
end)

test("the course's example takes 28 turns, and C wins with 4 left", function(t)
  local scheme, c, winner = CodeMonster.named("Scheme"), CodeMonster.named("C"), nil
  local lines = t:capture(function()
    winner = Battle.battle(scheme, c)
  end)
  t:check_expect({ lines[1], lines[2], lines[3], lines[4], lines[30], #lines }, {
    "Scheme 40/40 vs. C 40/40",
    "C 40/40 uses iteration 200/200 on Scheme 40/40",
    "C 40/40 uses iteration 199/200 on Scheme 38/40",
    "Scheme 36/40 uses recursion 4/4 on C 40/40",
    "C 4/40 wins!",
    30,
  })
  t:check_expect({ rawequal(winner, c), c.hp, scheme.hp }, { true, 4, 0 })
end)

test("do_one_turn plays the same battle a turn at a time", function(t)
  local scheme, c = CodeMonster.named("Scheme"), CodeMonster.named("C")
  local lines = t:capture(function()
    while scheme:is_alive() and c:is_alive() do
      Battle.do_one_turn(scheme, c)
    end
  end)
  t:check_expect({ #lines, c.hp }, { 28, 4 })
end)

test("a tie goes to the first monster", function(t)
  local a, b = monster(5, { skill("attack", 5) }), monster(5, { skill("attack", 5) })
  t:check_expect(Battle.new(a, b):finish() == a, true)
  t:check_expect(Battle.new(b, a):finish() == b, true)
end)

test("clocks grow by repeated addition", function(t)
  local subject = CodeMonster.new({ max_hp = 1, speed_score = 0.1, moves = { "iteration" } })
  subject:take_turn()
  subject:take_turn()
  t:check_expect(subject.next_turn_time, 0.30000000000000004)
end)

test("a battle that would never finish is a draw", function(t)
  local lines = t:capture(function()
    t:check_expect(
      Battle.battle(monster(9, { skill("attack", 1, 2) }), monster(9, { skill("attack", 0, 1) })),
      nil
    )
  end)
  t:check_expect(lines[#lines], "Draw: nothing can change any more")
end)

test("a monster with no moves cannot enter a battle", function(t)
  t:check_error(function()
    Battle.new(monster(9), "C")
  end, "has no moves")
end)
