-- The part of Renzora's scripting interface that needs no world: maths, props, controls and timers.
-- It adds to a script's globals, and returns the functions that Python calls.
local env, sort = ... -- `sort` is not metered, so it works between hooks

local pack, unpack, format, math_type = string.pack, string.unpack, string.format, math.type
local engine = {}

-- The engine computes in 32-bit floats, which shows when a script compares numbers.
local function single(x) return (unpack("f", pack("f", x))) end

local function refuse(caller, position, wanted, value)
  error(format("bad argument #%d to '%s' (%s expected, got %s)", position, caller, wanted, type(value)), 0)
end

local function number(caller, position, value)
  return (tonumber(value) or refuse(caller, position, "number", value)) + 0.0
end

local function text(caller, position, value)
  if type(value) ~= "string" and type(value) ~= "number" then refuse(caller, position, "string", value) end
  return value .. ""
end

-- Maths

-- The engine's vectors are plain tables. These have operators too, and note that one was used.
local Vector, used_operator = {}, false

local function operator(symbol, apply)
  return function(a, b)
    local vector, result = type(a) == "table" and a or b, {}
    for _, axis in ipairs({ "x", "y", "z" }) do
      local left, right = a, b
      if type(a) == "table" then left = a[axis] end
      if type(b) == "table" then right = b[axis] end
      if type(left) == "number" and type(right) == "number" then
        result[axis] = apply(left, right)
      elseif vector[axis] ~= nil or (type(b) == "table" and right ~= nil) then
        error(format("'%s' takes numbers, or vectors of one size", symbol), 0)
      end
    end
    used_operator = true
    return setmetatable(result, Vector)
  end
end

Vector.__add = operator("+", function(a, b) return a + b end)
Vector.__sub = operator("-", function(a, b) return a - b end)
Vector.__mul = operator("*", function(a, b) return a * b end)
Vector.__div = operator("/", function(a, b) return a / b end)
Vector.__unm = operator("-", function(a) return -a end)

function engine.used_vector_operator() return used_operator end

function env.vec2(x, y)
  return setmetatable({ x = number("vec2", 1, x or 0), y = number("vec2", 2, y or 0) }, Vector)
end

function env.vec3(x, y, z)
  x, y, z = number("vec3", 1, x or 0), number("vec3", 2, y or 0), number("vec3", 3, z or 0)
  return setmetatable({ x = x, y = y, z = z }, Vector)
end

local function three_singles(caller, a, b, c)
  return single(number(caller, 1, a)), single(number(caller, 2, b)), single(number(caller, 3, c))
end

function env.lerp(...)
  local a, b, t = three_singles("lerp", ...)
  return single(a + single(single(b - a) * t))
end

function env.clamp(...)
  local value, low, high = three_singles("clamp", ...)
  if value < low or value ~= value then value = low end
  if value > high or value ~= value then value = high end
  return value
end

-- The engine's Lua is built with the functions that 5.3 deprecated.
local exp, log, abs, floor, huge = math.exp, math.log, math.abs, math.floor, math.huge

