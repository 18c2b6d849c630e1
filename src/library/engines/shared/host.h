#include "library/engines/shared/sweeps.h"
