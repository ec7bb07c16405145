#include "import/symbols/pdb/container.h"

#include "base/bytes.h"
#include "base/memory.h"

#define MAGIC "Microsoft C/C++ MSF 7.00\r\n\032DS"
#define DAMAGED "it is damaged, or cut short"

enum { BLOCK_SIZE_AT = 32, N_BLOCKS_AT = 40, DIRECTORY_SIZE_AT = 44, DIRECTORY_MAP_AT = 52 };

struct pdb_stream {
    uint32_t size_bytes;
    struct str blocks; /* their 32-bit numbers */
    struct str content;
};

static struct pdb_stream take_stream(const struct pdb_container *c, struct bytes *from,
                                     uint64_t size_bytes)
{
    size_bytes = size_bytes == UINT32_MAX ? 0 : size_bytes;
    uint64_t n_blocks = (size_bytes + c->block_size - 1) / c->block_size;
    from->overrun |= size_bytes > c->file.len;
    return (struct pdb_stream){(uint32_t)size_bytes, bytes_take_array(from, n_blocks, 4)};
}

static struct str read_stream(struct pdb_container *c, struct pdb_stream stream)
{
    if (!stream.blocks.len || stream.size_bytes > c->file.len)
        return STR("");
    char *content = arena_new(&c->arena, stream.size_bytes, 1);
    struct bytes blocks = {stream.blocks};
    for (size_t done = 0; done < stream.size_bytes; done += c->block_size) {
        size_t wanted = MIN(c->block_size, stream.size_bytes - done);
        struct str block = str_skip(c->file, (size_t)bytes_u32(&blocks) * c->block_size);
        if (block.len < wanted)
            return STR("");
        memcpy(content + done, block.ptr, wanted);
    }
    return (struct str){content, stream.size_bytes};
}

static const char *why_not_a_pdb(struct str file)
{
    if (str_starts(file, "BSJB"))
        return "it is a portable PDB, which describes .NET code and has no addresses";
    if (str_starts(file, "MSCF"))
        return "it is compressed in a cabinet; unpack it with cabextract or expand.exe";
    if (str_starts(file, "Microsoft C/C++ program database 2.00"))
        return "it has the PDB format of Visual C++ 6, which is not read";
    if (str_starts(file, "Microsoft MSFZ"))
        return "it is a compressed PDB (PDZ); unpack it with pdbtool";
    return "it is not a PDB";
}

static struct str read_directory(struct pdb_container *c)
{
    uint64_t size_bytes = bytes_number_at(c->file, DIRECTORY_SIZE_AT, 4);
    struct bytes header = {str_skip(c->file, DIRECTORY_MAP_AT)};
    uint64_t map_bytes = (size_bytes + c->block_size - 1) / c->block_size * 4;
    struct bytes map = {read_stream(c, take_stream(c, &header, map_bytes))};
    return read_stream(c, take_stream(c, &map, size_bytes));
}

const char *pdb_container_open(struct pdb_container *c, struct str file)
{
    *c = (struct pdb_container){file, (uint32_t)bytes_number_at(file, BLOCK_SIZE_AT, 4)};
    if (!str_starts(file, MAGIC))
        return why_not_a_pdb(file);
    if (c->block_size < 512 || bytes_number_at(file, N_BLOCKS_AT, 4) * c->block_size > file.len)
        return DAMAGED;
    struct bytes directory = {read_directory(c)};
    struct bytes sizes = {bytes_take_array(&directory, bytes_u32(&directory), 4)};
    c->n_streams = (uint32_t)(sizes.rest.len / 4);
    c->streams = arena_new(&c->arena, c->n_streams, sizeof *c->streams);
    uint64_t total_bytes = 0;
    for (uint32_t i = 0; i < c->n_streams; i++) {
        c->streams[i] = take_stream(c, &directory, bytes_u32(&sizes));
        total_bytes += c->streams[i].size_bytes;
    }
    return directory.overrun || total_bytes > file.len ? DAMAGED : NULL;
}

struct str pdb_container_stream(struct pdb_container *c, uint32_t number)
{
    if (number >= c->n_streams)
        return STR("");
    struct pdb_stream *stream = &c->streams[number];
    if (!stream->content.ptr)
        stream->content = read_stream(c, *stream);
    return stream->content;
}

void pdb_container_close(struct pdb_container *c)
{
    arena_free(&c->arena);
}
