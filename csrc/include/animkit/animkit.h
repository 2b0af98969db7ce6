// The whole public interface of libanimkit.
#pragma once

// In order: each needs only those before it.
// clang-format off
#include "animkit/base.h"
#include "animkit/easing.h"
#include "animkit/assets.h"
#include "animkit/sprites.h"
#include "animkit/solvers.h"
#include "animkit/spline.h"
#include "animkit/modifiers.h"
#include "animkit/legs.h"
#include "animkit/gait.h"
#include "animkit/mirror.h"
#include "animkit/retarget.h"
#include "animkit/compress.h"
#include "animkit/world.h"
#include "animkit/node.h"
#include "animkit/properties.h"
#include "animkit/track.h"
#include "animkit/graph.h"
#include "animkit/kit.h"
#include "animkit/ik.h"
#include "animkit/hook.h"
#include "animkit/explain.h"
#include "animkit/survey.h"
#include "animkit/crowd.h"
#include "animkit/events.h"
#include "animkit/bake.h"
// clang-format on
