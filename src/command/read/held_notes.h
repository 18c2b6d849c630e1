/* Notes that wait until it is known whether the guesses behind them stand. */
#ifndef GLC_COMMAND_READ_HELD_NOTES_H
#define GLC_COMMAND_READ_HELD_NOTES_H

#include "command/read/options.h"

typedef struct held_notes {
    void (*note)(void *user, const char *message);
    void *user;
    char *text; /* the messages, each with its NUL */
    size_t length, capacity;
} held_notes;

/* Takes the place of the options' listener, until held_notes_end() tells it what is left. */
void held_notes_begin(held_notes *held, table_options *options);
void held_notes_drop(held_notes *held);
void held_notes_end(held_notes *held, table_options *options);

#endif
