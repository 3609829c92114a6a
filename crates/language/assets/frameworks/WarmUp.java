import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses what most suites use, so that those classes can be saved ready loaded. */
public class WarmUp {
    @BeforeEach
    void prepare() {}

    @Test
    @DisplayName("passes")
    void passes() {
        assertTrue(Arrays.asList(1, 2).stream().anyMatch(number -> number > 1));
        assertThrows(NumberFormatException.class, () -> Integer.parseInt("x"));
    }

    @ParameterizedTest
    @CsvSource("1, 2")
    void fails(int expected, int actual) {
        assertEquals(expected, actual);
    }

    public static class Older {
        @org.junit.Test(timeout = 60000)
        public void fails() {
            org.junit.Assert.assertEquals("a", "b");
        }
    }
}
