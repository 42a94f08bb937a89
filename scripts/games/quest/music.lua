--- Quest's two tunes, each with a bar to a line.
local land = Sound.mix(
  Sound.melody(
    [[
      G4 - C5 - E5 - D5 C5
      D5 - - G4 - - . .
      A4 - C5 - F5 - E5 D5
      E5 - - - - - . .
      F5 - E5 D5 E5 - C5 -
      D5 - C5 B4 C5 - A4 -
      F4 - A4 - G4 - B4 D5
      C5 - - - - - . .
    ]],
    0.2,
    "square"
  ):volume(0.7),
  Sound.melody("C3 G3 | B2 G3 | F3 A3 | C3 G3 | D3 C3 | G3 A3 | F3 G3 | C3 G2", 0.8, "triangle")
)

local drums = Sound.sequence(
  Sound.sweep(140, 40, 0.12):fade_out(),
  Sound.silence(0.14),
  Sound.noise(0.08, 7000):fade_out():volume(0.6),
  Sound.silence(0.18)
)

local fight = Sound.mix(
  Sound.melody(
    [[
      D5 . D5 F5 A5 - G5 F5
      E5 . E5 G5 C5 - - .
      Bb4 . D5 F5 Bb5 - A5 G5
      A5 - E5 - C#5 - A4 .
    ]],
    0.13,
    "square"
  ):volume(0.7),
  Sound.melody("D2 D3 D2 D3 | C2 C3 C2 C3 | Bb1 Bb2 Bb1 Bb2 | A1 A2 A1 A2", 0.26, "saw"),
  drums:repeated(8)
)

return { land = land:volume(0.4), fight = fight:volume(0.4) }
