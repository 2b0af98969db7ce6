-- The `Enum` global. An enum's items are made when a script first names it.

local Value = require("./Value")
local definitions = require("./EnumItems")

local newItem = Value.define("EnumItem", {
	methods = {
		IsA = function(self, enumName: string): boolean
			return tostring(self.EnumType) == enumName
		end,
	},
	operators = {
		__eq = rawequal,
		__tostring = function(self)
			return `Enum.{self.EnumType}.{self.Name}`
		end,
	},
})

local function newEnum(enumName: string, definition: string)
	local items, byName, byValue = {}, {}, {}
	local methods = {}

	function methods:GetEnumItems()
		return table.clone(items)
	end

	function methods:FromName(name: string)
		return byName[name]
	end

	function methods:FromValue(value: number)
		return byValue[value]
	end

	local enum = setmetatable({}, Value.metatable("Enum", { methods = methods }))
	local metatable = getmetatable(enum)
	function metatable.__tostring()
		return enumName
	end
	function metatable.__index(_, key)
		return methods[key] or error(`{key} is not a valid member of "Enum.{enumName}"`, 2)
	end

	local value = -1
	for name, given in string.gmatch(definition, "([%w_]+)=?(%S*)") do
		value = tonumber(given) or value + 1
		local item = byValue[value] or newItem({ Name = name, Value = value, EnumType = enum })
		if not byValue[value] then
			table.insert(items, item)
		end
		enum[name], byName[name], byValue[value] = item, item, item
	end
	return table.freeze(enum)
end

local enums = {}

local function find(name: string): any
	if not rawget(enums, name) and definitions[name] then
		enums[name] = newEnum(name, definitions[name])
	end
	return rawget(enums, name)
end

local function getEnums()
	local all = {}
	for name in definitions do
		table.insert(all, name)
	end
	table.sort(all)
	for index, name in all do
		all[index] = find(name)
	end
	return all
end

local function firstUse(_, name)
	if name == "GetEnums" then
		return getEnums
	end
	return find(name) or error(`{name} is not a valid member of "Enum"`, 2)
end

-- Through a table, since scripts name an enum on every frame and each call is slow.
local metatable = Value.metatable("Enums", {})
metatable.__index = setmetatable(enums, { __index = firstUse })

return table.freeze(setmetatable({}, metatable)) :: any
