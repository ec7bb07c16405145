/* The blocks of a document's sections, as HTML. */
#pragma once

#include "base/buffer.h"
#include "report/document.h"

void html_add_block(struct buffer *out, const struct block *block);
/* A flame graph as a picture alone, for where another view takes its place when scripts run. */
void html_add_still_flame(struct buffer *out, const struct block *block);
