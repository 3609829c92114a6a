import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterLimitTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 3, 10})
    void stopsAtTheLimit(int limit) {
        Counter counter = new Counter(limit);
        for (int step = 0; step < 10; step++) {
            counter.increment();
        }
        assertEquals(limit, counter.value());
    }

    @Test
    void refusesANegativeLimit() {
        assertThrows(IllegalArgumentException.class, () -> new Counter(-1));
    }
}
