-- Builds the globals that a script sees, and runs its functions within limits.
-- The arguments are Python objects, which must never reach the script.
local host, set_max_memory, name, seed, limits, add_engine = ...

local create, resume, status, close = coroutine.create, coroutine.resume, coroutine.status, coroutine.close
local running, getinfo, sethook, clock = coroutine.running, debug.getinfo, debug.sethook, os.clock
local find, format, gmatch, match, sub = string.find, string.format, string.gmatch, string.match, string.sub
local pack, unpack, move = table.pack, table.unpack, table.move
local min, max, randomseed = math.min, math.max, math.randomseed

local HOOK_PERIOD, HOST_CALL_COST, BYTES_PER_INSTRUCTION = 200, 500, 50
local OUT_OF_MEMORY = "not enough memory"

local env = { _VERSION = _VERSION, coroutine = coroutine, math = math, string = string, table = table, utf8 = utf8 }
for key in gmatch("assert error getmetatable ipairs rawequal rawget rawlen rawset select tonumber type", "%S+") do
  env[key] = _G[key]
end
env._G = env
string.dump = nil
getmetatable("").__metatable = false

-- Limits

local budget, deadline
local fatal -- once set, nothing in the script can catch it
local exception -- of Python's, on its way out

local function limit_memory(limited) set_max_memory(limited and limits.megabytes << 20 or 0) end

local function line_of(thread)
  for level = 0, 200 do
    local info = getinfo(thread, level, "Sl")
    if not info then break end
    if info.source == "=script" then return info.currentline end
  end
end

local function place(thread)
  local line = line_of(thread)
  return name .. (line and ":" .. line or "") .. ": "
end

local function abort(problem, thread)
  limit_memory(false)
  fatal = fatal or place(thread or running()) .. problem
  limit_memory(true) -- __close handlers run on the way out
  error(fatal, 0)
end

local function charge(cost)
  budget = budget - cost
  if fatal or budget < 0 then
    abort("more than " .. limits.instructions .. " instructions in one call; is a loop endless?")
  end
end

local function hook()
  charge(HOOK_PERIOD)
  if clock() > deadline then abort("more than " .. limits.seconds .. " s in one call") end
end

local function new_thread(f)
  charge(HOOK_PERIOD)
  local thread = create(f)
  sethook(thread, hook, "", HOOK_PERIOD)
  return thread
end

local MEMORY_PROBLEM = "the script uses more than " .. limits.megabytes .. " MiB of memory"

local function unless_fatal(thread, ok, ...)
  if fatal or (not ok and ... == OUT_OF_MEMORY) then abort(MEMORY_PROBLEM, thread) end
  return ok, ...
end

local function results(ok, ...)
  if not ok then error((...), 0) end
  return ...
end

function env.pcall(...) return unless_fatal(nil, pcall(...)) end

-- A handler of the hook's own error would run with hooks off.
function env.xpcall(f, handler, ...)
  return unless_fatal(nil, xpcall(f, function(problem) return fatal or handler(problem) end, ...))
end

coroutine.create = new_thread
function coroutine.resume(thread, ...) return unless_fatal(thread, resume(thread, ...)) end
function coroutine.close(thread) charge(0) return unless_fatal(nil, close(thread)) end
function coroutine.wrap(f)
  local thread = new_thread(f)
  return function(...) return results(unless_fatal(thread, resume(thread, ...))) end
end

function env.setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    error("__gc is not available, because no limit applies inside it", 2)
  end
  return setmetatable(t, metatable)
end

-- The hook cannot interrupt a C function, so one that may run long pays first.

local function metered(library, key, cost)
  local f = library[key]
  library[key] = function(...)
    charge(max(0, cost(...)) / BYTES_PER_INSTRUCTION)
    return f(...)
  end
end

local function count(value) return (tonumber(value) or 0) + 0.0 end

