/* The container of a PDB (MSF 7.00): numbered streams, each a list of blocks of the file. */
#pragma once

#include "base/arena.h"

struct pdb_container {
    struct str file;
    uint32_t block_size, n_streams;
    struct pdb_stream *streams;
    struct arena arena; /* holds the streams that were read */
};

/* `file` must outlive the container. Returns NULL, or why it cannot be read; close it either way.
 */
const char *pdb_container_open(struct pdb_container *container, struct str file);
/* Empty if there is no such stream; valid until the container closes. */
struct str pdb_container_stream(struct pdb_container *container, uint32_t number);
void pdb_container_close(struct pdb_container *container);
