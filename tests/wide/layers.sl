surface layers(string a = "", b = "", c = "", d = "")
{
    Oi = 1;
    Ci = 0.25 * (color texture(a, s / 2, t / 2) + color texture(b, s / 2 + 0.5, t / 2) +
                 color texture(c, s / 2, t / 2 + 0.5) + color texture(d, s / 2 + 0.5, t / 2 + 0.5));
}
