/* One grid, on its way to the device: see layout.h. */
#pragma once

#include "compiler/vector/abi.h"
#include "gl/programs.h"

/* The stages of one phase may run at the same time. */
typedef enum Phase { PHASE_DISPLACEMENT, PHASE_NORMALS, PHASE_REHEARSAL, PHASE_SURFACE, PHASE_ATMOSPHERE } Phase;

typedef struct PacketStage {
    Phase phase;
    Program *program;
    int address;
} PacketStage;

typedef struct ValueSource {
    int plane;
    Word value; /* the mask, if there is a plane */
} ValueSource;

typedef struct Packet {
    Head head;
    Word *words; /* they move as it grows */
    int size, capacity;
    int plane_count;
    GArray *fills, *stages;

    /* What the planes that fill it hold. */
    int given_count, given_stride;
    bool given_corners;

    const char *refusal; /* why the device cannot draw it, or NULL */
} Packet;

Packet packet_new(void);
void packet_free(Packet *packet);
void packet_reset(Packet *packet);

/* These return an address. */
int packet_reserve(Packet *packet, int count);
int packet_append(Packet *packet, const void *words, int count);

/* These return the number of the first plane. */
int packet_add_planes(Packet *packet, int count);
int packet_fill_planes(Packet *packet, const float *given, int count);

static inline ValueSource source_of_plane(int plane)
{
    return (ValueSource){plane, {.i = -1}};
}

static inline ValueSource source_of_value(float value)
{
    return (ValueSource){NO_PLANE, {value}};
}

static inline void packet_set_source(Packet *packet, int address, ValueSource source)
{
    packet->words[address].i = source.plane;
    packet->words[address + 1] = source.value;
}
