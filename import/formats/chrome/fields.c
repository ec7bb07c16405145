#include "import/formats/chrome/fields.h"

struct args_reading {
    size_t n_ids;
    struct maybe begin_ns, end_ns;
};

static const struct chrome_argument *find_argument(const struct chrome_syntax *syntax,
                                                   struct str key)
{
    for (size_t i = 0; i < syntax->n_arguments; i++)
        if (str_equal(key, syntax->arguments[i].key))
            return &syntax->arguments[i];
    return NULL;
}

/* True if the event now holds the value, so that its shape need not. */
static bool take_argument(const struct chrome_argument *argument, struct str raw,
                          struct args_reading *reading, struct chrome_event *event)
{
    uint64_t value;
    if (argument->use == CHROME_DERIVED)
        return true;
    if (!number_parse_unsigned(json_unquoted(raw), &value) || value > INT64_MAX)
        return false;
    if (argument->use == CHROME_BEGIN_NS || argument->use == CHROME_END_NS) {
        *(argument->use == CHROME_END_NS ? &reading->end_ns : &reading->begin_ns) =
            known((int64_t)value);
        return true;
    }
    if (argument->use == CHROME_CORRELATION)
        event->correlation = known((int64_t)value);
    if (value > UINT32_MAX || reading->n_ids == ARGS_IDS)
        return false;
    event->arg_ids[reading->n_ids++] = (uint32_t)value;
    return true;
}

static void read_args(struct json *j, const struct chrome_syntax *syntax,
                      struct chrome_fields *fields, struct args_reading *reading,
                      struct chrome_event *event)
{
    const char *start = j->at;
    if (fields->args.len || !json_object(j))
        return;
    for (struct str key; json_member(j, &key);) {
        const struct chrome_argument *argument = find_argument(syntax, key);
        struct str raw = json_raw(j);
        if (argument && fields->n_cuts < CHROME_MAX_CUTS &&
            take_argument(argument, raw, reading, event))
            fields->cuts[fields->n_cuts++] = (struct chrome_cut){argument, raw};
    }
    fields->args = (struct str){start, (size_t)(j->at - start)};
}

static struct str *field_of(struct chrome_fields *fields, struct str key)
{
    switch (key.len) {
    case 2:
        return str_is(key, "ph")   ? &fields->phase
               : str_is(key, "ts") ? &fields->ts
               : str_is(key, "id") ? &fields->id
               : str_is(key, "bp") ? &fields->binding
                                   : NULL;
    case 3:
        return str_is(key, "cat")   ? &fields->category
               : str_is(key, "pid") ? &fields->pid
               : str_is(key, "tid") ? &fields->tid
               : str_is(key, "dur") ? &fields->dur
               : str_is(key, "id2") ? &fields->id2
                                    : NULL;
    default:
        return str_is(key, "name") ? &fields->name : str_is(key, "scope") ? &fields->scope : NULL;
    }
}

static void read_times(const struct chrome_fields *fields, const struct args_reading *reading,
                       struct chrome_event *event)
{
    if (reading->begin_ns.known && reading->end_ns.known) {
        event->ts_ns = reading->begin_ns.value;
        event->dur_ns = known(reading->end_ns.value - reading->begin_ns.value);
        return;
    }
    if (!number_parse_scaled(json_unquoted(fields->ts), 3, &event->ts_ns))
        event->flaw = CHROME_UNTIMED;
    if (!fields->dur.len || str_is(fields->dur, "null"))
        return;
    event->dur_ns.known = number_parse_scaled(json_unquoted(fields->dur), 3, &event->dur_ns.value);
    if (!event->dur_ns.known)
        event->flaw = CHROME_UNTIMED;
}

void chrome_fields_read(struct json *j, const struct chrome_syntax *syntax,
                        struct chrome_fields *fields, struct chrome_event *event)
{
    struct args_reading reading = {0};
    memset(fields, 0, offsetof(struct chrome_fields, cuts));
    if (!json_object(j))
        return;
    for (struct str key; json_member(j, &key); fields->n_members++) {
        if (str_is(key, "args")) {
            read_args(j, syntax, fields, &reading, event);
            continue;
        }
        struct str *field = field_of(fields, key), raw = json_raw(j);
        if (field)
            *field = raw;
    }
    read_times(fields, &reading, event);
}
