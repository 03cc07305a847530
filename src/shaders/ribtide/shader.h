/*
 * Lets gcc, clang and editors check a shader. Ribtide's own compiler has all of this built in, and does not read it.
 * Where a function takes several forms, a macro gives its type and leaves the arguments to `ribtide shader`.
 */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Types. A triple's components are [0], [1] and [2], and a matrix's are [0] to [15], row by row. */

typedef float ribtide_triple __attribute__((vector_size(4 * sizeof(float))));
typedef ribtide_triple color, point, vector, normal;
typedef float matrix __attribute__((vector_size(16 * sizeof(float))));
typedef const char *string;

/* From three numbers, one number for all three, or another triple. */
#define RIBTIDE_PICK(a, b, c, chosen, ...) chosen
#define RIBTIDE_NUMBER(x) _Generic((x), ribtide_triple : 0, default : (x))
#define RIBTIDE_SPREAD(type, x) ((type){RIBTIDE_NUMBER(x), RIBTIDE_NUMBER(x), RIBTIDE_NUMBER(x)})
#define RIBTIDE_LIST(type, x, y, z) ((type){x, y, z})
#define RIBTIDE_TRIPLE(type, ...) RIBTIDE_PICK(__VA_ARGS__, RIBTIDE_LIST, , RIBTIDE_SPREAD, )(type, __VA_ARGS__)
#define color(...) RIBTIDE_TRIPLE(color, __VA_ARGS__)
#define point(...) RIBTIDE_TRIPLE(point, __VA_ARGS__)
#define vector(...) RIBTIDE_TRIPLE(vector, __VA_ARGS__)
#define normal(...) RIBTIDE_TRIPLE(normal, __VA_ARGS__)
#define matrix(...) ((matrix){__VA_ARGS__})

/* Shaders and their parameters. */

typedef void surface, displacement, light, volume, imager;

#define param
#define output
#define uniform
#define varying
#define slider(low, high)

/* Globals. */

#define PI 3.14159265358979f
extern point P, Ps, E;
extern normal N, Ng, Ns;
extern vector I, L, dPdu, dPdv, dPdtime;
extern color Cs, Os, Ci, Oi, Cl, Ol;
extern float u, v, s, t, du, dv, alpha, time, dtime, frame;
extern const float ncomps;

/* What the macros below expand to. */

float ribtide_float(int, ...);
bool ribtide_bool(int, ...);
ribtide_triple ribtide_any_triple(int, ...);
string ribtide_string(int, ...);
#define RIBTIDE_GIVES_FLOAT(...) ribtide_float(0, __VA_ARGS__)
#define RIBTIDE_GIVES_TRIPLE(...) ribtide_any_triple(0, __VA_ARGS__)
#define RIBTIDE_FIRST(first, ...) first
#define RIBTIDE_SECOND(first, second, ...) second
#define RIBTIDE_THIRD(first, second, third, ...) third

/* A triple if `like` is one, and otherwise a float or an int. */
#define RIBTIDE_GIVES_LIKE(like, ...) \
    _Generic((like), ribtide_triple: RIBTIDE_GIVES_TRIPLE(__VA_ARGS__), ribtide_triple *: (ribtide_triple){0}, \
        const ribtide_triple *: (ribtide_triple){0}, int: 0, default: RIBTIDE_GIVES_FLOAT(__VA_ARGS__))
#define RIBTIDE_GIVES_LIKE_SUM(...) \
    RIBTIDE_GIVES_LIKE(RIBTIDE_FIRST(__VA_ARGS__, ) + RIBTIDE_SECOND(__VA_ARGS__, 0, ), __VA_ARGS__)

/* Numbers, besides those of <math.h>. */

