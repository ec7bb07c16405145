/* Finds the header of a known table among lines of any kind. */
#pragma once

#include "base/arena.h"
#include "import/readers/delimited/cells.h"
#include "import/readers/delimited/quantity.h"

#define COLUMN_ABSENT SIZE_MAX

struct header_column {
    size_t cell; /* its place in a row, or COLUMN_ABSENT */
    struct str heading, unit;
    enum measure measure;
    struct scale scale;
};

/* A zeroed one, with its `format` set, is ready for use. */
struct header {
    const struct delimited_format *format;
    const struct delimited_layout *layout;
    struct cell_style style;
    VEC(struct header_column) columns; /* the layout's, then the file's others */
    size_t n_cells;
    struct arena names;

    /* For the search. */
    struct cell_style trial;
    struct cells cells;
    struct buffer previous_line, key;
    VEC(struct header_clue) clues;
    struct arena clue_keys;
};

/* Takes the file's lines that are not rows, in order. True if `line` is a header, or the ruler
 * under one: `header` then describes the table. Otherwise it still describes the last one. */
bool header_search(struct header *header, struct str line);
/* The best that `line`, cut at `separator`, gives with any layout; without its line. */
struct delimited_near_miss header_near_miss(struct header *header, struct str line, char separator);
void header_free(struct header *header);
/* Gives a column its unit. One that does not fit a declared measure leaves the scale unknown. */
void header_set_unit(struct header *header, size_t column, struct str unit);
