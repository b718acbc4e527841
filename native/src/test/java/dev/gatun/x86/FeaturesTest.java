package dev.gatun.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Optional;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

class FeaturesTest {
    private static final int[] ALL = {-1, -1, -1, -1};

    @Test
    void aProcessorWithEveryFlagLacksNothing() {
        assertEquals(Optional.empty(), Features.missing((_, _) -> ALL, () -> 7));
    }

    @Test
    void leavesPastTheLastAreNotBelievedAndXcr0IsNotRead() {
        Features.Cpuid old = (leaf, _) -> leaf == 0 ? new int[] {5, 0, 0, 0} : ALL;
        LongSupplier illegal = () -> {
            throw new AssertionError();
        };
        assertEquals(Optional.of("the processor lacks AVX2, BMI2"), Features.missing(old, illegal));
    }

    @Test
    void aSystemThatDoesNotSaveVectorRegistersIsNamed() {
        assertEquals(Optional.of("the operating system has not enabled AVX"), Features.missing((_, _) -> ALL, () -> 3));
    }
}
