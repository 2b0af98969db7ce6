-- Threads, the queue of deferred ones, and timers on the world's clock.

local Errors = require("./Errors")
local Host = require("./Host")

-- On whose behalf a thread runs. A stopped script's threads and handlers never run again.
export type Context = { side: string, script: any?, stopped: boolean? }

local SECOND = 705600000
local EPOCH = 1704067200 -- every game starts as 2024 does
local MAX_DEFER_DEPTH = 80

local Scheduler = {
	SECOND = SECOND,
	now = 0, -- in flicks
	context = { side = "server" } :: Context,
	home = { side = "server" } :: Context, -- the context outside any script
	-- A call costs the VM two interrupts, so each frame looks at these before it makes one.
	hasDeferred = false,
	timers = {}, -- latest first
	parked = setmetatable({}, { __mode = "k" }),
}

local contexts = setmetatable({}, { __mode = "k" })
local deferred, nextDeferred, deferDepth = {}, 1, 0
local timers = Scheduler.timers
local serial = 0

function Scheduler.time(): number
	return Scheduler.now / SECOND
end

function Scheduler.unixTime(): number
	return EPOCH + Scheduler.now / SECOND
end

-- A thread for a function, or the thread given, in that context or else the present one.
function Scheduler.thread(work: any, context: Context?): thread
	local thread = if type(work) == "function" then coroutine.create(work) else work
	if type(thread) ~= "thread" then
		Errors.raise(`expected a function or a thread, got {type(work)}`)
	end
	contexts[thread] = contexts[thread] or context or Scheduler.context
	return thread
end

function Scheduler.isLive(thread: thread): boolean
	return coroutine.status(thread) == "suspended" and not contexts[thread].stopped
end

-- Runs a thread from `Scheduler.thread` or `park` until it waits. An error goes to Python.
function Scheduler.resume(thread: thread, ...: any)
	local context, outer = contexts[thread], Scheduler.context
	if context.stopped or coroutine.status(thread) ~= "suspended" then
		return
	end
	Scheduler.context = context
	local ok, fault = coroutine.resume(thread, ...)
	Scheduler.context = outer
	if not ok then
		local traceback = Errors.traceback(thread)
		local message, file, line = Errors.explain(thread, fault)
		coroutine.close(thread)
		Host.call("fail", message, file, line, traceback)
	end
end

function Scheduler.spawn(work: any, ...: any): thread
	local thread = Scheduler.thread(work)
	Scheduler.resume(thread, ...)
	return thread
end

-- Queues a thread from `Scheduler.thread` or `park`.
function Scheduler.resumeLater(thread: thread, ...: any): thread
	if deferDepth == MAX_DEFER_DEPTH then
		Errors.raise(`events and task.defer have set each other off {MAX_DEFER_DEPTH} deep`)
	end
	local entry = { thread = thread, depth = deferDepth + 1, n = select("#", ...), ... }
	table.insert(deferred, entry)
	Scheduler.hasDeferred = true
	return thread
end

function Scheduler.defer(work: any, ...: any): thread
	return Scheduler.resumeLater(Scheduler.thread(work), ...)
end

local function forgetDeferred()
	deferred, nextDeferred, deferDepth, Scheduler.hasDeferred = {}, 1, 0, false
end

function Scheduler.drain()
	if not Scheduler.hasDeferred then
		return
	end
	while deferred[nextDeferred] do
		local entry = deferred[nextDeferred]
		nextDeferred += 1
		deferDepth = entry.depth
		Scheduler.resume(entry.thread, table.unpack(entry, 1, entry.n))
	end
	forgetDeferred()
end

local function unparked(thread: thread, ...)
	Scheduler.parked[thread] = nil
	return ...
end

-- Yields until someone resumes the thread. `cause` is what a report says that it waits for.
function Scheduler.park(cause: string, timed: boolean?): ...any
	local thread = coroutine.running()
	contexts[thread] = contexts[thread] or Scheduler.context
	serial += 1
	Scheduler.parked[thread] = { cause = cause, timed = timed, at = Scheduler.now, serial = serial }
	return unparked(thread, coroutine.yield())
end

-- Calls `callback` in the first frame to end that late. It must not yield.
function Scheduler.after(seconds: number?, callback: () -> ())
	local delay = tonumber(seconds or 0) or Errors.raise(`expected seconds, got {type(seconds)}`)
	local due = Scheduler.now + (if delay > 0 then math.round(delay * SECOND) else 0)
	local low, high = 1, #timers + 1
	while low < high do
		local middle = (low + high) // 2
		if timers[middle].due > due then
			low = middle + 1
		else
			high = middle
		end
	end
	serial += 1
	table.insert(timers, low, { due = due, callback = callback, serial = serial })
end

-- Timers that these set wait for the next frame.
function Scheduler.runTimers()
	local newest, timer = serial, timers[#timers]
	while timer and timer.due <= Scheduler.now and timer.serial <= newest do
		timers[#timers] = nil
		timer.callback()
		Scheduler.drain()
		timer = timers[#timers]
	end
end

-- Returns the seconds that passed.
function Scheduler.wait(seconds: number?): number
	local thread, start = coroutine.running(), Scheduler.now
	Scheduler.after(seconds, function()
		Scheduler.resume(thread, (Scheduler.now - start) / SECOND)
	end)
	return Scheduler.park("task.wait", true)
end

-- After Python has stopped everything in mid-step. What was deferred may be the runaway itself.
function Scheduler.recover()
	Scheduler.context, Host.delivering = Scheduler.home, false
	forgetDeferred()
	for thread in contexts do
		if coroutine.status(thread) == "dead" then
			coroutine.close(thread)
		end
	end
end

return Scheduler
