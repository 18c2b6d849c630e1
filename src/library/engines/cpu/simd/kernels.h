#include "library/engines/shared/kernels.h"
