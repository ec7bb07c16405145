/* Writes a run in another tool's format. A format is a file here that defines
 * `const struct exporter NAME_exporter`, and a line in exporters.def. */
#pragma once

#include <stdio.h>

#include "analyze/query.h"

struct exporter {
    const char *name;
    const char *extensions; /* that choose it, parted by blanks: ".pb.gz .pprof" */
    enum keep needs;        /* of a raw trace */
    /* The query's run and metric, through its filter. Write errors show when `out` is committed. */
    bool (*write)(struct query *q, FILE *out, struct error *err);
};

#define EXPORTER(name) extern const struct exporter name##_exporter;
#include "report/export/exporters.def"
#undef EXPORTER

/* By name or, for a NULL name, by the extension of `path`. The error lists the formats. */
const struct exporter *exporter_find(const char *name, const char *path, struct error *err);
