#include "report/document.h"

#include <glib.h>

#include "report/flame/flame.h"

struct document *document_new(void)
{
    return NEW(struct document);
}

static void block_free(struct block *block)
{
    if (block->kind == BLOCK_TABLE)
        table_free(block->table);
    else if (block->kind == BLOCK_CHART)
        chart_free(block->chart);
    else if (block->kind == BLOCK_FLAME)
        flame_free(block->flame);
}

void document_free(struct document *document)
{
    if (!document)
        return;
    VEC_FOR (section, &document->sections) {
        VEC_FOR (block, &section->blocks)
            block_free(block);
        VEC_FREE(&section->blocks);
    }
    VEC_FREE(&document->sections);
    VEC_FREE(&document->figures);
    VEC_FREE(&document->findings);
    VEC_FREE(&document->notes);
    arena_free(&document->arena);
    free(document);
}

void document_finish(struct document *document)
{
    if (document->sections.len && !VEC_LAST(&document->sections).blocks.len)
        document->sections.len--;
}

void document_begin_section(struct document *document, const char *id, const char *title)
{
    document_finish(document);
    VEC_PUSH(&document->sections, (struct section){id, title});
}

static struct block *add_block(struct document *document, struct block block, bool empty)
{
    if (empty) {
        block_free(&block);
        return NULL;
    }
    struct section *section = &VEC_LAST(&document->sections);
    VEC_PUSH(&section->blocks, block);
    return &VEC_LAST(&section->blocks);
}

void document_add_paragraph(struct document *document, const char *text)
{
    add_block(document, (struct block){BLOCK_PARAGRAPH, .text = text}, false);
}

struct block *document_add_table(struct document *document, const char *title, const char *caption,
                                 struct table *table)
{
    if (!table)
        return NULL;
    return add_block(document, (struct block){BLOCK_TABLE, title, caption, .table = table},
                     !table->n_rows);
}

struct block *document_add_chart(struct document *document, struct chart *chart)
{
    if (!chart)
        return NULL;
    return add_block(document,
                     (struct block){BLOCK_CHART, chart->title, chart->caption, .chart = chart},
                     chart_is_empty(chart));
}

struct block *document_add_flame(struct document *document, const char *title, const char *caption,
                                 struct flame *flame)
{
    if (!flame)
        return NULL;
    return add_block(document, (struct block){BLOCK_FLAME, title, caption, .flame = flame},
                     flame_is_empty(flame));
}

const char *document_column_heading(struct arena *arena, const struct column *column)
{
    static const char *const acronyms[] = {"gpu", "cpu", "api", "pid", "tid", "id", "sm"};
    struct str name = str_from(column->name);
    bool percent = str_cut_suffix(&name, "_pct");
    if (!percent && !str_cut_suffix(&name, "_ns") && !str_cut_suffix(&name, "_bytes"))
        str_cut_suffix(&name, "_bytes_per_second");
    struct buffer heading = {0};
    while (name.len) {
        struct str word = str_next_field(&name, '_');
        size_t capitals = heading.len ? 0 : 1;
        for (size_t i = 0; i < COUNT_OF(acronyms); i++)
            capitals = str_is(word, acronyms[i]) ? word.len : capitals;
        if (heading.len)
            buffer_add_char(&heading, ' ');
        for (size_t i = 0; i < word.len; i++)
            buffer_add_char(&heading, i < capitals ? g_ascii_toupper(word.ptr[i]) : word.ptr[i]);
    }
    const char *text = arena_printf(arena, "%s%s", buffer_text(&heading), percent ? " %" : "");
    buffer_free(&heading);
    return text;
}

static bool steers_others(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->n_columns; i++)
        if ((table->columns[i].unit_by_row && strcmp(name, "unit") == 0) ||
            (table->columns[i].indented && strcmp(name, "depth") == 0))
            return true;
    return false;
}

bool document_column_is_shown(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table->n_rows; row++) {
        const struct cell *cell = &table_row(table, row)[column];
        if (cell->type == CELL_TEXT ? cell->text.len > 0 : cell->type != CELL_NULL)
            return !steers_others(table, table->columns[column].name);
    }
    return false;
}

bool document_column_is_numeric(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table->n_rows; row++)
        if (table_row(table, row)[column].type == CELL_TEXT)
            return false;
    return true;
}
