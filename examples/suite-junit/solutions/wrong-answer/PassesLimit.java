public class Counter {
    private final int limit;
    private int value;

    public Counter(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("the limit is negative");
        }
        this.limit = limit;
    }

    public void increment() {
        if (value <= limit) {
            value++;
        }
    }

    public int value() {
        return value;
    }
}
