layout(std140, binding = 0) uniform PictureBlock { Picture picture; };

/* Of its first plane in PIXELS, for a pixel counted from the tile's corner. */
int pixel_index(ivec2 at)
{
    return at.y / STRIP_ROWS * picture.plane_count * picture.plane_size + at.y % STRIP_ROWS * picture.row_stride + at.x;
}
