/* Written without pango, whose start alone would take longer: the labels are in a monospaced font.
 * report/assets/flame/script.js reads the ids and the data attributes. */
#include "report/flame/svg.h"

#include <math.h>

#include "base/embedded.h"
#include "base/text.h"
#include "report/flame/colors.h"

enum {
    MARGIN = 12,
    LINE = 20,
    CONTROLS_WIDTH = 190,
    LABEL_PADDING = 3,
    FEWEST_CELLS = 3,
    PLACES = 1000000000, /* data-x and data-w are such parts of the whole */
};

#define CELL_PER_FONT_SIZE 0.605
#define LEGEND_CELL 6.6

struct writer {
    const struct flame *flame;
    struct flame_svg_style style;
    int64_t graph_top;
    struct buffer out, scratch;
};

static struct flame_svg_style with_defaults(struct flame_svg_style style)
{
    style.width = style.width ? style.width : FLAME_DEFAULT_WIDTH;
    style.font_size = style.font_size ? style.font_size : 11;
    style.row_height = style.row_height ? style.row_height : style.font_size + 6;
    return style;
}

double flame_svg_pixel_share(struct flame_svg_style style)
{
    return 1.0 / (with_defaults(style).width - 2 * MARGIN);
}

/* These two spare printf, which would be most of the time for a large graph. */
static void add_integer(struct buffer *out, const char *before, int64_t value)
{
    buffer_add_text(out, before);
    buffer_add_integer(out, value);
}

static void add_length(struct buffer *out, const char *before, double pixels)
{
    int64_t hundredths = llround(pixels * 100);
    add_integer(out, before, hundredths / 100);
    add_integer(out, hundredths % 100 < 10 ? ".0" : ".", hundredths % 100);
}

static void add_fitted(struct writer *w, struct str printable, double cells)
{
    buffer_clear(&w->scratch);
    text_add_fitted(&w->scratch, printable, (size_t)fmax(cells, 1));
    text_add_markup(&w->out, buffer_str(&w->scratch));
}

static void add_tooltip(struct writer *w, const struct flame_frame *frame)
{
    buffer_clear(&w->scratch);
    flame_add_tooltip(&w->scratch, w->flame, frame);
    for (struct str lines = buffer_str(&w->scratch); lines.len;) {
        text_add_markup(&w->out, str_next_line(&lines));
        if (lines.len)
            buffer_add_char(&w->out, '\n');
    }
}

static void add_frame(struct writer *w, const struct flame_frame *frame)
{
    struct buffer *out = &w->out;
    double graph_width = w->style.width - 2 * MARGIN;
    double x = MARGIN + frame->start * graph_width, width = frame->width * graph_width;
    int64_t row = w->flame->inverted ? frame->depth : w->flame->max_depth - frame->depth;
    int64_t y = w->graph_top + row * w->style.row_height;

    add_integer(out, "<g data-d=\"", frame->depth);
    add_integer(out, "\" data-x=\"", llround(frame->start * PLACES));
    add_integer(out, "\" data-w=\"", llround(frame->width * PLACES));
    buffer_add_text(out, "\"><title>");
    add_tooltip(w, frame);
    add_length(out, "</title><rect x=\"", x);
    add_integer(out, "\" y=\"", y);
    add_length(out, "\" width=\"", width > 2 ? width - 0.5 : width);
    add_integer(out, "\" height=\"", w->style.row_height - 1);
    buffer_printf(out, "\" fill=\"#%06x\"/>", flame_color(w->flame, frame));
    double cells = (width - 2 * LABEL_PADDING) / (w->style.font_size * CELL_PER_FONT_SIZE);
    if (cells >= FEWEST_CELLS) {
        add_length(out, "<text x=\"", x + LABEL_PADDING);
        add_length(out, "\" y=\"",
                   (double)y + (w->style.row_height - 1) / 2.0 + w->style.font_size * 0.35);
        buffer_add_text(out, "\">");
        add_fitted(w, frame->name, cells);
        buffer_add_text(out, "</text>");
    }
    buffer_add_text(out, "</g>\n");
}

