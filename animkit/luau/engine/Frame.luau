-- The order of a frame, around the world's step.

local Scheduler = require("./Scheduler")
local Signal = require("./Signal")

local Frame = {
	-- RunService's, by event.
	signals = {},
	-- Functions that begin a frame once `choresAreDue` is set. Most frames need no beginning.
	chores = {},
	choresAreDue = true,
	-- Functions of the frame's seconds: before anything else, and before the Stepped event.
	beforeRender = {},
	afterStep = {},
	-- Functions called last before the world's step.
	beforeStep = {},
}

local signals = Frame.signals

local function phase(signal, dt: number)
	Signal.fireOn(signal, nil, dt)
	Scheduler.drain()
end

function Frame.begin(flicks: number)
	local dt = flicks / Scheduler.SECOND
	if Frame.choresAreDue then
		Frame.choresAreDue = false
		for _, chore in Frame.chores do
			chore()
		end
	end
	for _, hook in Frame.beforeRender do
		hook(dt)
	end
	if signals.PreRender then
		phase(signals.PreRender, dt)
	end
	if signals.RenderStepped then
		phase(signals.RenderStepped, dt)
	end
	if signals.PreAnimation then
		phase(signals.PreAnimation, dt)
	end
	for _, hook in Frame.beforeStep do
		hook()
	end
end

-- Returns whether the next frame needs `begin`.
function Frame.finish(now: number): boolean
	if now == Scheduler.now then
		return true
	end
	local dt = (now - Scheduler.now) / Scheduler.SECOND
	Scheduler.now = now
	for _, hook in Frame.afterStep do
		hook(dt)
	end
	if Scheduler.hasDeferred then
		Scheduler.drain()
	end
	if signals.PreSimulation then
		phase(signals.PreSimulation, dt)
	end
	if signals.Stepped then
		Signal.fireOn(signals.Stepped, nil, Scheduler.time(), dt)
		Scheduler.drain()
	end
	if signals.PostSimulation then
		phase(signals.PostSimulation, dt)
	end
	local timer = Scheduler.timers[#Scheduler.timers]
	if timer and timer.due <= now then
		Scheduler.runTimers()
	end
	if signals.Heartbeat then
		phase(signals.Heartbeat, dt)
	end
	local early = signals.PreRender or signals.RenderStepped or signals.PreAnimation
	return early ~= nil or Frame.choresAreDue or #Frame.beforeRender + #Frame.beforeStep > 0
end

return Frame
