/* Neighbouring points leave these loops after very different numbers of turns. */
surface escape(float turns = 100)
{
    float a = -0.87 + 0.24 * s, b = 0.04 + 0.135 * t, x = 0, y = 0, n = 0, glow = 0;
    while (n < turns && x * x + y * y < 4) {
        float next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
        if (x * y > 0.05)
            glow += sin(3 * y) / (1 + n);
        n += 1;
    }
    Oi = 1;
    Ci = color(sqrt(n / turns), 0.3 + 0.2 * glow, 0.4);
}
