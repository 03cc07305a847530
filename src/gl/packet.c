#include "gl/packet.h"

#include <string.h>

Packet packet_new(void)
{
    return (Packet){
        .fills = g_array_new(false, false, sizeof(int[FILL_WORDS])),
        .stages = g_array_new(false, false, sizeof(PacketStage)),
    };
}

void packet_free(Packet *packet)
{
    g_free(packet->words);
    g_array_unref(packet->fills);
    g_array_unref(packet->stages);
}

void packet_reset(Packet *packet)
{
    packet->size = 0;
    packet->plane_count = FIRST_FREE_PLANE;
    packet->refusal = NULL;
    g_array_set_size(packet->fills, 0);
    g_array_set_size(packet->stages, 0);
}

static int grow(Packet *packet, int count)
{
    int address = packet->size;
    packet->size += count;
    if (packet->size > packet->capacity) {
        packet->capacity = 2 * packet->size;
        packet->words = g_renew(Word, packet->words, packet->capacity);
    }
    return address;
}

int packet_reserve(Packet *packet, int count)
{
    int address = grow(packet, count);
    if (count)
        memset(packet->words + address, 0, sizeof(Word) * (size_t)count);
    return address;
}

int packet_append(Packet *packet, const void *words, int count)
{
    int address = grow(packet, count);
    if (count)
        memcpy(packet->words + address, words, sizeof(Word) * (size_t)count);
    return address;
}

int packet_add_planes(Packet *packet, int count)
{
    packet->plane_count += count;
    return packet->plane_count - count;
}

int packet_fill_planes(Packet *packet, const float *given, int count)
{
    int first = packet_add_planes(packet, count);
    for (int k = 0; k < count; k++, given += packet->given_stride) {
        bool is_constant = memcmp(given, given + 1, sizeof(float) * (size_t)(packet->given_count - 1)) == 0;
        int form = is_constant ? FILL_CONSTANT : packet->given_corners ? FILL_CORNERS : FILL_POINTS;
        int fill[FILL_WORDS] = {first + k, form, packet_append(packet, given, is_constant ? 1 : packet->given_count)};
        g_array_append_val(packet->fills, fill);
    }
    return first;
}
