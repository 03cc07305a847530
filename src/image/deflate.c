#include "image/deflate.h"

#include "base/isa.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

/* ISA-L returns with the upper halves of the vector registers in use, which slows all SSE code that follows sixfold. */
static void clear_upper_halves(void)
{
#ifdef __x86_64__
    if (isa_is_supported(ISA_AVX2))
        __asm__ volatile("vzeroupper");
#endif
}

static void compress(const uint8_t *data, size_t size, int wrapper, bool last, GByteArray *to)
{
    /* ISA-L reads parts of this that it has not set, and the same pixels should give the same file. */
    g_autofree struct isal_zstream *stream = g_new0(struct isal_zstream, 1);
    g_autofree uint8_t *scratch = g_malloc(ISAL_DEF_LVL1_DEFAULT);
    guint start = to->len;
    guint room = (guint)(size + size / 8 + ISAL_DEF_MAX_HDR_SIZE); /* more than stored blocks would take */
    g_byte_array_set_size(to, start + room);

    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = scratch;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->gzip_flag = (uint16_t)wrapper;
    stream->end_of_stream = last;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = (uint8_t *)data;
    stream->avail_in = (uint32_t)size;
    stream->next_out = to->data + start;
    stream->avail_out = room;
    int status = isal_deflate_stateless(stream);
    clear_upper_halves();
    g_assert(status == COMP_OK);
    g_byte_array_set_size(to, start + stream->total_out);
}

GBytes *deflate_whole(const uint8_t *data, size_t size)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    compress(data, size, IGZIP_ZLIB, true, packed);
    return g_bytes_new(packed->data, packed->len);
}

void deflate_piece(const uint8_t *data, size_t size, bool last, GByteArray *to)
{
    compress(data, size, IGZIP_DEFLATE, last, to);
}

typedef uint8_t Bytes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint16_t Shorts __attribute__((vector_size(16), aligned(1), may_alias));

void subtract_left(const void *row, size_t row_size, size_t pixel_size, SampleType type, void *differences)
{
    const uint8_t *from = row;
    uint8_t *to = differences;
    memcpy(to, from, pixel_size);
    size_t i = pixel_size;
    if (type == SAMPLE_UINT16) {
        for (; i + sizeof(Shorts) <= row_size; i += sizeof(Shorts))
            *(Shorts *)(to + i) = *(const Shorts *)(from + i) - *(const Shorts *)(from + i - pixel_size);
        for (; i < row_size; i += sizeof(uint16_t))
            *(uint16_t *)(to + i) = *(const uint16_t *)(from + i) - *(const uint16_t *)(from + i - pixel_size);
    } else {
        for (; i + sizeof(Bytes) <= row_size; i += sizeof(Bytes))
            *(Bytes *)(to + i) = *(const Bytes *)(from + i) - *(const Bytes *)(from + i - pixel_size);
        for (; i < row_size; i++)
            to[i] = from[i] - from[i - pixel_size];
    }
}
