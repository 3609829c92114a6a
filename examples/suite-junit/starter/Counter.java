public class Counter {
    public Counter(int limit) {}

    public void increment() {}

    public int value() {
        return -1;
    }
}
