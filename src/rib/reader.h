/*
 * Reads RIB as a stream of requests: text or binary, plain or gzipped.
 *
 * A reader holds the declarations, which last from one file to the next. It belongs to one thread at a time. A
 * handler may call it again, to read an archive. It knows nothing of blocks or scopes.
 *
 * A faulty request is reported and dropped, the handler gets RIB_MISTAKE in its place, and reading goes on.
 */
#pragma once

#include "rib/request.h"

typedef struct RibReader RibReader;

typedef struct RibReaderOptions {
    Diagnostics *diagnostics;
    bool keep_comments; /* hand them over as RIB_COMMENT */
    bool allow_keys;    /* accept the requests and the curves of .key files */
} RibReaderOptions;

RibReader *rib_reader_new(const RibReaderOptions *options);
void rib_reader_free(RibReader *reader);

/* Where messages go from now on. A handler may call this, so that each frame counts its own mistakes. */
void rib_reader_set_diagnostics(RibReader *reader, Diagnostics *diagnostics);

/* For a world that is passed over. While this is set, meshes, curves and points come with their arrays of numbers
 * empty. */
void rib_reader_set_skimming(RibReader *reader, bool skimming);

/*
 * "-" is standard input. A file that cannot be opened, or that is already being read, is reported at `named_at`,
 * and gives RIB_MISTAKE too. Returns false if there was any mistake in this file.
 */
bool rib_read_file(RibReader *reader, const char *path, Location named_at, RequestHandler *handler, void *data);

/* `name` stands for the file in messages. */
bool rib_read_memory(RibReader *reader, const char *name, const void *bytes, size_t size, RequestHandler *handler,
                     void *data);

/* Takes note of a Declare that another reader read, for the files still to come. Other requests are ignored. */
void rib_reader_learn(RibReader *reader, const Request *request);

/* Called by a handler: gives up all the files being read, without a message. */
void rib_reader_stop(RibReader *reader);

/*
 * Fills in the name, type, storage and array length from "varying color Cd", or from a plain name that has been
 * declared. Returns false if it is neither.
 */
bool rib_reader_resolve(RibReader *reader, const char *spelling, NamedValue *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RibReader, rib_reader_free)
