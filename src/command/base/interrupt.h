/* SIGINT and SIGTERM as a request to finish early. A second one ends the process as usual. */
#ifndef GLC_COMMAND_BASE_INTERRUPT_H
#define GLC_COMMAND_BASE_INTERRUPT_H

#include <stdbool.h>

/* Call it after planning the outputs, whose own handlers then serve the second signal. */
void interrupt_catch(void);

/* Safe on any thread. */
bool interrupt_is_pending(void);

/* Dies of the signal that was caught, if any, so that the shell sees what happened. */
void interrupt_pass_on(void);

#endif
