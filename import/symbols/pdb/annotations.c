#include "import/symbols/pdb/annotations.h"

enum operation {
    END,
    SET_OFFSET,
    SET_CHUNK,
    ADD_OFFSET,
    SET_LENGTH,
    SET_FILE,
    ADD_LINE,
    ADD_OFFSET_AND_LINE = 11,
    SET_LENGTH_AND_ADD_OFFSET,
};

/* One, two or four bytes, the high one first. */
static uint32_t take_number(struct bytes *from)
{
    uint32_t first = (uint32_t)bytes_number_at(bytes_take(from, 1), 0, 1);
    if (first < 0x80)
        return first;
    uint32_t value = first & 0x3f;
    for (int more = first < 0xc0 ? 1 : 3; more; more--)
        value = value << 8 | (uint32_t)bytes_number_at(bytes_take(from, 1), 0, 1);
    return value;
}

/* The sign is the lowest bit. */
static uint32_t add_signed(uint32_t line, uint32_t change)
{
    return change & 1 ? line - (change >> 1) : line + (change >> 1);
}

bool pdb_annotations_find(struct str annotations, uint32_t code_offset, struct pdb_line *at)
{
    struct bytes from = {annotations};
    struct pdb_line current = *at;
    uint64_t offset = 0;
    bool is_covered = false;
    for (uint32_t operation; offset <= code_offset && (operation = take_number(&from)) != END;) {
        uint32_t operand = take_number(&from);
        uint64_t length = UINT32_MAX; /* a range without one lasts until the next */
        switch (operation) {
        case SET_OFFSET:
            offset = operand;
            continue;
        case SET_CHUNK:
            /* Offsets from here on count from a part that lies elsewhere. */
            if (operand)
                return is_covered;
            continue;
        case SET_LENGTH:
            offset += operand;
            is_covered &= code_offset < offset;
            continue;
        case SET_FILE:
            current.file = operand;
            continue;
        case ADD_LINE:
            current.line = add_signed(current.line, operand);
            continue;
        case ADD_OFFSET:
            offset += operand;
            break;
        case ADD_OFFSET_AND_LINE:
            offset += operand & 0xf;
            current.line = add_signed(current.line, operand >> 4);
            break;
        case SET_LENGTH_AND_ADD_OFFSET:
            length = operand;
            offset += take_number(&from);
            break;
        default:
            continue;
        }
        if (offset <= code_offset) {
            is_covered = code_offset < offset + length;
            *at = current;
        }
    }
    return is_covered;
}
