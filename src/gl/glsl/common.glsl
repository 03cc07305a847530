/* The buffers, and what every program needs. GROUP_SIZE, EXTRA_VECTORS and the device's traits are defined before. */

/* llvmpipe makes a loop of each read from a storage buffer, and compiles shaders twice as fast if they read textures. */
#if IS_SOFTWARE
#define READ_ONLY_WORDS(place, Block, name) layout(binding = place) uniform isamplerBuffer name
#define READ(name, index) texelFetch(name, index).x
#else
#define READ_ONLY_WORDS(place, Block, name) layout(std430, binding = place) restrict readonly buffer Block { int name[]; }
#define READ(name, index) name[index]
#endif

layout(std430, binding = HEADS) restrict buffer Heads { Head heads[]; };
layout(std430, binding = JOBS) restrict readonly buffer Jobs { ivec4 jobs[]; };
READ_ONLY_WORDS(PACKETS, Packets, packets);
layout(std430, binding = TABLES) restrict readonly buffer Tables { vec4 tables[]; };
layout(std430, binding = FEEDBACK) restrict buffer Feedback { int feedback[]; };

layout(local_size_x = GROUP_SIZE) in;
layout(location = 0) uniform ivec4 launch; /* the first job or work group, and then whatever a program wants */

#define LANE int(gl_LocalInvocationID.x)
#define GROUP (launch.x + int(gl_WorkGroupID.x))
#define INFINITY real(0x7f800000)

/* Colour, with one more number, and then the extra channels. */
#define VALUE_VECTORS (1 + EXTRA_VECTORS)

Head grid;
int trouble = 0;

#define real(x) intBitsToFloat(x)
#define bits(x) floatBitsToInt(x)

bool is_finite(float x)
{
    return (bits(x) & 0x7fffffff) < 0x7f800000;
}

int word(int address)
{
    return READ(packets, grid.packet + address);
}

float real_word(int address)
{
    return real(word(address));
}

vec3 real_words(int address)
{
    return vec3(real_word(address), real_word(address + 1), real_word(address + 2));
}

bool grid_is(int flag)
{
    return (grid.flags & flag) != 0;
}

/* Where a grid's vertices begin: each of the values, the opacity if it has room for that, and each pose's position. */
int values_start(int vector)
{
    return grid.vertices + vector * grid.count;
}

int positions_start(int pose)
{
    return values_start(VALUE_VECTORS + int(grid_is(MAY_BE_CLEAR)) + pose);
}

/* The first position's w: the lattice's columns if a micropolygon starts there, and which of its sides are borders. */
#define OUTLINE_SHIFT 8

int columns_from(float w)
{
    return int(w) & (1 << OUTLINE_SHIFT) - 1;
}

/* The frame is then drawn by the CPU, which says what is wrong if anything is. */
void give_up_if(bool condition, int reason)
{
    trouble |= condition ? reason : 0;
}

void finish()
{
#if IS_SOFTWARE
    /* llvmpipe ends every loop early, without a word, once a thread's loops have made 65,535 turns in all. */
    int turns = 0;
    while (turns < picture.two)
        turns++;
    give_up_if(turns != 2, TROUBLE_TURNS);
#endif
    if (trouble != 0)
        atomicOr(feedback[FEEDBACK_TROUBLE], trouble);
}
