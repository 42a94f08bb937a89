---@meta
--- Sounds as values.

---@alias Wave "sine"|"square"|"triangle"|"saw"|"noise"

--- A sound that never changes. Sounds that were made the same way are equal.
--- Wherever a sound is taken, the name of a file in `content/sounds` will do.
---@class Sound
---@field seconds number How long it lasts.
Sound = {}

--- A WAV or Ogg Vorbis file in `content/sounds`.
---@param name string
---@return Sound
function Sound.file(name) end

--- One note. Its pitch is in hertz, or a name such as "A4" or "C#5". Its wave is a sine unless given.
---@param pitch number|string
---@param seconds number
---@param wave? Wave
---@return Sound
function Sound.tone(pitch, seconds, wave) end

--- A note that glides from one pitch to another.
---@param from number|string
---@param to number|string
---@param seconds number
---@param wave? Wave
---@return Sound
function Sound.sweep(from, to, seconds, wave) end

--- A hiss; or with a low pitch, a rumble.
---@param seconds number
---@param pitch? number|string
---@return Sound
function Sound.noise(seconds, pitch) end

--- A pause.
---@param seconds number
---@return Sound
function Sound.silence(seconds) end

--- A tune such as "C4 E4 G4 - . C5". Each word lasts `seconds`: `-` holds the last note, and `.` rests.
---@param notes string
---@param seconds number
---@param wave? Wave
---@return Sound
function Sound.melody(notes, seconds, wave) end

--- The sounds, or those of one list, one after the other.
---@param ... Sound|string|Sound[]
---@return Sound
function Sound.sequence(...) end

--- The sounds, or those of one list, all at once.
---@param ... Sound|string|Sound[]
---@return Sound
function Sound.mix(...) end

--- It several times over.
---@param sound Sound|string
---@param times integer
---@return Sound
function Sound.repeated(sound, times) end

--- It louder or softer: 1 is as it is.
---@param sound Sound|string
---@param volume number
---@return Sound
function Sound.volume(sound, volume) end

--- It growing from nothing over its whole length.
---@param sound Sound|string
---@return Sound
function Sound.fade_in(sound) end

--- It dying away over its whole length.
---@param sound Sound|string
---@return Sound
function Sound.fade_out(sound) end

--- It faster and higher, or slower and lower: 2 is an octave up.
---@param sound Sound|string
---@param factor number
---@return Sound
function Sound.speed(sound, factor) end
