#include "command/job/summary.h"
