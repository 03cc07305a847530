/* Stands in for a shader after a displacement, and makes Ng follow the points. */

void shader_run(int record, int points, int exports, int scratch)
{
    int P = plane(global(IR_GLOBAL_P)), Ng = plane(global(IR_GLOBAL_NG));
    float orientation = real(global(IR_GLOBAL_ORIENTATION));
    FOR_POINTS {
        Stencil along_u = stencil_at(i, 0, EVERY_POINT), along_v = stencil_at(i, 1, EVERY_POINT);
        vec3 du, dv;
        for (int c = 0; c < 3; c++) {
            du[c] = slope(along_u, P + c * grid.stride + i);
            dv[c] = slope(along_v, P + c * grid.stride + i);
        }
        vec3 turned = cross(du, dv) * orientation;
        float size = dot(du, du) + dot(dv, dv);
        for (int c = 0; c < 3; c++)
            if (dot(turned, turned) > 1e-9 * size * size)
                planes[Ng + c * grid.stride + i] = bits(turned[c]);
    }
}
