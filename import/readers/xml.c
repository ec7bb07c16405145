#include "import/readers/xml.h"

#include <libxml/parser.h>

#include "base/buffer.h"

enum { CHUNK_BYTES = 64 << 10, MAX_DEPTH = 256 };

/* libxml2 gives five pointers an attribute. */
enum { ATTRIBUTE_NAME, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END, ATTRIBUTE_PARTS };

struct xml_attributes {
    const xmlChar **parts;
    size_t count;
};

struct reader {
    const struct xml_handler *handler;
    xmlParserCtxt *parser;
    const char *path;
    struct buffer text;
    int depth;
    bool failed;
    struct error *err;
};

struct str xml_attribute(const struct xml_attributes *attributes, const char *name)
{
    for (size_t i = 0; i < attributes->count; i++) {
        const char *const *part = (const char *const *)attributes->parts + i * ATTRIBUTE_PARTS;
        if (strcmp(part[ATTRIBUTE_NAME], name) == 0)
            return (struct str){part[ATTRIBUTE_VALUE],
                                (size_t)(part[ATTRIBUTE_END] - part[ATTRIBUTE_VALUE])};
    }
    return STR("");
}

static void fail(struct reader *r, struct str cause)
{
    struct position at = {.line = xmlSAX2GetLineNumber(r->parser)};
    if (!r->failed)
        error_at(r->err, r->path, at, "bad XML: %.*s", STR_ARG(cause));
    r->failed = true;
}

static void refuse(struct reader *r, struct str cause)
{
    fail(r, cause);
    xmlStopParser(r->parser);
}

static void on_error(void *context, xmlError *error)
{
    if (error->level != XML_ERR_FATAL)
        return;
    struct str message = str_from(error->message);
    fail(context, str_next_line(&message));
}

static void on_document_type(void *context, const xmlChar *name, const xmlChar *public_id,
                             const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    refuse(context, STR("a DOCTYPE is not accepted"));
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int n_namespaces, const xmlChar **namespaces, int n_attributes,
                     int n_defaulted, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)n_namespaces, (void)namespaces, (void)n_defaulted;
    struct reader *r = context;
    buffer_clear(&r->text);
    if (++r->depth > MAX_DEPTH)
        refuse(r, STR("elements are nested more than 256 deep"));
    else if (r->handler->start)
        r->handler->start(r->handler->context, str_from((const char *)name),
                          &(struct xml_attributes){attributes, (size_t)n_attributes});
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct reader *r = context;
    r->depth--;
    if (r->handler->end && !r->failed)
        r->handler->end(r->handler->context, str_from((const char *)name),
                        str_trim(buffer_str(&r->text)));
    buffer_clear(&r->text);
}

static void on_text(void *context, const xmlChar *text, int len)
{
    struct reader *r = context;
    if (r->text.len > INPUT_MAX_LINE_BYTES)
        refuse(r, STR("an element holds more than 64 MB of text"));
    else
        buffer_add(&r->text, (struct str){(const char *)text, (size_t)len});
}

bool xml_read(struct input *in, const struct xml_handler *handler, struct error *err)
{
    xmlSAXHandler sax = {
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = on_document_type,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .cdataBlock = on_text,
        /* libxml2 2.12 made the error const. */
        .serror = (xmlStructuredErrorFunc)on_error,
    };
    struct reader r = {.handler = handler, .path = input_path(in), .err = err};
    xmlInitParser();
    r.parser = xmlCreatePushParserCtxt(&sax, &r, NULL, 0, NULL);
    if (!r.parser)
        return input_fail(in, err, "cannot start the XML parser");
    /* With no DOCTYPE, NOENT only decodes &amp; and its like. The input is UTF-8 by now. */
    xmlCtxtUseOptions(r.parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_IGNORE_ENC);
    for (bool ended = false; !ended && !r.failed;) {
        struct str chunk = str_take(input_peek(in, CHUNK_BYTES), CHUNK_BYTES);
        ended = !chunk.len;
        xmlParseChunk(r.parser, chunk.ptr, (int)chunk.len, ended);
        input_advance(in, chunk.len);
    }
    xmlFreeParserCtxt(r.parser);
    buffer_free(&r.text);
    return !r.failed;
}

struct str xml_root_name(struct str head)
{
    for (head = str_trim_start(head); str_starts(head, "<?") || str_starts(head, "<!");) {
        const char *closing = str_starts(head, "<!--") ? "-->" : ">";
        size_t end = str_find(head, closing);
        if (end == STR_NOT_FOUND)
            return STR("");
        head = str_trim_start(str_skip(head, end + strlen(closing)));
    }
    size_t len = 0;
    if (str_cut_prefix(&head, "<"))
        while (len < head.len && !char_is_space(head.ptr[len]) && !strchr("/>", head.ptr[len]))
            len++;
    return str_take(head, len);
}
