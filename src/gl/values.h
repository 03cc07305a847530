/* What can be known of a shader's values before it runs. A GPU has no strings, so all that needs them is settled here.
 */
#pragma once

#include "gl/entries.h"
#include "gl/record.h"

struct Shaded {
    Packet *packet;
    Catalogue *catalogue;
    Shading *shading; /* at this material and grid */
    Word globals[IR_GLOBAL_COUNT];
    int exports[SHADER_KIND_COUNT]; /* the first plane, once the shader has run; until then NO_PLANE */
};

/* One shader or light of a Shaded. */
typedef struct Evaluator {
    Shaded *shaded;
    const Translation *translation;
    Run run;
    int steps; /* left for the value at hand */
} Evaluator;

/* `light` is NULL unless the answer is a light's. `exports` is that shader's first plane, or NO_PLANE. */
ValueSource answer_source(Shaded *shaded, Answer answer, int component, const ShaderInstance *light, int exports);

/* For a NODE_PARAMETER or a NODE_MESSAGE. */
ValueSource evaluator_source(Evaluator *evaluator, const KernelNode *node);

/* These return false if it depends on the point, or on a loop, or if asking is a mistake. */
bool evaluator_value(Evaluator *evaluator, const KernelNode *node, Word *value);
bool evaluator_ask(Evaluator *evaluator, const KernelNode *question, Word *results);

/* Whether a NODE_LIGHT_LIST takes the light. */
bool evaluator_lists(Evaluator *evaluator, const KernelNode *list, const LinkedLight *light);

/* Adds the Words that the node may turn out to be, as far as they can be known. */
void evaluator_candidates(Evaluator *evaluator, const KernelNode *node, GArray *words);
