# The globals that selene should know: Luau's library, and the host's.
base: luau
globals:
  Battle: { any: true }
  Book: { any: true }
  CodeMonster: { any: true }
  Effect: { any: true }
  GameObject: { any: true }
  Image: { any: true }
  Sound: { any: true }
  TileMap: { any: true }
  Rules: { any: true }
  Skill: { any: true }
  Sound: { any: true }
  Strategy: { any: true }
  TileMap: { any: true }
  World: { any: true }
  arg: { any: true }
  json: { any: true }
  data: { any: true }
  random: { any: true }
  test: { any: true }
  math.atan: { args: [{ type: number }, { type: number, required: false }] }
  math.snap: { args: [{ type: number }] }
