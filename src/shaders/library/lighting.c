/* Giving and gathering light. */

primitive("ambient") color ambient(void);

/* Lights have no opacity, but the specification gives them a variable for it. */
color Ol = 1;

/* The usual angles, a hemisphere and a sphere, need no root. */
static bool is_within_cone(vector direction, vector axis, float angle)
{
    float along = dot(direction, axis);
    return angle >= PI ||
           (angle == PI / 2 ? along >= 0 : along >= cos(angle) * sqrtf(dot(direction, direction) * dot(axis, axis)));
}

/* These four set L, and give whether the statement's body runs. */
static bool illuminate (point from, vector axis, float angle)
{
    L = Ps - from;
    bool reaches = is_within_cone(L, axis, angle);
    ribtide_lit = reaches ? 1 : ribtide_lit;
    return reaches;
}

static bool illuminate (point from)
{
    return illuminate (from, vector(0, 0, 1), PI);
}

/* Of a wide source, L is the direction within the cone that meets the surface most squarely. */
static bool solar (vector axis, float angle)
{
    L = axis;
    if (angle > 0) {
        vector square = -normalize(faceforward(N, I));
        vector middle = normalize(axis);
        vector aside = normalize(square - middle * dot(square, middle));
        L = is_within_cone(square, middle, angle) ? square : middle * cos(angle) + aside * sin(angle);
    }
    ribtide_lit = 1;
    return true;
}

static bool solar (void)
{
    return solar (vector(0, 0, 1), PI);
}

/* A light opts out of a kind of reflection by setting a parameter of this name to 1. */
static float share_of_light(string refusal)
{
    float refused = 0;
    lightsource(refusal, &refused);
    return 1 - refused;
}

color diffuse(normal n)
{
    color sum = 0;
    illuminance (P)
        sum += Cl * (max(dot(normalize(L), n), 0) * share_of_light("__nondiffuse"));
    return sum;
}

/* The specification's formula gives far wider highlights than the renderers that scenes were lit with; hence the 8. */
color specularbrdf(vector towards_light, normal n, vector towards_eye, float roughness)
{
    return powf(max(dot(n, normalize(towards_light + towards_eye)), 0), 8 / roughness);
}

color specular(normal n, vector towards_eye, float roughness)
{
    color sum = 0;
    illuminance (P, n, PI / 2)
        sum += Cl * (specularbrdf(normalize(L), n, towards_eye, roughness) * share_of_light("__nonspecular"));
    return sum;
}

color phong(normal n, vector towards_eye, float size)
{
    vector mirrored = reflect(-normalize(towards_eye), normalize(n));
    color sum = 0;
    illuminance (P, n, PI / 2)
        sum += Cl * (powf(max(dot(mirrored, normalize(L)), 0), size) * share_of_light("__nonspecular"));
    return sum;
}

color trace(point from, vector direction)
{
    warn("trace() gives black, because Ribtide traces no rays");
    return 0;
}

/* The specification lets a renderer without bump maps give no change to the normal. */
static normal no_bump(void)
{
    warn("bump() gives zero; displace by texture() instead");
    return 0;
}
