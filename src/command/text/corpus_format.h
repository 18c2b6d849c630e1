#include "command/text/corpus.h"