#define radians(degrees) ((degrees) * (PI / 180))
#define degrees(radians) ((radians) * (180 / PI))
#define abs(x) RIBTIDE_GIVES_LIKE(x, x)
#define sign(x) RIBTIDE_GIVES_LIKE((x)*1.0f, x)
#define min(...) RIBTIDE_GIVES_LIKE_SUM(__VA_ARGS__)
#define max(...) RIBTIDE_GIVES_LIKE_SUM(__VA_ARGS__)
#define clamp(x, low, high) RIBTIDE_GIVES_LIKE(x, x, low, high)
#define mix(a, b, amount) RIBTIDE_GIVES_LIKE(((a) + (b)) * 1.0f, a, b, amount)
#define mod(a, b) RIBTIDE_GIVES_LIKE((a)*1.0f, a, b)
float inversesqrt(float x);
float step(float edge, float x);
float smoothstep(float low, float high, float x);
#define filterstep(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define spline(...) RIBTIDE_GIVES_LIKE(RIBTIDE_THIRD(__VA_ARGS__, RIBTIDE_SECOND(__VA_ARGS__, ), ), __VA_ARGS__)
#define arraylength(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define Du(x) RIBTIDE_GIVES_LIKE(x, x)
#define Dv(x) RIBTIDE_GIVES_LIKE(x, x)
#define Deriv(numerator, denominator) RIBTIDE_GIVES_LIKE(numerator, numerator, denominator)

/* Noise takes (x), (x, y), (p) or (p, w), and pnoise then takes as many periods. */

#define noise(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define pnoise(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define cellnoise(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define vector_noise(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define vector_pnoise(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define vector_cellnoise(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define random() RIBTIDE_GIVES_FLOAT(0)
color color_random(void);

/* Geometry. */

float xcomp(vector v);
float ycomp(vector v);
float zcomp(vector v);
void setxcomp(vector *v, float x);
void setycomp(vector *v, float y);
void setzcomp(vector *v, float z);
#define comp(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define setcomp(...) ((void)RIBTIDE_GIVES_FLOAT(__VA_ARGS__))
float dot(vector a, vector b);
vector cross(vector a, vector b);
float length(vector v);
#define distance(a, b) length((a) - (b))
vector normalize(vector v);
float ptlined(point a, point b, point q);
#define faceforward(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
vector reflect(vector incident, vector n);
vector refract(vector incident, vector n, float eta);
#define fresnel(...) ((void)RIBTIDE_GIVES_FLOAT(__VA_ARGS__))
#define area(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
normal calculatenormal(point p);
#define depth(p) RIBTIDE_GIVES_FLOAT(p)

/* Spaces and matrices. */

#define transform(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define vtransform(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define ntransform(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define ctransform(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define in_space(space, value) (value)
#define rotate(x, ...) (RIBTIDE_GIVES_FLOAT(__VA_ARGS__), x)
#define translate(m, offset) (RIBTIDE_GIVES_FLOAT(offset), m)
#define scale(m, factors) (RIBTIDE_GIVES_FLOAT(factors), m)
#define inverse(m) (m)
#define determinant(m) RIBTIDE_GIVES_FLOAT(m)

/* Light. The first three are statements, like `for`. */

#define illuminance(...) while (ribtide_bool(0, __VA_ARGS__))
#define illuminate(...) while (ribtide_bool(0, __VA_ARGS__))
#define solar(...) while (ribtide_bool(0, ##__VA_ARGS__))
color ambient(void);
color diffuse(normal n);
color specular(normal n, vector towards_eye, float roughness);
color specularbrdf(vector towards_light, normal n, vector towards_eye, float roughness);
color phong(normal n, vector towards_eye, float size);
color trace(point from, vector direction);

/* Maps: a file, coordinates, and then options such as "blur", 0.01f. */

#define texture(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define color_texture(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define environment(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define color_environment(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)
#define shadow(...) RIBTIDE_GIVES_FLOAT(__VA_ARGS__)
#define bump(...) RIBTIDE_GIVES_TRIPLE(__VA_ARGS__)

/* Each gives 1 and fills the variable if it finds the name, and otherwise gives 0. */

#define surface(name, variable) RIBTIDE_GIVES_FLOAT(name, variable)
#define displacement(name, variable) RIBTIDE_GIVES_FLOAT(name, variable)
float atmosphere(string name, void *variable);
float lightsource(string name, void *variable);
#define incident(name, variable) RIBTIDE_GIVES_FLOAT(name, variable)
#define opposite(name, variable) RIBTIDE_GIVES_FLOAT(name, variable)
float attribute(string name, void *variable);
float option(string name, void *variable);
float rendererinfo(string name, void *variable);
float textureinfo(string file, string name, void *variable);

/* Strings. */

#define concat(...) ribtide_string(0, __VA_ARGS__)
#define format(...) ribtide_string(0, __VA_ARGS__)
#define shadername(...) ribtide_string(0, ##__VA_ARGS__)
#undef printf
#define printf(...) ((void)ribtide_string(0, __VA_ARGS__))
float match(string pattern, string subject);
