#include "base/json_writer.h"

#include <glib.h>
#include <math.h>

static void separate(struct buffer *out)
{
    if (out->len && !strchr("{[:\n", out->ptr[out->len - 1]))
        buffer_add_char(out, ',');
}

void json_put_open(struct buffer *out, char bracket)
{
    separate(out);
    buffer_add_char(out, bracket);
}

void json_put_close(struct buffer *out, char bracket)
{
    buffer_add_char(out, bracket);
}

void json_put_key(struct buffer *out, struct str key)
{
    json_put_string(out, key);
    buffer_add_char(out, ':');
}

static void put_escaped(struct buffer *out, struct str text)
{
    size_t done = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (c >= ' ' && c != '"' && c != '\\' && c != '<' && c != 0x7f)
            continue;
        buffer_add(out, (struct str){text.ptr + done, i - done});
        if (c == '"' || c == '\\')
            buffer_printf(out, "\\%c", c);
        else
            buffer_printf(out, "\\u%04x", c);
        done = i + 1;
    }
    buffer_add(out, str_skip(text, done));
}

void json_put_string(struct buffer *out, struct str text)
{
    separate(out);
    buffer_add_char(out, '"');
    if (!text.len || g_utf8_validate_len(text.ptr, text.len, NULL)) {
        put_escaped(out, text);
    } else {
        char *valid = g_utf8_make_valid(text.ptr, (gssize)text.len);
        put_escaped(out, str_from(valid));
        g_free(valid);
    }
    buffer_add_char(out, '"');
}

void json_put_integer(struct buffer *out, int64_t value)
{
    separate(out);
    buffer_add_integer(out, value);
}

void json_put_real(struct buffer *out, double value)
{
    separate(out);
    if (isfinite(value))
        buffer_add_real(out, value);
    else
        buffer_add_text(out, "null");
}

void json_put_raw(struct buffer *out, struct str json)
{
    separate(out);
    buffer_add(out, json);
}

void json_put_string_member(struct buffer *out, const char *key, struct str text)
{
    json_put_key(out, str_from(key));
    json_put_string(out, text);
}

void json_put_integer_member(struct buffer *out, const char *key, int64_t value)
{
    json_put_key(out, str_from(key));
    json_put_integer(out, value);
}
