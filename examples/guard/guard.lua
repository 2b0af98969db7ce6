function on_update()
    local moving = input_x ~= 0 or input_y ~= 0
    play_animation(moving and "walk" or "idle")
end

function on_animation_event(marker)
    if marker == "footstep" then play_sound("step.wav") end
end
