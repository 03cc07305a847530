/* Follows the shader's own text. A job is a grid, and the address of a stage in its packet. */

void main()
{
    ivec4 job = jobs[GROUP];
    grid = heads[job.x];
    stage = job.y;
    shader_run(word(stage), NO_PLANE, word(stage + 1), word(stage + 2));
    finish();
}
