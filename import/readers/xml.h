/* Streams XML through libxml2. A document type declaration is refused, so no entity is ever
 * defined and nothing outside the input is read. */
#pragma once

#include "base/input.h"

struct xml_attributes;

/* Empty if there is no such attribute. */
struct str xml_attribute(const struct xml_attributes *attributes, const char *name);

/* Either may be NULL. Names have no prefix, and all text is valid for the length of the call. */
struct xml_handler {
    void (*start)(void *context, struct str name, const struct xml_attributes *attributes);
    /* `text` is what stands between the last tag and this one, trimmed. */
    void (*end)(void *context, struct str name, struct str text);
    void *context;
};

/* False, with the line and the cause, at the first fault, a file cut short included. All that
 * came before it has been delivered. */
bool xml_read(struct input *in, const struct xml_handler *handler, struct error *err);

/* For probes: the name of the first element; empty if `head` does not begin as XML does. */
struct str xml_root_name(struct str head);
