/* Follows the lights' own text. LIGHT_KINDS lists their numbers and functions. */

#define RUN_IF(number, run) if (kind == number) run(record, points, exports, scratch);

void run_lights(int address)
{
    int points = word(address + 2);
    meet();
    for (int light = word(address), left = word(address + 1); left > 0; left--, light += LIGHT_WORDS) {
        int kind = word(light), record = word(light + 1), exports = word(light + 2), scratch = word(light + 3);
        LIGHT_KINDS(RUN_IF)
        meet();
    }
}
