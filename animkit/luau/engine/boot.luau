-- The first chunk in a VM: it loads the engine's modules, and returns what Python calls.

local answer, loadEngine, loadScript = ...

local builtins = { __index = _G }
local modules = { natives = { answer = answer, loadScript = loadScript } }

local function resolve(file: string, path: string): string
	local parts = string.split(file, "/")
	table.remove(parts)
	for _, part in string.split(path, "/") do
		if part == ".." then
			table.remove(parts)
		elseif part ~= "." and part ~= "@self" then
			table.insert(parts, part)
		end
	end
	return table.concat(parts, "/")
end

local function import(path: string): any
	if modules[path] == nil then
		local environment = setmetatable({}, builtins)
		local chunk, file = loadEngine(path, environment)
		function environment.require(relative: string)
			return import(resolve(file, relative))
		end
		modules[path] = chunk() or true
	end
	return modules[path]
end

modules.natives.import = import

local Crossing = import("Crossing")
local Host = import("Host")
local Scheduler = import("Scheduler")

local function drained(...)
	if Scheduler.hasDeferred then
		Scheduler.drain()
	end
	return ...
end

-- Python keeps one for each function, since strings are slow to pass in.
local function entrance(path: string, name: string)
	return function(outermost: boolean, hasNews: boolean, ...)
		if hasNews then
			Host.deliverNews()
		end
		local call = (modules[path] or import(path))[name]
		if outermost then
			return drained(call(...))
		end
		return call(...)
	end
end

return entrance, Crossing.describe, Crossing.revive, import("types").vectorMetatable