static void add_heading(struct writer *w, const char *id, const char *text, double cells)
{
    struct buffer printable = {0};
    text_add_printable(&printable, str_from(text));
    w->graph_top += LINE;
    buffer_printf(&w->out, "<text id=\"%s\" x=\"%d\" y=\"%d\">", id, MARGIN, (int)w->graph_top - 6);
    add_fitted(w, buffer_str(&printable), cells);
    buffer_add_text(&w->out, "</text>\n");
    buffer_free(&printable);
}

static void add_legend(struct writer *w)
{
    struct flame_legend legend = flame_legend(w->flame);
    double x = INFINITY;
    for (size_t i = 0; i < legend.count; i++) {
        double width = 30 + (double)strlen(legend.entries[i].name) * LEGEND_CELL;
        if (x + width > w->style.width) {
            x = MARGIN;
            w->graph_top += LINE;
        }
        buffer_printf(&w->out,
                      "<rect x=\"%.0f\" y=\"%d\" width=\"10\" height=\"10\" fill=\"#%06x\"/>"
                      "<text class=\"key\" x=\"%.0f\" y=\"%d\">%s</text>\n",
                      x, (int)w->graph_top - 15, legend.entries[i].rgb, x + 14,
                      (int)w->graph_top - 6, legend.entries[i].name);
        x += width;
    }
}

/* Writes what stands above the graph, and so finds where that begins. */
static void add_header(struct writer *w)
{
    const struct flame *flame = w->flame;
    double room = w->style.width - 2 * MARGIN;
    w->graph_top = 8;
    add_heading(w, "title", flame->title ? flame->title : "Flame graph",
                (room - CONTROLS_WIDTH) / 8.5);
    if (flame->subtitle)
        add_heading(w, "subtitle", flame->subtitle, room / 6.2);
    struct buffer caveats = {0};
    flame_add_caveats(&caveats, flame);
    if (caveats.len)
        add_heading(w, "caveats", buffer_text(&caveats), room / 6.2);
    buffer_free(&caveats);
    add_legend(w);
    w->graph_top += 6;
}

static void write_asset(FILE *out, const char *element, const char *path)
{
    (void)fprintf(out, "<%s><![CDATA[\n%s]]></%s>\n", element, embedded_find(path)->content.ptr,
                  element);
}

static void flush(struct writer *w, FILE *out)
{
    (void)fwrite(w->out.ptr, 1, w->out.len, out);
    buffer_clear(&w->out);
}

void flame_write_svg(const struct flame *flame, struct flame_svg_style style, FILE *out)
{
    struct writer w = {flame, with_defaults(style)};
    add_header(&w);
    long long height =
        w.graph_top + ((int64_t)flame->max_depth + 1) * w.style.row_height + LINE + MARGIN;
    (void)fprintf(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%lld\" "
                  "viewBox=\"0 0 %d %lld\"%s%s>\n",
                  w.style.width, height, w.style.width, height,
                  style.width ? "" : " data-fluid=\"\"",
                  flame->differential ? " data-differential=\"\"" : "");
    write_asset(out, "style", "report/assets/flame/style.css");
    (void)fputs("<rect id=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", out);
    buffer_printf(&w.out, "<g id=\"frames\" font-size=\"%d\">\n", w.style.font_size);
    VEC_FOR (frame, &flame->frames) {
        add_frame(&w, frame);
        if (w.out.len > 1 << 16)
            flush(&w, out);
    }
    buffer_add_text(&w.out, "</g>\n");
    flush(&w, out);
    write_asset(out, "script", "report/assets/flame/script.js");
    (void)fputs("</svg>\n", out);
    buffer_free(&w.out);
    buffer_free(&w.scratch);
}
