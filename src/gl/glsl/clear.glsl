/* Empties a tile's samples. On some GPUs glClearBufferData is thirty times slower. */

layout(std430, binding = KEYS) restrict writeonly buffer Keys { ivec2 keys[]; };

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    int index = at.y * picture.strata.x + at.x;
    if (at.x >= picture.strata.x)
        return;
    keys[index] = ivec2(-1);
    depths[index] = ivec2(bits(picture.far), 0);
    for (int vector = 0; vector < VALUE_VECTORS; vector++)
        values[vector * SAMPLE_COUNT + index] = vec4(0);
    if (picture.fragment_capacity > 0)
        links[index] = 0;
}
