import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CounterTest {
    @Test
    void countsUp() {
        Counter counter = new Counter(5);
        counter.increment();
        assertEquals(1, counter.value());
    }
}
