/* What a tile keeps for each sample. */

/* The nearest opaque hit of all batches so far: its depth, as bits, and its hit_rank; then its values, with alpha. */
layout(std430, binding = DEPTHS) restrict buffer Depths { ivec2 depths[]; };
layout(std430, binding = VALUES) restrict buffer Values { vec4 values[]; };

/*
 * Other hits are fragments, in a list for each sample: colour and depth, any extra channels, then opacity and rank.
 * There is a link for each sample, and then for each fragment. It is the next link's index, or 0.
 */
layout(std430, binding = LINKS) restrict buffer Links { int links[]; };
layout(std430, binding = FRAGMENTS) restrict buffer Fragments { ivec4 fragments[]; };

#define SAMPLE_COUNT (picture.strata.x * picture.strata.y)

int sample_index(ivec2 stratum)
{
    ivec2 within = stratum - picture.first_stratum;
    return within.y * picture.strata.x + within.x;
}

int fragment_start(int link)
{
    return (link - SAMPLE_COUNT) * (VALUE_VECTORS + 1);
}

/* Depths are not negative, so their bits are in order. */
bool is_in_front(ivec2 hit, ivec2 other)
{
    return hit.x < other.x || hit.x == other.x && hit.y < other.y;
}

float alpha_of(int rank)
{
    return rank > 0 && (rank & 1) == 0 ? 1 : 0;
}
