/* Asking a stream for its clusters, so that they keep their numbers from one answer to the next. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_ANSWER_H
#define GLC_COMMAND_COMMANDS_STREAM_ANSWER_H

#include "command/commands/stream/run.h"

/* Brings `r->clusters` up to date. A failure leaves the earlier ones. */
glc_status answer_update(stream_run *r);

/* The same, but an interrupt makes the answer rough where it would have cancelled it. */
glc_status answer_insist(stream_run *r);

/* The summaries themselves, rough after an interrupt. `*out` is yours. */
glc_status answer_summaries(stream_run *r, glc_result **out);

#endif
