/* Writes requests as tidy text: one to a line, indented by block, with numbers that read back exactly. */
#pragma once

#include "rib/request.h"

#include <stdio.h>

typedef struct RibWriter RibWriter;

/* The caller checks the stream for errors, and closes it. */
RibWriter *rib_writer_new(FILE *stream);
void rib_writer_free(RibWriter *writer);

/* A RequestHandler, whose data is the writer. */
void rib_write(const Request *request, void *writer);

/* The request on one line, without a line end. Free it with g_free. */
char *rib_request_text(const Request *request);

/* In quotes, and escaped so that it reads back the same. */
void rib_append_string(GString *text, const char *string);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RibWriter, rib_writer_free)
