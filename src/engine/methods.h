/* Every method's table, for the files that fill a glc_engine_ops. */
#ifndef GLC_ENGINE_METHODS_H
#define GLC_ENGINE_METHODS_H

#include "engine/affinity.h"
#include "engine/boids.h"
#include "engine/cover.h"
#include "engine/fuzzy.h"
#include "engine/half_matrix.h"
#include "engine/join.h"
#include "engine/mixer.h"
#include "engine/near.h"
#include "engine/partners.h"
#include "engine/runner_up.h"
#include "engine/swaps.h"

#endif
