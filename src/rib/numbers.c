#include "rib/numbers.h"

#include <glib.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 19, LARGEST_POWER = 22 }; /* that fit 64 bits; of ten that a double holds exactly */

static const double powers_of_ten[LARGEST_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline const char *add_digits(const char *text, uint64_t *digits)
{
    for (; is_digit(*text); text++)
        *digits = *digits * 10 + (uint64_t)(*text - '0');
    return text;
}

/*
 * The double is within two units of its last place of digits * 10^power. It rounds to the same float as that does,
 * unless it lies just as close to halfway between two floats.
 */
static inline bool scale_exactly(uint64_t digits, int power, float *value)
{
    if (power < -LARGEST_POWER || power > LARGEST_POWER || digits > INT64_MAX)
        return false;
    double whole = (double)(int64_t)digits;
    double scaled = power > 0 ? whole * powers_of_ten[power] : whole / powers_of_ten[-power];
    uint64_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    const uint64_t halfway = 1 << 28, margin = 4;
    *value = (float)scaled;
    return ((bits + margin - halfway) & (2 * halfway - 1)) > 2 * margin;
}

static G_GNUC_NO_INLINE float parse_slowly(const char *text)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    float value = strtof_l(text, NULL, plain);
    freelocale(plain);
    return value;
}

static const char *add_exponent(const char *letter, int *power)
{
    const char *text = letter + 1 + (letter[1] == '-' || letter[1] == '+');
    if (!is_digit(*text))
        return letter;
    int exponent = 0;
    for (; is_digit(*text); text++)
        exponent = MIN(exponent * 10 + *text - '0', 1 << 20);
    *power += letter[1] == '-' ? -exponent : exponent;
    return text;
}

static inline __attribute__((always_inline)) const char *parse(const char *text, float *value)
{
    /* Signs come in no order that a processor could predict, so they take no branch. */
    uint32_t negative = *text == '-';
    const char *first = text + (negative | (*text == '+'));

    uint64_t digits = 0;
    const char *end = add_digits(first, &digits);
    ptrdiff_t length = end - first;
    int power = 0;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = add_digits(fraction, &digits);
        power = (int)(fraction - end);
        length -= power;
    }
    if (length == 0)
        return NULL;
    if (G_UNLIKELY((*end | 0x20) == 'e'))
        end = add_exponent(end, &power);

    union {
        float value;
        uint32_t bits;
    } result;
    if (G_UNLIKELY(length > MOST_DIGITS || !scale_exactly(digits, power, &result.value)))
        result.value = parse_slowly(first);
    result.bits |= negative << 31;
    *value = result.value;
    return end;
}

const char *number_parse(const char *text, float *value)
{
    return parse(text, value);
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

NumberRun number_parse_run(const char *text, float *values, int room)
{
    NumberRun run = {.end = text};
    int line_ends = 0;
    const char *line_start = NULL;
    while (run.count < room) {
        for (text += *text == ' '; G_UNLIKELY(is_space(*text)); text++) {
            if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
                line_ends++;
                line_start = text + 1;
            }
        }
        float value;
        if (is_digit(text[0]) && text[1] == ' ') /* as most counts are */
            value = (float)(*text++ - '0');
        else
            text = parse(text, &value);
        if (!text || !(is_space(*text) || *text == ']') || isinf(value))
            break;
        values[run.count] = value;
        run = (NumberRun){text, run.count + 1, line_ends, line_start};
    }
    return run;
}

static char *format_fixed(char *text, uint64_t digits, int decimals)
{
    char reversed[LONGEST_NUMBER];
    int length = 0;
    for (; digits || length <= decimals; digits /= 10)
        reversed[length++] = (char)('0' + digits % 10);
    while (length--) {
        *text++ = reversed[length];
        if (length == decimals && decimals)
            *text++ = '.';
    }
    return text;
}

char *number_format(char *text, float value)
{
    if (signbit(value))
        *text++ = '-';
    float size = fabsf(value), read_back = 0;

    /* Nine significant digits always suffice. */
    bool moderate = size == 0 || (size >= 1e-5f && size < 1e9f);
    for (int decimals = 0; moderate && size * powers_of_ten[decimals] < 1e9; decimals++) {
        uint64_t digits = (uint64_t)llrint(size * powers_of_ten[decimals]);
        if (scale_exactly(digits, -decimals, &read_back) && read_back == size)
            return format_fixed(text, digits, decimals);
    }
    for (char format[] = "%.1g"; format[2] <= '9'; format[2]++) {
        g_ascii_formatd(text, LONGEST_NUMBER - 1, format, size);
        if (parse(text, &read_back) && read_back == size)
            break;
    }
    return text + strlen(text);
}
