/* Tables of numbers, read in batches in constant memory, whatever the file's format. */
#ifndef GLC_COMMAND_READ_TABLE_H
#define GLC_COMMAND_READ_TABLE_H

#include "command/base/error.h"
#include "command/base/span.h"
#include "command/read/options.h"

typedef struct table table;

/* "-" is standard input. A table without rows or without features is an error. The options' texts
 * must outlive the table. */
bool table_open(const char *path, const table_options *options, table **out, io_error *error);
bool table_read(table *t, table_batch *batch, io_error *error);
void table_close(table *t);

size_t table_feature_count(const table *t);

/* The features' names in the header; without a header, their column numbers in the file. */
const char *const *table_feature_names(const table *t);
const uint32_t *table_feature_numbers(const table *t); /* their columns in the file, from 1 */
bool table_has_header(const table *t);

/* The value of which feature `j` is the indicator, or NULL for a number. An indicator is 0 or 1 and
 * is named "column=value". Those of one column stand together, and share its number. A row without
 * an answer has 0 in all of them, or NaN under --missing drop, mean or median. */
const char *table_feature_value(const table *t, size_t j);

/* The categories and their values as lines of text, for `fitted_coding`; NULL without any. */
const char *table_coding(const table *t);

/* Whether `word` is a column's name or number. */
bool table_has_column(const table *t, const char *word);

/* The marks that were given, or that the first rows showed. */
number_marks table_marks(const table *t);

/* The picture whose pixels the rows are, until the next rewind; or NULL. */
const struct image *table_image(const table *t);

/* Fails if the file has been written to since it was opened. Each read checks this too. */
bool table_check_unchanged(const table *t, io_error *error);

/* The classes met so far. 1 and 1.0 are one class, named as it was first written. */
size_t table_class_count(const table *t);
const char *table_class_name(const table *t, size_t id);

/* For writing the rows again: all the file's columns, used or not. A name may be NULL. */
size_t table_column_count(const table *t);
const char *table_column_name(const table *t, size_t index);
/* Whether --ignore names it, or --columns does not. Only --annotate may show its cells. */
bool table_column_is_ignored(const table *t, size_t index);
/* Text or nominal, whether left out or a category; never ignored, the truth or the weights. */
bool table_column_is_text(const table *t, size_t index);
bool table_cell_is_missing(const table *t, span cell);
const char *table_header_mark(const table *t); /* "", or the # before the first name */
char table_separator(const table *t); /* a space for aligned columns; a comma if there is none */

/* The table_column_count() cells of one row of the latest batch, as UTF-8 without their quotes.
 * Binary formats give their numbers in the fewest digits that read back the same. `*cells` is
 * valid until the next call or read. */
bool table_cells(table *t, size_t row, const span **cells, io_error *error);

/* The line on which a row of the latest batch starts; 0 in a format without lines. */
uint64_t table_line(const table *t, size_t row);

bool table_is_json(const table *t);

/* A row of the latest batch as the file has it, if that is an object of JSON; otherwise empty. */
span table_object(const table *t, size_t row);

/* Starts again at the first row, without repeating the notes. Names, numbers and a mapped matrix
 * stay valid. */
bool table_rewind(table *t, io_error *error);

/* True when all the features lie mapped in memory as float32, so that they need no reading and no
 * copy. Their values are unchecked. `*whole` lives until the table is closed. */
bool table_mapped(table *t, glc_matrix *whole);

/* Before the first read: leaves only run `index` of `count` nearly equal runs of the `*total` rows,
 * until table_rewind(). Messages keep the file's row numbers. Needs a plain .npy or .fvecs file. */
bool table_share(table *t, uint32_t index, uint32_t count, uint64_t *total, io_error *error);

/* The share of the input read so far, from 0 to 1; negative when its size is unknown. */
double table_progress(const table *t);

#endif
