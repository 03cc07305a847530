/* Names the instruction sets that this processor has, for tests that are scripts. */
#include "base/isa.h"

#include <stdio.h>

int main(void)
{
    for (Isa isa = ISA_BASELINE; isa < ISA_COUNT; isa++)
        if (isa_is_supported(isa))
            puts(isa_name(isa));
    return 0;
}
