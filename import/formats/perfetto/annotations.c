#include "import/formats/perfetto/annotations.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/json_writer.h"

enum {
    ANNOTATION_NAME_ID = 1,
    ANNOTATION_BOOL,
    ANNOTATION_UNSIGNED,
    ANNOTATION_SIGNED,
    ANNOTATION_DOUBLE,
    ANNOTATION_TEXT,
    ANNOTATION_POINTER,
    ANNOTATION_JSON = 9,
    ANNOTATION_NAME,
    ANNOTATION_MEMBER,
    ANNOTATION_ELEMENT,
    ANNOTATION_TEXT_ID = 17,
};
enum { MAX_NESTING = 32 };

struct annotation {
    struct str message, name;
    struct protobuf value;
};

static struct annotation parse(const struct trace *t, const struct sequence *s, struct str message)
{
    struct annotation a = {.message = message};
    for (struct protobuf field = protobuf_open(message); protobuf_next(&field);) {
        if (field.number == ANNOTATION_NAME_ID)
            a.name = trace_text(t, sequence_text(s, INTERNED_ANNOTATION_NAME, field.value));
        else if (field.number == ANNOTATION_NAME)
            a.name = field.bytes;
        else
            a.value = field;
    }
    return a;
}

static void put_scalar(struct trace *t, const struct sequence *s, const struct protobuf *value)
{
    char number[24];
    switch (value->number) {
    case ANNOTATION_BOOL:
        json_put_raw(&t->json, value->value ? STR("true") : STR("false"));
        break;
    case ANNOTATION_UNSIGNED:
    case ANNOTATION_SIGNED:
        if (value->number == ANNOTATION_SIGNED || value->value <= INT64_MAX) {
            json_put_integer(&t->json, (int64_t)value->value);
            break;
        }
        /* fall through */
    case ANNOTATION_POINTER:
        snprintf(number, sizeof number, "0x%" PRIx64, value->value);
        json_put_string(&t->json, str_from(number));
        break;
    case ANNOTATION_DOUBLE:
        json_put_real(&t->json, protobuf_real(value));
        break;
    case ANNOTATION_TEXT:
    case ANNOTATION_JSON:
        json_put_string(&t->json, value->bytes);
        break;
    case ANNOTATION_TEXT_ID:
        json_put_string(&t->json,
                        trace_text(t, sequence_text(s, INTERNED_ANNOTATION_TEXT, value->value)));
        break;
    default:
        json_put_raw(&t->json, STR("null"));
    }
}

static void put_value(struct trace *t, const struct sequence *s, const struct annotation *a,
                      int depth)
{
    bool is_object = a->value.number == ANNOTATION_MEMBER;
    if ((!is_object && a->value.number != ANNOTATION_ELEMENT) || depth == MAX_NESTING) {
        put_scalar(t, s, &a->value);
        return;
    }
    json_put_open(&t->json, is_object ? '{' : '[');
    for (struct protobuf field = protobuf_open(a->message); protobuf_next(&field);) {
        if (field.number != a->value.number)
            continue;
        struct annotation inner = parse(t, s, field.bytes);
        if (is_object)
            json_put_key(&t->json, inner.name);
        put_value(t, s, &inner, depth + 1);
    }
    json_put_close(&t->json, is_object ? '}' : ']');
}

void annotation_read(struct trace *t, const struct sequence *s, struct str message,
                     struct maybe *rocm)
{
    static const char *const rocm_names[ROCM_VALUES] = {
        "begin_ns",   "end_ns",    "delta_ns",       "corr_id",
        "agent",      "queue",     "src_agent",      "dst_agent",
        "copy_bytes", "grid_size", "workgroup_size", "group_segment_size"};
    struct annotation a = parse(t, s, message);
    bool is_integer = a.value.number == ANNOTATION_UNSIGNED || a.value.number == ANNOTATION_SIGNED;
    for (int i = 0; rocm && is_integer && i < ROCM_VALUES; i++) {
        if (a.name.len && a.name.ptr[0] == rocm_names[i][0] && str_is(a.name, rocm_names[i])) {
            rocm[i] = known((int64_t)a.value.value);
            if (i < ROCM_FIRST_ARGUMENT)
                return;
        }
    }
    if (!builder_keeps(t->b, KEEP_ARGS))
        return;
    if (!t->json.len)
        json_put_open(&t->json, '{');
    json_put_key(&t->json, a.name);
    put_value(t, s, &a, 0);
}

struct args annotations_finish(struct trace *t, struct maybe correlation)
{
    struct args args = {0};
    if (!t->json.len)
        return args;
    json_put_close(&t->json, '}');
    struct args_set set = {.json = buffer_str(&t->json)};
    if (correlation.known && (uint64_t)correlation.value <= UINT32_MAX) {
        set.id_names[0] = STR("corr_id");
        args.ids[0] = (uint32_t)correlation.value;
    }
    args.set = builder_args(t->b, &set);
    buffer_clear(&t->json);
    return args;
}
