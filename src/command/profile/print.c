#include "command/profile/print.h"

#include "command/base/console.h"
#include "command/base/unicode.h"
#include "command/profile/wording.h"

#include <ctype.h>

enum {
    ALL_CLUSTERS = 20,     /* up to so many are all shown */
    LARGEST_CLUSTERS = 10, /* and of more, so many */
    FEW_CLUSTERS = 6,      /* which get a fourth trait each */
    LEAST_ROOM = 24,
    HANGING = 2,
    NAME_BYTES = 240
};

/* The last column of the table, where a long line goes on below. */
typedef struct cell {
    FILE *to;
    int left, room, used;
} cell;

static void break_line(cell *c, int indent) {
    fprintf(c->to, "\n%*s", c->left + indent, "");
    c->used = indent;
}

/* Goes on below if `word` does not fit here, and breaks one that fits nowhere. */
static void put_word(cell *c, span word) {
    const int width = unicode_width(word);
    if (c->used > 0 && c->used + 1 + width > c->room)
        break_line(c, HANGING);
    else if (c->used > 0)
        c->used += fprintf(c->to, " ");
    while (word.length > 0) {
        const span character = unicode_take(&word, NULL);
        if (c->used + unicode_width(character) > c->room) break_line(c, HANGING);
        if (iscntrl((unsigned char)character.text[0]))
            fputc('?', c->to);
        else
            fwrite(character.text, 1, character.length, c->to);
        c->used += unicode_width(character);
    }
}

static void put_words(cell *c, const char *text) {
    span rest = span_trim(span_of(text));
    while (rest.length > 0 && rest.text - text < NAME_BYTES) {
        span word = span_take_word(&rest);
        span beyond = word;
        while (beyond.length > 0 && beyond.text - text < NAME_BYTES) unicode_take(&beyond, NULL);
        word.length -= beyond.length;
        put_word(c, word);
        if (beyond.length > 0) rest = beyond;
    }
    if (rest.length > 0) put_word(c, span_of("..."));
}

static void put_trait(cell *c, const profile *p, const cluster_profile *of, const trait *t) {
    const dataset *input = p->input;
    const char *name = table_column_name(input->source, input->numbers[t->feature] - 1);
    if (!name || !*name) put_words(c, "column");
    put_words(c, t->column);
    if (t->category || !name || !*name) put_words(c, "is");
    if (t->category) put_words(c, t->category);
    const trait_phrase figures = trait_figures(of, t);
    if (unicode_width(span_of(figures.text)) + HANGING <= c->room)
        put_word(c, span_of(figures.text));
    else
        put_words(c, figures.text);
}

typedef struct layout {
    FILE *to;
    const profile *profile;
    int width, rows_width;
    size_t traits; /* for each cluster; 0 leaves the column out */
} layout;

/* Returns the cell that follows. */
static cell put_sizes(const layout *l, const char *cluster, const char *rows, const char *share,
                      const char *weight) {
    int left = fprintf(l->to, "%7s  %*s  %6s", cluster, l->rows_width, rows, share);
    if (l->profile->is_weighted) left += fprintf(l->to, "  %6s", weight);
    return (cell){l->to, left, l->width - left, 0};
}

/* In a narrow terminal it starts on a line of its own. */
static void open_cell(cell *c) {
    if (c->room - HANGING >= LEAST_ROOM) {
        const int gap = fprintf(c->to, "  ");
        *c = (cell){c->to, c->left + gap, c->room - gap, 0};
        return;
    }
    *c = (cell){c->to, HANGING, c->left + c->room - HANGING, 0};
    break_line(c, 0);
}

static void print_cluster(const layout *l, size_t cluster) {
    const cluster_profile c = profile_of_cluster(l->profile, cluster);
    char number[24];
    snprintf(number, sizeof number, "%zu", cluster);
    cell text = put_sizes(l, number, grouped(c.rows).text, share_text(c.share).text,
                          share_text(c.weight_share).text);
    if (l->traits > 0 && c.rows > 0) {
        open_cell(&text);
        if (c.trait_count == 0) put_words(&text, "no column differs much from the other rows");
        for (size_t i = 0; i < c.trait_count && i < l->traits; i++) {
            if (i > 0) break_line(&text, 0);
            put_trait(&text, l->profile, &c, &c.traits[i]);
        }
    }
    fputc('\n', l->to);
}

/* The rows that are in none of the clusters above. */
static void print_remainder(const layout *l, const char *name, uint64_t rows, double weight) {
    const profile *p = l->profile;
    put_sizes(l, name, grouped(rows).text, share_text((double)rows / (double)p->rows).text,
              share_text(weight / p->weights[p->k]).text);
    fputc('\n', l->to);
}

static void print_note(const layout *l, const char *text) {
    put_words(&(cell){l->to, 0, l->width, 0}, text);
    fputc('\n', l->to);
}

/* Noise, and all clusters but the `shown` largest. */
static void print_others(const layout *l, size_t shown) {
    const profile *p = l->profile;
    uint64_t rows = 0;
    double weight = 0;
    double noise_weight = p->weights[p->k];
    for (size_t i = 0; i < p->k; i++) {
        const size_t cluster = p->by_size[i];
        noise_weight -= p->weights[cluster];
        if (i < shown) continue;
        rows += p->sizes[cluster];
        weight += p->weights[cluster];
    }
    if (shown < p->k) print_remainder(l, "others", rows, weight);
    if (p->noise > 0) print_remainder(l, "noise", p->noise, noise_weight);
    if (shown == p->k) return;
    const uint64_t least = p->sizes[p->by_size[p->k - 1]];
    const uint64_t most = p->sizes[p->by_size[shown]];
    char note[256];
    snprintf(note, sizeof note, "The other %s have %s%s%s each; --json lists their sizes.",
             counted(p->k - shown, "cluster").text, least < most ? grouped(least).text : "",
             least < most ? " to " : "", counted(most, "row").text);
    print_note(l, note);
}

static bool has_numbers(const profile *p) {
    for (size_t j = 0; j < p->d; j++)
        if (!table_feature_value(p->input->source, j)) return true;
    return false;
}

void profile_print(FILE *to, const profile *p, int width) {
    if (p->k == 0) return;
    const int rows_width = (int)strlen(grouped(p->rows).text);
    const bool has_others = p->k > 1 || p->noise > 0;
    const size_t traits = p->k <= FEW_CLUSTERS ? 4 : 3;
    const layout l = {to, p, width, rows_width < 4 ? 4 : rows_width,
                      p->d > 0 && has_others ? traits : 0};
    fputc('\n', to);
    cell heading = put_sizes(&l, "Cluster", "Rows", "Share", "Weight");
    if (l.traits > 0) {
        open_cell(&heading);
        put_words(&heading, "What sets it apart");
        if (has_numbers(p)) put_words(&heading, p->is_weighted ? "(weighted means)" : "(means)");
    }
    fputc('\n', to);

    const size_t shown = p->k <= ALL_CLUSTERS ? p->k : LARGEST_CLUSTERS;
    for (size_t i = 0; i < shown; i++) print_cluster(&l, shown == p->k ? i : p->by_size[i]);
    print_others(&l, shown);
    if (l.traits > 0 && p->input->filled > 0)
        print_note(&l, "These figures leave out the values that were filled in.");
    if (l.traits > 0 && p->sample && p->sample->n < p->rows)
        print_note(&l, "What sets the clusters apart is judged from a sample of the rows.");
}
