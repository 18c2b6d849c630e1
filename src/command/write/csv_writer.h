#include "command/write/array.h"
#include "command/write/cell_writer.h"
