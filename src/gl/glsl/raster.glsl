/* Drafts that go through the rasteriser: a grid's vertices, its fragments, and then pixels from their samples. */

#if defined VERTEX_STAGE

layout(location = 0) in vec4 position;
layout(location = 1) in vec4 value;
layout(location = 0) out vec3 color;
out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[2];
};

void main()
{
    /* Logarithms keep depths apart, whatever the clipping range. */
    gl_Position = vec4((position.xy - picture.first_pixel) / picture.pixels * 2 - 1, log2(position.z) / 64, 1);
    gl_ClipDistance[0] = value.w;
    gl_ClipDistance[1] = min(position.z - picture.near, picture.far - position.z);
    color = value.rgb;
}

#elif defined FRAGMENT_STAGE

layout(location = 0) centroid in vec3 color;
layout(location = 0) out vec4 result;

void main()
{
    result = vec4(color, 1);
}

#else

/* Binding a sampler instead would make llvmpipe compile every other program again. */
layout(binding = 0, rgba16f) uniform restrict readonly image2DMS colors;
layout(std430, binding = PIXELS) restrict writeonly buffer Pixels { float pixels[]; };

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0);
    for (int k = 0; k < RASTER_SAMPLES; k++)
        sum += imageLoad(colors, at, k);
    if (at.x < picture.pixels.x)
        for (int c = 0; c < 4; c++)
            pixels[pixel_index(at) + c * picture.plane_size] = sum[c] / RASTER_SAMPLES;
}

#endif
