/* Calls each built-in from C, so that the header and the compiler can be held to the same forms. */
#include <ribtide/shader.h>

param slider(0, 1) float amount = 0.5f;
param varying color tint = color(1);
param string map = "";
param matrix place = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
output float total;

static const color ramp[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {1, 1, 1}};

static void use_numbers(void)
{
    total += radians(s) + degrees(s) + abs(s) + sign(s) + min(s, t, 1) + max(0, s) + clamp(s, 0, 1) + mix(0, 1, s);
    total += mod(s, 2) + inversesqrt(s) + step(s, t) + smoothstep(0, 1, s) + filterstep(amount, s) + ncomps;
    total += spline(s, 0.0f, 1.0f, 2.0f, 3.0f) + spline("linear", s, 0, 1, 2, 3) + Du(s) + Dv(t) + Deriv(s, t);
    total += noise(s) + noise(P, time) + pnoise(s, t, 2, 2) + cellnoise(P) + random() + frame + dtime + du + dv;
    Ci += abs(Cs) + mix(Cs, tint, s) + clamp(Cs, 0, 1) + spline(s, ramp) + ramp[arraylength(ramp) - 1] + Du(Cs);
    Ci += vector_noise(P) + vector_pnoise(P, point(2)) + vector_cellnoise(s) + color_random() + color(s) * 2;
}

static void use_geometry(void)
{
    point p = E + dPdu + dPdv + dPdtime;
    float reflected, transmitted;
    setxcomp(&p, xcomp(P));
    setycomp(&p, ycomp(P));
    setzcomp(&p, zcomp(P));
    setcomp(&p, 0, comp(Cs, 1) + p[2]);
    fresnel(I, N, amount, &reflected, &transmitted);
    total += dot(p, N) + length(p) + distance(p, P) + ptlined(E, P, p) + area(P) + depth(P) + reflected + transmitted;
    Ci += cross(p, Ng) + faceforward(normalize(N), I) + reflect(I, N) + refract(I, N, amount) + calculatenormal(p);

    matrix m = inverse(rotate(scale(translate(place, p), vector(2)), s, vector(0, 0, 1)));
    total += determinant(m) + comp(m, 1, 2);
    Ci += transform(m, p) + vtransform("world", I) + ntransform("world", "object", N) + ctransform("hsv", Cs);
    Ci += rotate(p, s, E, P) + in_space("world", normal(0, 1, 0));
}

static void use_lights_and_maps(void)
{
    Ci += ambient() + diffuse(N) + specular(N, I, amount) + phong(N, I, 2) + trace(P, I) + bump(map, N, dPdu, dPdv);
    illuminance ("key", P, N, PI / 2)
        Ci += Cl * specularbrdf(L, N, I, amount) * lightsource("share", &total);
    total += texture(map, "channel", 3) + environment(map, I) + shadow(map, P, "blur", 0.01f);
    Ci += color_texture(map, s, t, "colorspace", "srgb") + color_environment(map, I, I, I, I);
}

surface everything(void)
{
    use_numbers();
    use_geometry();
    use_lights_and_maps();
    float x = 0;
    total += surface("x", &x) + displacement("x", &x) + atmosphere("x", &x) + incident("x", &x) + opposite("x", &x);
    total += attribute("x", &x) + option("x", &x) + rendererinfo("x", &x) + textureinfo(map, "channels", &x);
    if (match("^a", concat(shadername(), format("%f", x))) != 0)
        printf("%c\n", Ci);
}
