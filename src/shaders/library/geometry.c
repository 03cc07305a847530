/* Points, vectors and normals. */

primitive("du") componentwise float Du(contextual float x);
primitive("dv") componentwise float Dv(contextual float x);
primitive("space") static matrix space_to_space(string from, string to);

float xcomp(vector v)
{
    return v[0];
}

float ycomp(vector v)
{
    return v[1];
}

float zcomp(vector v)
{
    return v[2];
}

float comp(vector v, int index)
{
    return v[clamp(index, 0, 2)];
}

void setxcomp(vector *v, float x)
{
    (*v)[0] = x;
}

void setycomp(vector *v, float y)
{
    (*v)[1] = y;
}

void setzcomp(vector *v, float z)
{
    (*v)[2] = z;
}

void setcomp(vector *v, int index, float value)
{
    (*v)[clamp(index, 0, 2)] = value;
}

float dot(vector a, vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

vector cross(vector a, vector b)
{
    return vector(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]);
}

float length(vector v)
{
    return sqrtf(dot(v, v));
}

float distance(point a, point b)
{
    return length(a - b);
}

/* The zero vector stays zero. */
vector normalize(vector v)
{
    return no_longer_than_one(v * (1 / sqrtf(max(dot(v, v), FLT_MIN))));
}

/* From q to the segment between a and b. */
float ptlined(point a, point b, point q)
{
    vector along = b - a;
    return distance(q, a + along * clamp(dot(q - a, along) / max(dot(along, along), FLT_MIN), 0, 1));
}

/* About the line from a to b, by Rodrigues' formula. */
point rotate(point q, float angle, point a, point b)
{
    vector axis = normalize(b - a);
    vector arm = q - a;
    return a + arm * cos(angle) + cross(axis, arm) * sin(angle) + axis * (dot(axis, arm) * (1 - cos(angle)));
}

vector faceforward(vector n, vector incident, vector reference)
{
    return n * (dot(incident, reference) > 0 ? -1.0f : 1.0f);
}

vector faceforward(vector n, vector incident)
{
    return faceforward(n, incident, Ng);
}

vector reflect(vector incident, vector n)
{
    return incident - n * (2 * dot(incident, n));
}

/* Zero if all the light is reflected. */
vector refract(vector incident, vector n, float eta)
{
    float cosine = dot(incident, n);
    float k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? vector(0) : incident * eta - n * (eta * cosine + sqrt(k));
}

/* For unpolarised light. `eta` is the index of the medium that the light leaves over that of the one it enters. */
void fresnel(vector incident, vector n, float eta, float *reflected, float *transmitted)
{
    float outer = min(abs(dot(normalize(incident), normalize(n))), 1);
    float inner = sqrt(1 - eta * eta * (1 - outer * outer));
    float across = (eta * outer - inner) / (eta * outer + inner);
    float along = (outer - eta * inner) / (outer + eta * inner);
    float share = inner > 0 ? within((across * across + along * along) / 2, 0, 1) : 1;
    *reflected = share;
    *transmitted = 1 - share;
}

void fresnel(vector incident, vector n, float eta, float *reflected, float *transmitted, vector *reflection,
             vector *refraction)
{
    fresnel(incident, n, eta, reflected, transmitted);
    *reflection = reflect(incident, n);
    *refraction = refract(incident, n, eta);
}

componentwise float Deriv(contextual float numerator, float denominator)
{
    float along_u = Du(denominator);
    float along_v = Dv(denominator);
    return (along_u != 0 ? Du(numerator) / along_u : 0) + (along_v != 0 ? Dv(numerator) / along_v : 0);
}

float area(point p)
{
    return length(cross(Du(p) * du, Dv(p) * dv));
}

/* Micropolygons are shaded as they are diced, so both measures are the same. */
float area(point p, string measure)
{
    return area(p);
}

/* Where the micropolygons have no area, as at a pole, N stands. */
normal calculatenormal(point p)
{
    vector along_u = Du(p);
    vector along_v = Dv(p);
    vector n = cross(along_u, along_v);
    /* The lattice's own steps cost nothing, unlike du and dv. One is zero on the edge of a face. */
    float aspect = ribtide_footprint_u * ribtide_footprint_v > 0 ? ribtide_footprint_u / ribtide_footprint_v
                                                                 : length(along_v) / length(along_u);
    float size = dot(along_u, along_u) * aspect + dot(along_v, along_v) / aspect;
    return dot(n, n) > 1e-7f * size * size ? n * ribtide_orientation : N;
}

vector vtransform(matrix m, vector v)
{
    return vector(m[0], m[1], m[2]) * v[0] + vector(m[4], m[5], m[6]) * v[1] + vector(m[8], m[9], m[10]) * v[2];
}

point transform(matrix m, point p)
{
    return (vtransform(m, p) + vector(m[12], m[13], m[14])) * (1 / (dot(vector(m[3], m[7], m[11]), p) + m[15]));
}

static normal transform_by_transpose(matrix m, normal n)
{
    return normal(dot(vector(m[0], m[1], m[2]), n), dot(vector(m[4], m[5], m[6]), n),
                  dot(vector(m[8], m[9], m[10]), n));
}

normal ntransform(matrix m, normal n)
{
    return transform_by_transpose(inverse(m), n);
}

point transform(string from, string to, point p)
{
    return transform(space_to_space(from, to), p);
}

vector vtransform(string from, string to, vector v)
{
    return vtransform(space_to_space(from, to), v);
}

normal ntransform(string from, string to, normal n)
{
    return transform_by_transpose(space_to_space(to, from), n);
}

#define DEFINE_SHORT_FORMS(type, name)            \
    type name(string to, type x)                  \
    {                                             \
        return name("current", to, x);            \
    }                                             \
    type name(string from, matrix m, type x)      \
    {                                             \
        return name(m, name(from, "current", x)); \
    }                                             \
    type in_space(string from, type x)            \
    {                                             \
        return name(from, "current", x);          \
    }

DEFINE_SHORT_FORMS(point, transform)
DEFINE_SHORT_FORMS(vector, vtransform)
DEFINE_SHORT_FORMS(normal, ntransform)

/* From 0 at the near clipping plane to 1 at the far. */
float depth(point p)
{
    float planes[2] = {0, 1};
    option("Clipping", planes);
    return (zcomp(p) - planes[0]) / (planes[1] - planes[0]);
}
