/* The strongest few of some columns or values, in order, and the earliest on ties. */
#ifndef GLC_COMMAND_REPORT_SHORTLIST_H
#define GLC_COMMAND_REPORT_SHORTLIST_H

#include <string.h>

enum { SHORTLIST_MOST = 60 };

typedef struct scored {
    size_t index;
    double strength;
} scored;

/* Zero it but for `room`, which is at most SHORTLIST_MOST. */
typedef struct shortlist {
    scored at[SHORTLIST_MOST];
    size_t count, room;
    size_t total; /* of all that were added */
} shortlist;

static inline void shortlist_add(shortlist *list, scored one) {
    list->total++;
    size_t place = list->count;
    while (place > 0 && list->at[place - 1].strength < one.strength) place--;
    if (place == list->room) return;
    if (list->count < list->room) list->count++;
    memmove(list->at + place + 1, list->at + place, (list->count - 1 - place) * sizeof one);
    list->at[place] = one;
}

#endif