-- An upper bound on backtracking: a repeat takes no more than the longest run of its class.
local function match_cost(text, pattern, may_anchor)
  if type(text) ~= "string" or type(pattern) ~= "string" then return 0 end
  local n, at, repeats = #text + 1.0, 1, 0
  local by_runs = may_anchor and sub(pattern, 1, 1) == "^" and 1.0 or n
  local by_splits, per_try = by_runs, #pattern + (find(pattern, "%%[b1-9]") and n or 0)
  while at <= #pattern do
    local class = match(pattern, "^%%.", at) or sub(pattern, at, at)
    if class == "[" then
      local last = at + #match(pattern, "^%[%^?", at)
      repeat last = last + (sub(pattern, last, last) == "%" and 2 or 1)
      until last > #pattern or sub(pattern, last, last) == "]"
      class = sub(pattern, at, last)
    end
    at = at + #class
    local suffix = not find(class, "^[()]") and match(pattern, "^[*+?-]", at)
    if suffix then
      local longest = 1
      if suffix ~= "?" then
        charge(n / BYTES_PER_INSTRUCTION)
        for run in gmatch(text, class .. "+") do longest = max(longest, #run) end
      end
      at, repeats = at + 1, repeats + 1
      by_runs, by_splits = by_runs * (longest + 1), by_splits * (n + repeats) / repeats
    end
  end
  return min(by_runs, by_splits) * per_try
end

metered(string, "find", function(text, pattern, _, plain)
  if not plain then return match_cost(text, pattern, true) end
  return #tostring(text) * (1 + #tostring(pattern) / BYTES_PER_INSTRUCTION)
end)
metered(string, "match", function(text, pattern) return match_cost(text, pattern, true) end)
metered(string, "gsub", function(text, pattern) return match_cost(text, pattern, true) end)
metered(string, "gmatch", function(text, pattern) return match_cost(text, pattern, false) end)
metered(string, "rep", function(_, times) return count(times) end)
metered(table, "move", function(_, first, last) return (count(last) - count(first)) * 10 end)

-- These shift in Lua, since __len may claim any length.
local insert, remove = table.insert, table.remove
function table.insert(t, ...)
  if select("#", ...) ~= 2 then return insert(t, ...) end
  local length, at, value = #t, ...
  if at < 1 or at > length + 1 then error("bad argument #2 to 'insert' (position out of bounds)", 2) end
  for i = length, at, -1 do t[i + 1] = t[i] end
  t[at] = value
end
function table.remove(t, at)
  local length = #t
  if at == nil then return remove(t) end
  if at ~= length and (at < 1 or at > length + 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 2)
  end
  local value = t[at]
  for i = at, length - 1 do t[i] = t[i + 1] end
  t[max(at, length)] = nil
  return value
end

-- Determinism. Lua takes its hashes, its pivots and its first random seed from clocks and addresses.

randomseed(seed)
function math.randomseed(first, ...) randomseed(first or seed, ...) end

local serials, last_serial = setmetatable({}, { __mode = "k" }), 0
local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }

local function serial(object)
  if not serials[object] then
    last_serial = last_serial + 1
    serials[object] = last_serial
  end
  return serials[object]
end

function env.tostring(value)
  local metatable = debug.getmetatable(value)
  if not HAS_ADDRESS[type(value)] or (metatable and rawget(metatable, "__tostring")) then
    return tostring(value)
  end
  return format("%s: 0x%08x", type(value), serial(value))
end

function string.format(template, ...)
  for conversion in gmatch(template, "%%[-%d]*(.)") do
    if conversion == "p" then error("%p is not available, because addresses vary", 2) end
  end
  local values = pack(...)
  for i = 1, values.n do
    if HAS_ADDRESS[type(values[i])] then values[i] = env.tostring(values[i]) end
  end
  return format(template, unpack(values, 1, values.n))
end

local RANKS = { number = 1, string = 2, boolean = 3 }

local function precedes(a, b)
  local rank, other = RANKS[type(a)] or 4, RANKS[type(b)] or 4
  if rank ~= other then return rank < other end
  if rank == 3 then return b and not a end
  if rank == 4 then return serial(a) < serial(b) end
  return a < b
