--- Sounds for any game: `local sounds = require("games/sounds")`, and then `world:play_sound(sounds.coin)`.
local sounds = {
  click = Sound.tone("E5", 0.04, "triangle"),
  confirm = Sound.melody("E5 A5", 0.05, "triangle"),
  refuse = Sound.melody("A2 . A2", 0.05, "square"),
  coin = Sound.melody("B5 E6 -", 0.06, "square"):fade_out(),
  pop = Sound.sweep(300, 900, 0.07):fade_out(),
  swish = Sound.noise(0.12, 6000):fade_in():volume(0.5),
  hit = Sound.mix(Sound.noise(0.16, 2400), Sound.sweep(180, 50, 0.16, "triangle")):fade_out(),
  heal = Sound.melody("C5 E5 G5 C6", 0.06, "triangle"),
  fall = Sound.sweep(440, 60, 0.45, "saw"):fade_out(),
  win = Sound.mix(
    Sound.melody("G4 C5 E5 G5 - E5 G5 - - -", 0.11, "square"),
    Sound.melody("C3 - - G3 - - C4 - - -", 0.11, "triangle")
  ),
  lose = Sound.melody("E4 - D#4 - D4 - C#4 - - -", 0.12, "triangle"),
}

return sounds
