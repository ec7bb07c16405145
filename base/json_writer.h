/* Writes compact JSON into a buffer. Commas come by themselves: one is added unless the buffer is
 * empty or ends in an opening bracket, a colon or a line break. */
#pragma once

#include "base/buffer.h"

/* `bracket` is '{' or '[' to open, '}' or ']' to close. */
void json_put_open(struct buffer *out, char bracket);
void json_put_close(struct buffer *out, char bracket);
void json_put_key(struct buffer *out, struct str key);
/* Bytes that are not UTF-8 become U+FFFD. '<' is escaped, so the text is safe inside a page. */
void json_put_string(struct buffer *out, struct str text);
void json_put_integer(struct buffer *out, int64_t value);
/* null if it is not finite. */
void json_put_real(struct buffer *out, double value);
/* Text that is JSON already, such as null or true. */
void json_put_raw(struct buffer *out, struct str json);

/* A key with its value. */
void json_put_string_member(struct buffer *out, const char *key, struct str text);
void json_put_integer_member(struct buffer *out, const char *key, int64_t value);
