// The whole public interface of libanimkit.
#pragma once

#include "animkit/base.h"
