// Where on stairs a foot fits. `toe` is the way from the foot's joint to the tip of its toes, along
// the floor, and is zero for a foot that is a point.
#pragma once

#include "solve/ground_probe.h"

// Goes from one spot toward another, and stops short of an edge.
aki_spot aki_keep_to_tread(const aki_probe *probe, aki_spot from, aki_spot to);

// The start of the next tread up, if most of the foot is over it; else `foot`.
aki_spot aki_choose_tread(const aki_probe *probe, aki_spot foot, aki_flat toe);

// Draws a foot back until its toes are out of the riser, but by no more than `most`, and not off
// its tread.
aki_spot aki_back_off(const aki_probe *probe, aki_spot foot, aki_flat toe, double most);

// The move, up and back, that takes a swinging foot round the nose of a stair. It changes gradually
// with the foot's place. `below` is how far the foot's tip is under the ground at `tip`.
aki_spot aki_round_nose(const aki_probe *probe, aki_spot under, aki_spot tip, double below);
