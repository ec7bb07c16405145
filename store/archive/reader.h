/* Reads a .tlz archive. Damage costs only the runs that it touches, and is never misread. */
#pragma once

#include "store/archive/record.h"

bool archive_recognize(struct str head);

struct archive {
    char *path;
    struct str bytes;           /* mapped: only what is read is loaded */
    VEC(struct record) records; /* the runs whose headers are sound, by rising id */
    struct error damage;        /* the first between or after them; runs may be missing */
};

/* `file` is read, and `name` is what messages call it. Close it even if this fails. */
bool archive_open(struct archive *archive, const char *file, const char *name, struct error *err);
void archive_close(struct archive *archive);

/* False, with the place in `err`, if any of the run's parts up to `last_part` is damaged. */
bool archive_check_run(const struct archive *archive, const struct record *record,
                       enum part last_part, struct error *err);
/* Checks those parts, then inserts them as the run `id`, within the caller's transaction. A run of
 * an older format is unpacked into its own schema, and migrated. */
bool archive_unpack_run(const struct archive *archive, const struct record *record,
                        enum part last_part, sqlite3 *db, int64_t id, struct error *err);
