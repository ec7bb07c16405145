#include "report/html/blocks.h"

#include "report/chart/inline_svg.h"
#include "report/flame/colors.h"
#include "report/flame/drawing.h"
#include "report/html/json_columns.h"
#include "report/html/markup.h"
#include "report/html/name_table.h"
#include "report/html/table.h"

/* In CSS pixels. */
enum { WIDE_CHART = 580, NARROW_CHART = 350, FLAME_WIDTH = 1100, FLAME_HEIGHT = 900 };

static void add_heading(struct buffer *out, const struct block *block)
{
    markup_add_element(out, "h3", NULL, block->title);
    markup_add_element(out, "p", "caption", block->text);
}

/* Laid out twice, because a chart that is only scaled down to a phone cannot be read. */
static void add_chart(struct buffer *out, const struct block *block)
{
    buffer_add_text(out, "<figure class=\"card half\">\n");
    add_heading(out, block);
    buffer_add_text(out, "<div class=\"for-wide\">");
    chart_add_inline_svg(out, block->chart, WIDE_CHART);
    buffer_add_text(out, "</div><div class=\"for-narrow\">");
    chart_add_inline_svg(out, block->chart, NARROW_CHART);
    buffer_add_text(out, "</div></figure>\n");
}

void html_add_still_flame(struct buffer *out, const struct block *block)
{
    struct drawing drawing = flame_lay_out(block->flame, FLAME_WIDTH, FLAME_HEIGHT, false);
    buffer_add_text(out, "<figure class=\"card flame-picture without-script\">\n");
    add_heading(out, block);
    buffer_add_text(out, "<div>");
    drawing_add_inline_svg(out, &drawing, block->title);
    buffer_add_text(out, "</div></figure>\n");
    drawing_free(&drawing);
}

static void put_flame_legend(struct buffer *out, const struct flame *flame)
{
    struct flame_legend legend = flame_legend(flame);
    json_put_open_member(out, "legend", '{');
    for (size_t i = 0; i < legend.count; i++)
        json_put_string_member(out, legend.entries[i].name,
                               str_from(name_table_color(legend.entries[i].rgb).text));
    json_put_close(out, '}');
}

/* `FinishedFlame` in assets/scripts/finished_flame_view.js. */
static void put_flame(struct buffer *out, const struct flame *flame)
{
    enum { DEPTH, NAME, WIDTH, DETAILS, COLUMNS };
    struct buffer columns[COLUMNS] = {0}, tooltip = {0};
    struct name_table names = {0};
    VEC_FOR (frame, &flame->frames) {
        struct shown_name name = {frame->name, frame->module, .rgb = flame_color(flame, frame)};
        buffer_clear(&tooltip);
        flame_add_tooltip(&tooltip, flame, frame);
        struct str details = buffer_str(&tooltip);
        if (str_equal(str_take(details, frame->name.len), frame->name))
            details = str_trim(str_skip(details, frame->name.len));
        json_put_integer(&columns[DEPTH], frame->depth);
        json_put_integer(&columns[NAME], name_table_add(&names, &name));
        json_put_integer(&columns[WIDTH], (int64_t)(frame->width * 1e7));
        json_put_string(&columns[DETAILS], details);
    }
    json_put_open(out, '{');
    json_drain_columns(out, (const char *[]){"depth", "name", "width", "details", NULL}, columns);
    name_table_put(&names, out);
    put_flame_legend(out, flame);
    json_put_close(out, '}');
    name_table_free(&names);
    buffer_free(&tooltip);
}

static void add_flame(struct buffer *out, const struct block *block)
{
    struct buffer json = {0};
    put_flame(&json, block->flame);
    html_add_still_flame(out, block);
    buffer_add_text(out, "<div class=\"card\" data-view=\"finished-flame\">\n");
    add_heading(out, block);
    markup_add_data(out, buffer_str(&json));
    buffer_add_text(out, "</div>\n");
    buffer_free(&json);
}

void html_add_block(struct buffer *out, const struct block *block)
{
    switch (block->kind) {
    case BLOCK_PARAGRAPH:
        markup_add_element(out, "p", NULL, block->text);
        break;
    case BLOCK_TABLE:
        buffer_add_text(out, "<div class=\"card\">\n");
        add_heading(out, block);
        html_add_table(out, block->table);
        buffer_add_text(out, "</div>\n");
        break;
    case BLOCK_CHART:
        add_chart(out, block);
        break;
    case BLOCK_FLAME:
        add_flame(out, block);
        break;
    }
}
