#include "command/read/held_notes.h"

#include "command/read/array.h"

static void hold(void *user, const char *message) {
    held_notes *held = user;
    const size_t size = strlen(message) + 1;
    io_error unheard;
    if (!array_reserve(&held->text, &held->capacity, held->length + size, 1, &unheard)) {
        held->note(held->user, message);
        return;
    }
    memcpy(held->text + held->length, message, size);
    held->length += size;
}

void held_notes_begin(held_notes *held, table_options *options) {
    *held = (held_notes){.note = options->note, .user = options->user};
    if (options->note) options->note = hold;
    options->user = held;
}

void held_notes_drop(held_notes *held) {
    held->length = 0;
}

void held_notes_end(held_notes *held, table_options *options) {
    for (size_t at = 0; at < held->length; at += strlen(held->text + at) + 1)
        held->note(held->user, held->text + at);
    options->note = held->note;
    options->user = held->user;
    free(held->text);
    held->text = NULL;
    held->length = held->capacity = 0;
}
