#include "cli/exporting.h"

#include "cli/print.h"

const struct exporter *exporting_format(const struct invocation *call, struct error *err)
{
    const char *path = call_text(call, "output", "-");
    return exporter_find(call_text(call, "format", strcmp(path, "-") == 0 ? "folded" : NULL), path,
                         err);
}

bool exporting_write(const struct invocation *call, const struct exporter *format,
                     struct query *query, struct error *err)
{
    struct output *out = print_open(call, err);
    bool ok = out && format->write(query, output_stream(out), err) && output_commit(out, err);
    output_close(out);
    return ok;
}
