/* Compresses into a stream as gzip. The same bytes give the same output. */
#pragma once

#include <stdio.h>

#include "base/str.h"

struct gzip_writer;

struct gzip_writer *gzip_writer_open(FILE *out);
/* Write errors are left in the stream. */
void gzip_writer_add(struct gzip_writer *writer, struct str bytes);
/* Ends the compressed data, and leaves the stream open. */
void gzip_writer_close(struct gzip_writer *writer);