end

function env.next(t, previous)
  local best
  for key in next, t do
    if (previous == nil or precedes(previous, key)) and (best == nil or precedes(key, best)) then best = key end
  end
  if best == nil then return nil end
  return best, rawget(t, best)
end

local function merge_sort(t, less)
  less = less or function(a, b) return a < b end
  local length, width = #t, 1
  while width < length do
    for first = 1, length - width, 2 * width do
      charge(width)
      local left, i, j = move(t, first, first + width - 1, 1, {}), 1, first + width
      local last = min(first + 2 * width - 1, length)
      for to = first, last do
        if i > width then break end
        if j <= last and less(t[j], left[i]) then t[to], j = t[j], j + 1 else t[to], i = left[i], i + 1 end
      end
    end
    width = 2 * width
  end
end
local native_sort = table.sort
table.sort = merge_sort

function env.pairs(t)
  local metatable = debug.getmetatable(t)
  if metatable and rawget(metatable, "__pairs") then return pairs(t) end
  if type(t) ~= "table" then error("bad argument #1 to 'pairs' (table expected, got " .. type(t) .. ")", 2) end
  local keys, at = {}, 0
  for key in next, t do keys[#keys + 1] = key end
  merge_sort(keys, precedes)
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(t, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(t, keys[at]) end
  end, t, nil
end

local engine = add_engine(env, native_sort)

-- What Python calls

local exports = { engine = engine }

function exports.functions()
  local names = {}
  for key, value in next, env do
    if type(key) == "string" and type(value) == "function" then names[#names + 1] = key end
  end
  return names
end

function exports.set(values)
  for key, value in next, values do rawset(env, key, value) end
end
function exports.unset(key) rawset(env, key, nil) end
function exports.get(key) return rawget(env, key) end

function exports.expose(key)
  rawset(env, key, function(...)
    charge(HOST_CALL_COST)
    local arguments = pack(...)
    if key == "print" then
      for i = 1, arguments.n do arguments[i] = env.tostring(arguments[i]) end
    end
    limit_memory(false) -- the bridge does not survive a failed allocation
    local returned, outcome, value = pcall(host, line_of(running()), key, unpack(arguments, 1, arguments.n))
    if not returned then
      exception = exception or outcome
      abort(key .. " failed")
    end
    limit_memory(true)
    if outcome == "error" then error(place(running()) .. key .. ": " .. value, 0) end
    return value
  end)
end

-- Returns nothing, or what went wrong. A thread keeps its stack after any error, even of memory.
local function run(f, ...)
  budget, deadline = limits.instructions, clock() + limits.seconds
  local thread = new_thread(f)
  limit_memory(true)
  local ok, problem = resume(thread, ...)
  limit_memory(false)
  if exception then
    problem, exception, fatal = exception, nil, nil
    return problem
  end
  if fatal or (ok and status(thread) == "dead") then return fatal end
  if ok then problem = "attempt to yield from outside a coroutine" end
  if problem == OUT_OF_MEMORY then problem = MEMORY_PROBLEM end
  if type(problem) ~= "string" then problem = "an error whose value is a " .. type(problem) end
  if sub(problem, 1, #name + 1) == name .. ":" then return problem end
  local in_script = match(problem, "^script(:%d+: .*)")
  return in_script and name .. in_script or place(thread) .. (match(problem, "^sandbox:%d+: (.*)") or problem)
end

function exports.load(source, only_compile)
  local chunk, problem = load(source, "=script", "t", env)
  if chunk then return not only_compile and run(chunk) or nil end
  return name .. (match(problem, "^script(:%d+: .*)") or ": " .. problem)
end

function exports.call(key, ...)
  local f = rawget(env, key)
  if type(f) == "function" then return run(f, ...) end
end

function exports.run_engine(key, ...) return run(engine[key], ...) end

return exports
