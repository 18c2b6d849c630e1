/* Words too common in their language to tell of a topic. */
#ifndef GLC_COMMAND_TEXT_STOP_WORDS_H
#define GLC_COMMAND_TEXT_STOP_WORDS_H

typedef struct stop_list {
    const char *language, *code, *long_code; /* the three names that Snowball knows it by */
    const char *words;                       /* between blanks */
} stop_list;

/* Up to a NULL language. */
extern const stop_list stop_lists[];

#endif
