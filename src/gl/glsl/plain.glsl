/* Stands in for a surface shader where there is none. */

void shader_run(int record, int points, int exports, int scratch)
{
    for (int c = 0; c < 3; c++)
        FOR_POINTS {
            int opacity = planes[plane(global(IR_GLOBAL_OS) + c) + i];
            planes[plane(global(IR_GLOBAL_OI) + c) + i] = opacity;
            planes[plane(global(IR_GLOBAL_CI) + c) + i] = bits(real(opacity) * real(planes[plane(global(IR_GLOBAL_CS) + c) + i]));
        }
}
