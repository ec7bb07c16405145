#include "report/html/markup.h"

#include <math.h>

#include "base/text.h"

void markup_add_element(struct buffer *out, const char *tag, const char *classes, const char *text)
{
    if (!text)
        return;
    buffer_printf(out, "<%s", tag);
    if (classes)
        buffer_printf(out, " class=\"%s\"", classes);
    buffer_add_char(out, '>');
    text_add_markup(out, str_from(text));
    buffer_printf(out, "</%s>\n", tag);
}

void markup_add_caption(struct buffer *out, const char *text)
{
    if (!text)
        return;
    buffer_add_text(out, "<p class=\"caption\">");
    for (struct str rest = str_from(text); rest.len;) {
        struct str prose = str_take(rest, str_find(rest, "“tracelite "));
        text_add_markup(out, prose);
        rest = str_skip(rest, prose.len + strlen("“"));
        if (rest.len) {
            struct str command = str_take(rest, str_find(rest, "”"));
            buffer_add_text(out, "<code>");
            text_add_markup(out, command);
            rest = str_skip(rest, command.len + strlen("”"));
            buffer_add_text(out, "</code>");
        }
    }
    buffer_add_text(out, "</p>\n");
}

void markup_add_data(struct buffer *out, struct str json)
{
    buffer_add_text(out, "<script type=\"application/json\">");
    buffer_add(out, json);
    buffer_add_text(out, "</script>\n");
}

/* An SVG, because the page's policy forbids style attributes. */
void markup_add_bar(struct buffer *out, double percent)
{
    buffer_printf(
        out, "<svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%ld%%\" height=\"6\"/></svg>",
        lround(fmin(fmax(percent, 0), 100)));
}
