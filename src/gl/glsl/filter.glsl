/* From samples to pixels, in strips that are each laid out as a PixelTile. */

layout(std430, binding = PIXELS) restrict writeonly buffer Pixels { float pixels[]; };

vec4 filtered(ivec2 pixel, int vector)
{
    ivec2 size = picture.samples + 2 * picture.filter_reach;
    int first = vector * SAMPLE_COUNT + sample_index(pixel * picture.samples);
    vec4 sum = vec4(0);
    for (int y = 0; y < size.y; y++)
        for (int x = 0; x < size.x; x++)
            sum += tables[picture.tables.weights + y * size.x + x].x * values[first + y * picture.strata.x + x];
    return sum;
}

float pixel_depth(ivec2 pixel)
{
    int first = sample_index(pixel * picture.samples + picture.filter_reach), hits = 0;
    float least = INFINITY, most = 0, sum = 0;
    for (int y = 0; y < picture.samples.y; y++)
        for (int x = 0; x < picture.samples.x; x++) {
            float z = real(depths[first + y * picture.strata.x + x].x);
            if (z < picture.far) {
                least = min(least, z);
                most = max(most, z);
                sum += z;
                hits++;
            }
        }
    return hits == 0 ? INFINITY : picture.takes_farthest != 0 ? most : picture.takes_average != 0 ? sum / hits : least;
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), pixel = picture.first_pixel + at;
    if (at.x < picture.pixels.x) {
        int first = pixel_index(at);
        for (int vector = 0; vector < VALUE_VECTORS; vector++) {
            vec4 value = filtered(pixel, vector);
            for (int c = 0; c < min(4, 4 + picture.extra_count - 4 * vector); c++)
                pixels[first + (4 * vector + c) * picture.plane_size] = value[c];
        }
        if (picture.wants_depth != 0)
            pixels[first + (picture.plane_count - 1) * picture.plane_size] = pixel_depth(pixel);
    }
    finish();
}
