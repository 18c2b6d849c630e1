/* Every method's table, for the files that fill a glc_engine_ops. */
#ifndef GLC_ENGINES_METHODS_H
#define GLC_ENGINES_METHODS_H

#include "library/engines/affinity.h"
#include "library/engines/boids.h"
#include "library/engines/cover.h"
#include "library/engines/fuzzy.h"
#include "library/engines/half_matrix.h"
#include "library/engines/join.h"
#include "library/engines/mixer.h"
#include "library/engines/near.h"
#include "library/engines/partners.h"
#include "library/engines/runner_up.h"
#include "library/engines/swaps.h"

#endif
