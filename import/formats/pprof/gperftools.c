/* gperftools' binary CPU profile, which pprof calls legacy: `CPUPROFILE=out.prof ./app`, linked
 * with -lprofiler. It is machine words, then the text of /proc/self/maps. There are no times and
 * no names: frames keep their module and offset. */
#include "base/bytes.h"
#include "import/formats/pprof/address_space.h"
#include "import/importer.h"

enum { HEADER_PERIOD_US = 3, HEADER_WORDS = 5 };

struct reader {
    struct builder *b;
    size_t word_bytes;
    struct address_space space;
};

struct record {
    uint64_t count;
    struct str addresses; /* leaf first */
};

static uint64_t word_at(struct str bytes, size_t word_bytes, size_t index)
{
    return bytes_number_at(bytes, index * word_bytes, word_bytes);
}

/* 4 or 8; 0 if the header is not 0, 3, 0, the period, 0. */
static size_t word_bytes_of(struct str head)
{
    for (size_t size = 4; size <= 8; size += 4) {
        uint64_t period_us = word_at(head, size, HEADER_PERIOD_US);
        if (head.len >= HEADER_WORDS * size && !word_at(head, size, 0) &&
            word_at(head, size, 1) == 3 && !word_at(head, size, 2) && period_us &&
            period_us <= UINT32_MAX && !word_at(head, size, 4))
            return size;
    }
    return 0;
}

/* False at a cut. The last record has a count of 0. */
static bool next_record(const struct reader *r, struct str *rest, struct record *record)
{
    struct bytes from = {*rest};
    struct str head = bytes_take_array(&from, 2, r->word_bytes);
    record->count = word_at(head, r->word_bytes, 0);
    record->addresses = bytes_take_array(&from, word_at(head, r->word_bytes, 1), r->word_bytes);
    *rest = from.rest;
    return !from.overrun;
}

static void read_records(struct reader *r, struct str records, int64_t period_ns)
{
    struct metric_id samples =
        builder_metric(r->b, &(struct metric){.name = STR("samples"), .unit = UNIT_SAMPLES});
    struct metric_id cpu = builder_metric(
        r->b, &(struct metric){
                  .name = STR("cpu"), .unit = UNIT_NS, .period = period_ns, .preferred = true});
    for (struct record record; next_record(r, &records, &record) && record.count;) {
        struct sample sample = {.metric = cpu, .count = (int64_t)record.count};
        if (__builtin_mul_overflow(record.count, period_ns, &sample.value)) {
            builder_note(r->b, NOTE_MALFORMED, (struct position){0},
                         "stacks with an impossible count were left out");
            continue;
        }
        for (size_t i = record.addresses.len / r->word_bytes; i--;)
            sample.stack = builder_stack(
                r->b, sample.stack,
                address_space_frame(&r->space, r->b, word_at(record.addresses, r->word_bytes, i)));
        builder_sample(r->b, &sample);
        sample.metric = samples;
        sample.value = sample.count;
        builder_sample(r->b, &sample);
    }
}

static bool read_gperftools(struct input *in, struct builder *b,
                            const struct import_options *options, struct error *err)
{
    (void)options;
    struct str bytes = input_rest(in);
    struct reader r = {.b = b, .word_bytes = word_bytes_of(bytes)};
    if (!r.word_bytes)
        return error_in(err, input_path(in), "not a gperftools CPU profile");
    struct str records = str_skip(bytes, HEADER_WORDS * r.word_bytes), rest = records;
    struct record record;
    bool whole;
    while ((whole = next_record(&r, &rest, &record)) && record.count)
        continue;
    if (whole)
        address_space_read(&r.space, b, rest);
    else
        builder_note(b, NOTE_TRUNCATED, input_position(in),
                     "the profile ends before its memory map");
    read_records(&r, records, (int64_t)word_at(bytes, r.word_bytes, HEADER_PERIOD_US) * 1000);
    address_space_free(&r.space);
    return true;
}

static enum match probe(struct str head)
{
    return word_bytes_of(head) ? MATCH_SURE : MATCH_NO;
}

const struct importer gperftools_importer = {
    .name = "gperftools",
    .summary = "gperftools' binary CPU profile",
    .collector = "pprof",
    .probe = probe,
    .read = read_gperftools,
};