local function ldexp(x, exponent) return x * 2.0 ^ (exponent // 2) * 2.0 ^ (exponent - exponent // 2) end

math.atan2, math.ldexp = math.atan, ldexp
function math.pow(x, y) return x ^ y end
function math.log10(x) return log(x, 10) end
function math.cosh(x) return (exp(x) + exp(-x)) / 2 end
function math.sinh(x) return (exp(x) - exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (exp(2 * x) + 1) end
function math.frexp(x)
  if x == 0 or x ~= x or abs(x) == huge then return x + 0.0, 0 end
  local exponent = floor(log(abs(x), 2))
  while abs(ldexp(x, -exponent)) >= 1 do exponent = exponent + 1 end
  return ldexp(x, -exponent), exponent
end

-- Props

-- A shape's fields, and the keys that they are read from. The first shape that fits is taken.
local XY, XYZ, RGB = { "x", "y" }, { "x", "y", "z" }, { "r", "g", "b" }
local SHAPES = {
  { XYZ, XYZ }, { XY, XY }, { RGB, RGB, alpha = "a" },
  { { "r", "g", "b", "a" }, { 1, 2, 3, 4 } }, { XYZ, { 1, 2, 3 } }, { XY, { 1, 2 } },
}

local function shaped(t, shape)
  local made = {}
  for i, field in ipairs(shape[1]) do
    local part = tonumber((rawget(t, shape[2][i])))
    if not part then return nil end
    made[field] = single(part)
  end
  if shape.alpha then made.a = single(tonumber((rawget(t, shape.alpha))) or 1) end
  return made.x and setmetatable(made, Vector) or made
end

-- A copy of a value as a prop holds it, or nil if no prop can.
local function stored(value)
  if math_type(value) == "float" then return single(value) end
  if math_type(value) == "integer" then return (value + 0x80000000) % 0x100000000 - 0x80000000 end
  if type(value) == "boolean" or type(value) == "string" then return value end
  for _, shape in ipairs(type(value) == "table" and SHAPES or {}) do
    local made = shaped(value, shape)
    if made then return made end
  end
end

local props, dropped = {}, {}

function engine.declare_props()
  local declare = rawget(env, "props")
  local declared = type(declare) == "function" and declare()
  for name, entry in next, type(declared) == "table" and declared or {} do
    if type(name) == "string" then
      if type(entry) == "table" then props[name] = stored(rawget(entry, "value")) end
      if props[name] == nil then props[name] = stored(entry) end
      if props[name] == nil and type(entry) == "table" and rawget(entry, "default") ~= nil then
        dropped[name] = true
      end
    end
  end
end

function engine.props() return props end
function engine.props_with_default() return dropped end

-- Between hooks the engine reads each prop's global and writes it again.
function engine.store_props()
  for name, last in next, props do
    local value = stored(rawget(env, name))
    if value ~= nil then props[name] = value else value = last end
    rawset(env, name, stored(value))
  end
end

-- Controls: keys, and the buttons and axes of the input map

local held, before, asked = {}, {}, {}

function engine.set_control(name, value) held[name] = value end
function engine.asked_controls() return asked end

local function control(caller, kind, read)
  env[caller] = function(name)
    name = text(caller, 1, name)
    asked[name] = kind
    return read(held[name], before[name])
  end
end

local function is_down(value) return value == true end
local function went_down(value, last) return value == true and last ~= true end
local function went_up(value, last) return value ~= true and last == true end

local function axes(value)
  if type(value) == "table" then return single(value[1]), single(value[2]) end
  return single(value == true and 1 or value or 0), 0.0
end

control("is_key_pressed", "button", is_down)
control("is_key_just_pressed", "button", went_down)
control("is_key_just_released", "button", went_up)
control("input_button_pressed", "button", is_down)
control("input_button_just_pressed", "button", went_down)
control("input_button_just_released", "button", went_up)
control("input_axis_1d", "axis", function(value) return (axes(value)) end)
control("input_axis_2d", "stick", axes)

-- There is one gamepad, number 0, and the gamepad_* globals are its state.

local pad_before = {}

local function pad_value(pad, name) return pad == 0 and rawget(env, "gamepad_" .. name) end
local function pad_axis(pad, name) return tonumber((pad_value(pad, name))) or 0.0 end

function env.gamepad_count() return 1 end
function env.gamepad_connected(pad) return pad == 0 end
function env.gamepad_axis(pad, name) return pad_axis(pad, text("gamepad_axis", 2, name)) end
function env.gamepad_left_stick(pad) return pad_axis(pad, "left_x"), pad_axis(pad, "left_y") end
function env.gamepad_right_stick(pad) return pad_axis(pad, "right_x"), pad_axis(pad, "right_y") end
function env.gamepad_button(pad, name) return is_down(pad_value(pad, text("gamepad_button", 2, name))) end
function env.gamepad_button_just_pressed(pad, name)
  return went_down(pad_value(pad, text("gamepad_button_just_pressed", 2, name)), pad_before[name])
end

function engine.watch_buttons(names)
  for _, name in ipairs(names) do pad_before[name] = false end
end

-- Timers. As in the engine, one that does not repeat is finished on every step until it is stopped.

local timers = {}

function env.start_timer(name, duration, repeats)
  local length = single(number("start_timer", 2, duration))
  timers[text("start_timer", 1, name)] = { length = length, time = 0.0, repeats = repeats }
end

function env.stop_timer(name) timers[text("stop_timer", 1, name)] = nil end

function engine.begin_step(delta)
  local finished = {}
  for name, timer in next, timers do
    timer.time = single(timer.time + single(delta))
    if timer.time >= timer.length then
      finished[#finished + 1] = name
      timer.time = timer.repeats and single(timer.time - timer.length) or timer.length
    end
  end
  sort(finished)
  rawset(env, "timers_finished", finished)
end

function engine.end_step()
  for name, value in next, held do before[name] = value end
  for name in next, pad_before do pad_before[name] = pad_value(0, name) end
end

return engine
