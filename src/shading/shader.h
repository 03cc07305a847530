/* A shader as the rest of this folder sees it: its description unpacked, and in time its machine code. */
#pragma once

#include "compiler/vector/code.h"
#include "shading/library.h"

/* What a shader is compiled from. */
typedef struct ShaderSource {
    const char *path; /* interned; for a bundled shader, its name */
    bool is_bundled;
    char *text;
    size_t size;
    char **include_folders;
} ShaderSource;

struct Shader {
    ShaderLibrary *library;
    const ShaderSource *source;
    Arena *arena;
    const char **files; /* as in IrShader */
    IrShader *ir;       /* under the library's lock */

    const CodeHeader *header;
    const CodeParameter *parameters;
    const ShaderParameter *listed_parameters;
    int parameter_count;
    const Word *defaults; /* as KernelCall.values */
    int value_count;
    const CodeLink *links, *light_links;
    int link_count, light_link_count;
    const CodeSite *sites;
    const char **strings; /* interned */
    int *string_words;

    const CompiledShader *compiled; /* after shader_library_wait; NULL if that failed */
    GData *attachments;             /* what other back ends have made of it */
};

/* `files` holds interned paths. */
Shader *shader_new(ShaderLibrary *library, const ShaderSource *source, GBytes *description, const GPtrArray *files);
void shader_free(Shader *shader);

/* CODE_NONE if it has no parameter of that interned name. */
int shader_parameter_index(const Shader *shader, const char *name);
Location shader_site_location(const Shader *shader, const CodeSite *site);

/* The same source, compiled with these parameters varying. It has the same layout of values. */
const Shader *shader_variant(const Shader *shader, const bool *varying);

static inline int parameter_width(const CodeParameter *parameter)
{
    return value_type_width(parameter->type) * parameter->array_length;
}

/* Whether a value of one type may be read as the other. */
bool value_types_agree(ValueType a, ValueType b);

static inline Word word_from_string(const char *text)
{
    return (Word){.i = *text ? interned_number(intern(text)) : 0};
}

/* Interned, unless it is empty. */
static inline const char *word_to_string(Word word)
{
    const char *text = interned_by_number(word.i);
    return text ? text : "";
}
