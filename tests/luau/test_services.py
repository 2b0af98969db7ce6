"""The player, input, remotes, tweens and the classes that do nothing."""

import json
import math
import re
import uuid
from pathlib import Path

import pytest

import animkit as ak
import animkit.luau


def said(game):
    return [line.text for line in game.output]


def add_script(game, tmp_path, name, source, parent):
    (tmp_path / name).write_text(source)
    game.load(tmp_path / name, parent)


def test_the_player_joins_after_server_scripts_start(game, tmp_path):
    client = "print('client', game.Players.LocalPlayer, script.Parent)"
    server = """
        print(game.Players.LocalPlayer, #game.Players:GetPlayers())
        game.Players.PlayerAdded:Connect(function(player) print(player.Backpack) end)
    """
    add_script(game, tmp_path, "a.client.luau", client, "StarterPlayer.StarterPlayerScripts")
    add_script(game, tmp_path, "b.server.luau", server, "ServerScriptService")
    game.run(0.1)
    add_script(game, tmp_path, "c.client.luau", "print(3)", "StarterPlayer.StarterPlayerScripts")
    game.run(0.1)
    assert said(game) == ["nil 0", "Backpack", "client Player1 PlayerScripts", "3"]


def test_a_spawn_renews_the_backpack_and_the_gui_that_resets(game):
    game.execute("""
        Instance.new("Folder", game.StarterPack).Name = "Sword"
        Instance.new("Folder", game.StarterPlayer.StarterCharacterScripts).Name = "Moves"
        Instance.new("ScreenGui", game.StarterGui).Name = "Resets"
        Instance.new("ScreenGui", game.StarterGui).ResetOnSpawn = false
        game.Players.LocalPlayer.CharacterAdded:Connect(function(model) print(model.Moves) end)
        game.Players.LocalPlayer.CharacterRemoving:Connect(function() print("removing") end)
    """)
    seen = []
    for _ in range(2):
        model = game.execute("return Instance.new('Model', workspace)")
        game._bridge.run("services/Players", "spawn", model)
        paths = "Backpack.Sword", "PlayerGui.Resets", "PlayerGui.ScreenGui"
        seen.append([game.find(f"Players.Player1.{path}") for path in paths])
    assert None not in seen[1]
    assert [a == b for a, b in zip(*seen, strict=True)] == [False, False, True]
    assert said(game) == ["Moves", "removing", "Moves"]


def test_keys_and_buttons(game):
    game.execute("""
        local input = game:GetService("UserInputService")
        local function show(event)
            print(event.UserInputState.Name, event.UserInputType.Name, input:IsKeyDown("E"))
        end
        input.InputBegan:Connect(show)
        input.InputEnded:Connect(show)
        game.Players.LocalPlayer:GetMouse().Button1Down:Connect(function() print("click") end)
    """)
    game.press("E")
    game.press("e")
    game.press("MouseButton1")
    game.release("E")
    game.release("Q")
    assert said(game) == [
        "Begin Keyboard true",
        "Begin MouseButton1 true",
        "click",
        "End Keyboard false",
    ]
    with pytest.raises(ak.AnimKitError, match='"Shift" is not a name'):
        game.press("Shift")


def test_actions_go_by_priority_then_newest_until_one_sinks(game):
    game.execute("""
        local actions, key = game:GetService("ContextActionService"), Enum.KeyCode.F
        local function pass(name) print(name) return Enum.ContextActionResult.Pass end
        actions:BindActionAtPriority("high", pass, false, 3000, key)
        actions:BindAction("old", pass, false, key)
        actions:BindAction("sink", function(name) print(name) end, false, key)
        actions:BindAction("gone", pass, false, key)
        actions:UnbindAction("gone")
        game.UserInputService.InputBegan:Connect(function(_, processed) print(processed) end)
    """)
    game.press("F")
    assert said(game) == ["high", "sink", "true"]
    assert game._bridge.run("services/Input", "bound") == ["F"] * 3


def test_remotes_copy_their_arguments_and_wait_for_a_listener(game):
    game.execute("""
        _G.remote = Instance.new("RemoteEvent")
        local sent = { n = 1 }
        _G.remote:FireServer(sent, print, Vector3.one)
        sent.n = 2
        _G.remote.OnClientEvent:Connect(print)
    """)
    game.run(0.1)
    game.execute("""
        _G.remote.OnServerEvent:Connect(function(player, got, ...)
            _G.remote:FireClient(player, player.Name, got.n, ...)
        end)
    """)
    game.run(0.1)
    assert said(game) == ["Player1 1 nil 1, 1, 1"]


def test_functions_run_on_their_own_side_and_may_wait_or_fail(game):
    game.execute("_G.f = Instance.new('RemoteFunction')")
    calls = "print(_G.f:InvokeServer(2)) print((pcall(_G.f.InvokeServer, _G.f)))"
    game.execute(calls, side="client")
    game.run(0.1)
    assert "OnServerInvoke" in game.parked[0].cause
    answer = (
        "function _G.f.OnServerInvoke(_, n) wait() return n * 2, game.RunService:IsServer() end"
    )
    game.execute(answer, side="server")
    game.run(0.5)
    assert said(game) == ["4 true", "false"]


def test_bindables(game):
    source = """
        local event, call = Instance.new("BindableEvent"), Instance.new("BindableFunction")
        event.Event:Connect(print)
        event:Fire(1, nil, 3)
        call.OnInvoke = math.max
        return call:Invoke(4, 9)
    """
    assert game.execute(source) == 9
    assert said(game) == ["1 nil 3"]


TWEEN = """
    _G.value = _G.value or Instance.new("NumberValue")
    local goal = ...
    _G.tween = game.TweenService:Create(_G.value, TweenInfo.new(select(2, ...)), { Value = goal })
    _G.tween.Completed:Connect(function(state) print(state.Name) end)
    _G.tween:Play()
"""


def test_a_tween_delays_reverses_repeats_and_ends_on_time(game):
    game.execute(TWEEN, 8, 0.5, "Quad", "In", 1, True, 0.25)
    values = []
    for _ in range(12):
        game.run(0.25)
        values.append(game.execute("return _G.value.Value"))
    assert values[:5] == pytest.approx([0, 2, 8, 2, 0], abs=0.01)
    assert values[5:] == pytest.approx([0, 2, 8, 2, 0, 0, 0])
    assert [(line.time, line.text) for line in game.output] == [(2.5, "Completed")]


def test_a_tween_pauses_and_gives_way_to_a_newer_one(game):
    game.execute(TWEEN, 8, 1, "Linear")
    for call in ("Pause", "Play"):
        game.run(0.25)
        game.execute(f"_G.tween:{call}()")
    game.run(0.25)
    game.execute(TWEEN, 0, 1, "Linear")
    game.run(0.5)
    assert game.execute("return _G.value.Value") == pytest.approx(2)
    assert said(game) == ["Cancelled"]


def test_every_easing_style_has_its_curve(game):
    curves = game.execute("""
        local curves = {}
        for _, style in Enum.EasingStyle:GetEnumItems() do
            curves[style.Name] = {}
            for i, direction in Enum.EasingDirection:GetEnumItems() do
                curves[style.Name][i] = game.TweenService:GetValue(0.5, style, direction)
            end
        end
        return curves
    """)
    halfway = {"Linear": 1 / 2, "Quad": 1 / 4, "Cubic": 1 / 8, "Quart": 1 / 16, "Quint": 1 / 32}
    halfway |= {"Sine": 1 - math.sqrt(0.5), "Circular": 1 - math.sqrt(0.75), "Exponential": 1 / 32}
    halfway |= {"Back": 2.70158 / 8 - 1.70158 / 4, "Bounce": 15 / 64, "Elastic": -1 / 64}
    assert curves == {name: pytest.approx([y, 1 - y, 0.5], abs=1e-3) for name, y in halfway.items()}


def test_tags_count_inside_the_game_and_debris_destroys_on_time(game):
    game.execute("""
        local tags = game:GetService("CollectionService")
        local function count() print(#tags:GetTagged("Foe")) end
        tags:GetInstanceAddedSignal("Foe"):Connect(count)
        tags:GetInstanceRemovedSignal("Foe"):Connect(count)
        local model = Instance.new("Model")
        tags:AddTag(Instance.new("Part", model), "Foe")
        count()
        model.Parent = workspace
        game.Debris:AddItem(model, 0.5)
    """)
    game.run(1)
    assert [(line.time, line.text) for line in game.output] == [(0, "0"), (0, "1"), (0.5, "0")]


def test_json_and_guids_but_no_requests(game):
    data = {"name": 'é"', "list": [1, 2.5, True], "none": []}
    source = "local http = game.HttpService return http:JSONEncode(http:JSONDecode(...))"
    assert json.loads(game.execute(source, json.dumps(data))) == data
    assert game.execute("return game.HttpService:JSONEncode({ 1, Vector3.one })") == "[1,null]"
    assert uuid.UUID(game.execute("return game.HttpService:GenerateGUID()")).version == 4
    for call, message in [
        ("JSONDecode('{')", "parse JSON"),
        ("JSONEncode(t)", "cyclic"),
        ("GetAsync('')", "not enabled"),
    ]:
        with pytest.raises(ak.AnimKitError, match=message):
            game.execute(f"local t = {{}} t.t = t game.HttpService:{call}")


def test_a_combat_scripts_dressing_runs(game):
    game.execute("""
        local part = Instance.new("Part", workspace)
        local push = Instance.new("BodyVelocity", part)
        push.velocity = Vector3.yAxis
        Instance.new("ParticleEmitter", part):Emit(5)
        Instance.new("Weld", part).Part0 = part
        local sound = Instance.new("Sound", part)
        sound:play()
        sound.Ended:Wait()
        local camera = workspace.CurrentCamera
        camera.FieldOfView = 90
        print(push.Velocity, sound.IsPlaying, workspace:Raycast(Vector3.zero, Vector3.one))
        print(camera:WorldToViewportPoint(Vector3.new(0, 1, -2)))
        local settings = UserSettings()
        print(settings:IsUserFeatureEnabled("Any"), settings.GameSettings.RotationType.Name)
    """)
    game.run(0.1)
    assert said(game) == ["0, 1, 0 false nil", "960, 270, 2 true", "false MovementRelative"]
    for mistake, message in [("Colour = 1", "not a valid member"), ("Range = {}", "expected")]:
        with pytest.raises(ak.AnimKitError, match=message):
            game.execute(f"Instance.new('PointLight').{mistake}")


def test_every_inert_property_takes_its_own_default(game):
    folder = Path(animkit.luau.__file__).parent / "engine" / "inert"
    files = [file for file in folder.glob("*.luau") if file.name[0].isupper()]
    entry = re.compile(r"^\t(\w+) =(.*?),$(?!\n\t\t)", re.MULTILINE | re.DOTALL)
    classes = dict(pair for file in files for pair in entry.findall(file.read_text()))
    assert len(classes) > 150
    source = """
        local instance, names = ...
        for _, name in names do
            assert(instance[name] ~= nil, name)
            if name ~= "NumPlayers" then instance[name] = instance[name] end
        end
    """
    for name, members in classes.items():
        instance = game._bridge.run("Instance", "create", name)
        game.execute(source, instance, re.findall(r"(\w+)=", members))
